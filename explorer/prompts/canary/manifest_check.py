"""Finding the rows of a manifest that NeMo would refuse or silently misread."""

import io
import json
import math
import os
from collections.abc import Iterator
from contextlib import ExitStack
from functools import lru_cache, partial
from pathlib import Path
from typing import IO, Any, TypeGuard

from explorer import limits
from explorer.backends.canary.markers import MARKER, TIMESTAMP, unwrap
from explorer.errors import ExplorerError, explained
from explorer.loading import Spec
from explorer.prompts.canary.formats import TASK, Format, find_format, load_canary
from explorer.prompts.canary.manifest import RowReader, note_of
from explorer.prompts.canary.manifest_report import Finding, ManifestReport, quoted
from explorer.prompts.canary.turn import Note, Refusal, Turn
from explorer.support.text import clean
from explorer.support.wording import listed

_NOT_TEXT = {b"\xff\xfe": "UTF-16", b"\xfe\xff": "UTF-16", b"\x1f\x8b": "gzipped"}


def check_manifest(
    tokenizer: Spec,
    path: str | os.PathLike[str] | IO[bytes],
    format: str | None = None,
    *,
    text_field: str = "text",
    lang_field: str = "target_lang",
) -> ManifestReport:
    """Encode every row of a JSON Lines file, or of a binary stream. No bad row stops the rest."""
    canary = load_canary(tokenizer)
    reader = RowReader(canary, find_format(canary, format), text_field, lang_field)
    given = path if isinstance(path, (str, os.PathLike)) else getattr(path, "name", "The manifest")
    report = ManifestReport(Path(str(given)).name, canary.name, reader.form.name)
    checker = _Checker(reader, report)
    for number, line in _lines(path, report.name):
        report.rows += 1
        notes: list[Note] = []
        try:
            checker.check(_parse(line), notes)
        except ExplorerError as error:
            notes.append(note_of(error))
        for severity, cause, detail in notes:
            report.findings.append(Finding(number, severity, cause, clean(detail)))
    if not report.rows:
        raise ExplorerError(f"{report.name} is empty. A manifest has a JSON object on each line.")
    return report


def _lines(path: Any, name: str) -> Iterator[tuple[int, str]]:
    with explained(f"Could not read {name}", "Check the path."), ExitStack() as stack:
        if isinstance(path, (str, os.PathLike)):
            path = stack.enter_context(Path(path).expanduser().open("rb"))
        text = io.TextIOWrapper(path, "utf-8-sig", "surrogateescape")
        stack.callback(text.detach)  # The caller's stream stays open.
        for number, line in enumerate(iter(partial(text.readline, limits.DOCUMENT_BYTES), ""), 1):
            if number == 1 and (form := _NOT_TEXT.get(line[:2].encode(errors="surrogateescape"))):
                raise ExplorerError(f"{name} is {form}. Save it as plain UTF-8.")
            if len(line) == limits.DOCUMENT_BYTES:
                raise ExplorerError(
                    f"Line {number:,} of {name} reaches the limit of {len(line):,} characters. "
                    "Write one JSON object on each line."
                )
            if not line.isspace():
                yield number, line


def _parse(line: str) -> Any:
    if clean(line) is not line:
        raise Refusal("not UTF-8", "The line has bytes that are not UTF-8. Save the file as UTF-8.")
    try:
        return json.loads(line.rstrip("\n"))
    except (ValueError, RecursionError) as error:
        why = (
            f"{error.msg.removesuffix(' at')} at column {error.pos + 1}"
            if isinstance(error, json.JSONDecodeError)
            else "too big"
        )
        detail = f"The line is not JSON ({why}). Write one whole object on each line."
        raise Refusal("not JSON", detail) from None


