"""A premium is given only where the groups are shown or stated to be translations."""

import json
import random
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest

import explorer
from explorer.corpus import Upload, open_corpus, sample

ENGLISH, GERMAN = sample()["English"], sample()["German"]


def uploads(**files):
    return [Upload(f"{name}.txt", "\n".join(lines).encode()) for name, lines in files.items()]


def premiums(corpus, **options):
    report = explorer.measure(corpus, "bytes", **options)
    assert report.ranking()["gini"].notna().all() == bool(report.parallel_groups)
    return report.to_frame().set_index("group")["premium"].dropna().to_dict()


def size(lines):
    return len("".join(lines).encode())


@pytest.mark.parametrize("count", [3, 1001])
@pytest.mark.parametrize("lines", [1, 2])
def test_a_folder_of_short_files_is_one_group(count, lines):
    names = ("".join(chr(97 + int(digit)) for digit in str(number)) for number in range(count))
    report = explorer.measure(uploads(**dict.fromkeys(names, ENGLISH[:lines])), "bytes")
    assert report.groups == ["all"] and report.to_frame()["documents"][0] == count


def test_shards_of_one_size_are_one_group():
    assert explorer.measure(uploads(part1=ENGLISH, part2=ENGLISH), "bytes").groups == ["all"]


@pytest.mark.parametrize("rows", [1, 4, 12, 200])
@pytest.mark.parametrize("lengths", [(9, 10), (2, 40)])
def test_equal_row_counts_show_nothing(rows, lengths):
    draw, words = random.Random(0), {"en": "word ", "de": "Wort "}
    table = [
        {"text": word * draw.randint(*lengths), "lang": lang}
        for lang, word in words.items()
        for _ in range(rows)
    ]
    assert premiums(table, group_by="lang") == {}
    assert list(premiums(table, group_by="lang", parallel=True)) == ["en", "de"]


@pytest.mark.parametrize("count", [3, 16])
def test_answers_are_not_translations_of_their_questions(count):
    questions = [f"Is it true that {line}?" for line in ENGLISH[:count]]
    answers = [f"Yes, indeed: {line}" for line in ENGLISH[:count]]
    assert premiums(uploads(questions=questions, answers=answers)) == {}
    assert premiums({"questions_en": questions, "answers_en": answers}) == {}


@pytest.mark.flores
def test_translations_show_without_their_names():
    from tests.corpus.test_measures import flores

    names = "eng_Latn", "deu_Latn", "fra_Latn", "zho_Hans", "tha_Thai", "shn_Mymr"
    table = [
        {"text": line, "lang": "abcdef"[place]}
        for place, name in enumerate(names)
        for line in flores(name, "dev").splitlines()[:50]
    ]
    assert list(premiums(table, group_by="lang")) == list("abcdef")


def test_files_that_are_stated_to_be_parallel_are_groups():
    assert premiums(uploads(a=["x"], b=["yy"]), parallel=True) == {"a": 1, "b": 2}


def as_json_lines(name, lines):
    rows = (json.dumps({"text": line}) for line in lines)
    return Upload(f"{name}.jsonl", "\n".join(rows).encode())


def as_csv(name, lines):
    return Upload(f"{name}.csv", "\n".join(["text", *(f'"{x}"' for x in lines)]).encode())


def as_text(name, lines):
    return Upload(f"{name}.txt", "".join(f"{line}\n" for line in lines).encode())


@pytest.mark.parametrize("save", [as_text, as_json_lines, as_csv])
@pytest.mark.parametrize("empty", [(None, None), (None, 0), (None, 15), (3, 3), (3, 9)])
def test_parallel_files_are_groups_aligned_by_line(save, empty):
    english, german = (
        ["" if number == gap else line for number, line in enumerate(lines)]
        for lines, gap in zip((ENGLISH, GERMAN), empty, strict=True)
    )
    pairs = [pair for pair in zip(english, german, strict=True) if all(pair)]
    expected = size(pair[1] for pair in pairs) / size(pair[0] for pair in pairs)
    files = [save("en", english), save("de", german)]
    for corpus in files, {"en": files[0], "de": files[1]}:
        frame = explorer.measure(corpus, "bytes").to_frame()
        assert frame["group"].tolist() == ["en", "de"]
        assert frame["bytes"].tolist() == [size(english), size(german)]
        assert frame["premium_low"][1] < frame["premium"][1] == expected


def test_a_line_that_one_file_lacks_is_mentioned():
    report = explorer.measure(uploads(en=ENGLISH, de=["", *GERMAN[1:]]), "bytes")
    assert "Premiums leave out 1 line that one of the files has empty." in report.notes


def test_files_of_one_name_are_grouped_by_their_folders():
    files = [as_text("en/test", ENGLISH), as_text("de/test", GERMAN)]
    assert list(dict(open_corpus(files).grouped())) == ["en", "de"]


def test_many_small_groups_give_intervals_for_the_whole():
    draw = random.Random(0)
    rows = [{"text": draw.choice(ENGLISH + GERMAN), "user": number // 9} for number in range(900)]
    grouped, whole = (
        explorer.measure(rows, ["bytes", "demo-byte-bpe"], group_by=by) for by in ("user", "all")
    )
    assert "The difference is real" in grouped.verdict()
    columns = ["bytes_per_token_low", "bytes_per_token_high", "times_best_low"]
    assert grouped.ranking()[columns].equals(whole.ranking()[columns])


@pytest.mark.parametrize("shared", [False, True])
@pytest.mark.parametrize("cuts", [[7], [5 * len(ENGLISH) + 5, 8 * len(ENGLISH)]])
def test_a_table_pairs_its_rows_wherever_it_is_cut_into_files(tmp_path, cuts, shared):
    rows = [
        json.dumps({"text": text, "lang": lang})
        for lang in ("English", "German")
        for text in sample()[lang] * 5
    ]
    for number, (start, end) in enumerate(pairwise([0, *cuts, len(rows)])):
        (tmp_path / f"part-{number}.jsonl").write_text("\n".join(rows[start:end]))
    whole = explorer.measure(list(map(json.loads, rows)), "bytes", group_by="lang")
    with ThreadPoolExecutor(2) as pool:
        cut = explorer.measure(
            tmp_path, "bytes", group_by="lang", executor=pool if shared else None
        )
    assert cut.parallel_groups == ["English", "German"]
    assert cut.to_frame().filter(like="premium").equals(whole.to_frame().filter(like="premium"))
    assert cut.ranking().filter(like="gini").equals(whole.ranking().filter(like="gini"))
