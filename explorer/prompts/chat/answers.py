"""Which characters of a filled-in template the assistant must generate."""

from collections.abc import Iterator
from typing import NamedTuple

from explorer.prompts.chat.authors import Span
from explorer.prompts.chat.messages import Message, is_answer
from explorer.prompts.chat.turns import Opening, Turns, shared_start


class Answer(NamedTuple):
    """From the end of the generation prompt through the token that ends the turn."""

    message: int
    start: int
    end: int
    opened: bool
    """If not, no generation prompt was found, and it starts with the message's text."""
    ended: bool
    """If not, no token ends it, and it ends with the message's text."""


class _Block(NamedTuple):
    """From the first to the last text of a message. Both are None where it has no text."""

    message: int
    start: int | None = None
    end: int | None = None


def find_answers(
    output: str, messages: list[Message], spans: list[Span], turns: Turns
) -> Iterator[Answer]:
    blocks = _blocks(messages, spans)
    done, previous = 0, None
    for block, limit in zip(blocks, _next_starts(blocks, len(output)), strict=True):
        message = messages[block.message]
        if not is_answer(message):
            done, previous = block.end or done, message
            continue
        after_tool = previous is not None and previous["role"] in ("tool", "ipython")
        opening = turns.opening_after_tool if after_tool else turns.opening
        start = _after(opening, output, done, limit if block.start is None else block.start)
        if start is None and block.start is not None and previous and is_answer(previous):
            start = done  # The second of two answers may have no header of its own.
        first = block.start if start is None else start
        if first is None:
            continue
        done, previous = max(first, block.end or 0), message
        stops = list(turns.stop.finditer(output, done, limit)) if turns.stop else []
        done = stops[0].end() if stops else done
        # gpt-oss ends its reasoning like a turn, and opens another for content that is empty.
        following = messages[block.message + 1 : block.message + 2]
        goes_on = opening and len(stops) > 1 and output.startswith(opening.header, done)
        if goes_on and not any(map(is_answer, following)):
            done = stops[1].end()
        yield Answer(block.message, first, done, start is not None, bool(stops))


def _after(opening: Opening | None, output: str, start: int, end: int) -> int | None:
    """Where the model takes over, if a header begins between `start` and `end`."""
    if opening is None:
        return None
    prompt, header = opening
    if (found := output.find(header, start, end + len(header) - 1)) < 0:
        return None
    if output.startswith(prompt, found):
        return found + len(prompt)
    return found + max(len(header), len(shared_start(prompt, output[found : found + len(prompt)])))


def _blocks(messages: list[Message], spans: list[Span]) -> list[_Block]:
    """In the output's order. A message without text follows the message before it."""
    seen: set[int] = set()
    placed: list[_Block] = []
    for message, start, end, text in spans:
        if text in seen:  # gpt-oss repeats a call's name in the tool's reply.
            continue
        seen.add(text)
        if placed and placed[-1].message == message:
            placed[-1] = _Block(message, placed[-1].start, end)
        else:
            placed.append(_Block(message, start, end))
    last = {block.message: block for block in placed}
    if len(last) == len(messages):
        return placed

    def textless(first: int) -> Iterator[_Block]:
        while first < len(messages) and first not in last:
            yield _Block(first)
            first += 1

    blocks = list(textless(0))
    for block in placed:
        blocks += [block, *textless(block.message + 1)] if last[block.message] is block else [block]
    return blocks


def _next_starts(blocks: list[_Block], end: int) -> list[int]:
    """For each block, where the first text after it starts."""
    starts = []
    for block in reversed(blocks):
        starts.append(end)
        end = end if block.start is None else block.start
    return starts[::-1]