class _Checker:
    def __init__(self, reader: RowReader, report: ManifestReport) -> None:
        self._reader, self._report, self._tokenizer = reader, report, reader.tokenizer
        self._timed_id = self._tokenizer.marker_ids.get("<|timestamp|>")
        self._field_notes = lru_cache(256)(self._misnamed_fields)
        self._is_unknown = lru_cache(1 << 16)(self._gives_unknown)

    def check(self, row: Any, notes: list[Note]) -> None:
        reader = self._reader
        if isinstance(row, dict):
            if row.get("_skipme"):
                self._report.skipped += 1
                return
            notes += _audio_faults(row)
            notes += self._field_notes(tuple(row))
            notes += _text_faults(row, reader.text_field)
        faults: dict[str, Note] = {}
        encoded = row
        try:
            user, answer = reader.turns(row)
        except ExplorerError:
            if not isinstance(row, dict):
                raise
            encoded, faults = reader.mended(row)
            notes += faults.values()
            user, answer = reader.turns(encoded)
        notes += user.notes
        notes += answer.notes
        # What follows compares fields, and says nothing of one that is only a stand-in.
        is_timed = self._timed_id in user.ids or TIMESTAMP.search(answer.text)
        if is_timed and reader.text_field not in faults:
            notes += self._time_faults(row, user, answer, "timestamp" not in faults)
        if "target_lang" in faults or reader.lang_field in faults:
            return
        language, target = unwrap(reader.language(encoded)), unwrap(row["target_lang"])
        if ("task" in row or "taskname" in row) and "source_lang" not in faults:
            notes += _task_faults(row, target, reader.form)
        if self._tokenizer.offsets and language != target and language[:2] != target:
            detail = (
                f"NeMo cuts this {target} text as {language}, since {reader.lang_field} says so."
            )
            notes.append(Note("warning", "languages disagree", detail))
        ids, unknown_ids = user.ids + answer.ids, self._tokenizer.unknown_ids
        unknown = 0 if unknown_ids.isdisjoint(ids) else sum(map(unknown_ids.__contains__, ids))
        lacking = self._lacking(user, answer, language) if unknown else []
        if unknown:
            named = f" No token for {quoted(lacking)}." if lacking else ""
            notes.append(Note("warning", "unknown tokens", f"Unknown tokens: {unknown:,}.{named}"))
        if faults:
            return
        self._report.lengths[len(ids)] += 1
        tally = self._report.tallies[clean(language)]
        tally.rows += 1
        tally.tokens += len(answer.ids) - 1
        if unknown:
            tally.unknown_tokens += unknown
            tally.rows_with_unknown += 1
            tally.unknown_characters.update(lacking)

    def _lacking(self, user: Turn, answer: Turn, language: str) -> list[str]:
        """The markers and the characters that the tokenizer does not have."""
        text = user.text + answer.text
        markers = dict.fromkeys(found[0] for found in MARKER.finditer(text))
        characters = dict.fromkeys(MARKER.sub("", text))
        return [
            *(marker for marker in markers if marker not in self._tokenizer.marker_ids),
            *(each for each in characters if self._is_unknown(each, language)),
        ]

    def _gives_unknown(self, character: str, language: str) -> bool:
        ids = self._tokenizer.text_to_ids(character, unwrap(language))
        return not self._tokenizer.unknown_ids.isdisjoint(ids)

    def _misnamed_fields(self, keys: tuple[str, ...]) -> list[Note]:
        text_field = self._reader.text_field
        meant = {name.lower(): name for name in (*self._reader.fields, text_field)}
        meant = {"answer": text_field, "text": text_field, "timestamps": "timestamp"} | meant
        notes = [
            Note("warning", "ignored field", f"NeMo ignores {key!r:.80}. Rename it to {name}.")
            for key in keys
            if (name := meant.get(key.strip().lower())) and name not in keys
        ]
        if text_field not in (*keys, *(meant.get(key.strip().lower()) for key in keys)):
            detail = (
                f"The row has no {text_field}, so its answer is empty. Its fields are "
                f"{listed([key[:40] for key in keys])}. Name the right one as text_field."
            )
            notes.append(Note("warning", "no text", detail))
        return notes

    def _time_faults(
        self, row: dict[str, Any], user: Turn, answer: Turn, switch_is_sound: bool
    ) -> Iterator[Note]:
        frames = [int(digits[:9]) for digits in TIMESTAMP.findall(answer.text)]
        asked = self._timed_id in user.ids
        if switch_is_sound and asked != bool(frames) and row.get(self._reader.text_field):
            state = "on, but the text has no" if asked else "off, but the text has"
            detail = f"timestamp is {state} timestamps. Make the two agree."
            yield Note("warning", "switch and text disagree", detail)
        if frames != sorted(frames):
            yield Note("warning", "time runs backwards", "A timestamp is below the one before it.")
        step, duration = self._tokenizer.frame_seconds, row.get("duration")
        if frames and _is_duration(duration) and (max(frames) - 1) * step > duration:
            detail = f"A timestamp is at {max(frames) * step:.2f} s, but duration is {duration}."
            yield Note("warning", "time past the audio", detail)


def _text_faults(row: dict[str, Any], field: str) -> list[Note]:
    if (text := row.get(field, ...)) is None:
        return [Note("warning", "null text", f"{field} is null, so it counts as empty.")]
    if isinstance(text, str) and not text.strip():
        return [
            Note("warning", "empty text", f"{field} is empty, which suits only silence or noise.")
        ]
    return []


def _task_faults(row: dict[str, Any], target: str, form: Format) -> list[Note]:
    field = "task" if "task" in row else "taskname"
    if not isinstance(task := row[field], str):
        return []
    return _contradiction(field, task, row["source_lang"], target, form)


@lru_cache(1024)
def _contradiction(field: str, task: str, source: str, target: str, form: Format) -> list[Note]:
    if task not in TASK.values:
        return []
    source = unwrap(source)
    translates = source.partition("-")[0] != target.partition("-")[0]
    if (TASK.values[task] == "<|translate|>") == translates:
        return []
    ignored = "" if TASK.name in form.notes else f" {form.name} goes by the languages alone."
    detail = f'{field} is "{task}", but the row goes from {source} to {target}.{ignored}'
    return [Note("warning", "task and languages disagree", f"{detail} Make them agree.")]


def _audio_faults(row: dict[str, Any]) -> list[Note]:
    notes = []
    if not (path := row.get("audio_filepath")):
        notes.append(Note("error", "missing field", "The row lacks audio_filepath. Add it."))
    elif not isinstance(path, str) and not (
        isinstance(path, list) and all(isinstance(each, str) for each in path)
    ):
        detail = f"audio_filepath is {path!r:.80}. Give the file's path, in quotes."
        notes.append(Note("error", "not a string", detail))
    if "duration" not in row:
        notes.append(Note("error", "missing field", "The row lacks duration. Add it, in seconds."))
    elif not _is_duration(row["duration"]):
        detail = f"duration is {row['duration']!r:.80}. Give seconds, as a number above 0."
        notes.append(Note("error", "bad value", detail))
    return notes


def _is_duration(value: Any) -> TypeGuard[float]:
    return type(value) in (int, float) and 0 < value < math.inf
