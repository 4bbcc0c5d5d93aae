"""Pasted model output, taken apart."""

from explorer.analysis.pasted import looks_like_ids, parse_ids
from explorer.backends.canary.base import CanaryTokenizer
from explorer.prompts.canary import draft as drafts
from explorer.prompts.canary.dialog import encode_dialog
from explorer.prompts.canary.formats import Format
from explorer.prompts.canary.transcript import decode_output
from explorer.ui.charts import show_chart
from explorer.ui.messages import caption, facts
from explorer.ui.session import Value, widgets
from explorer.ui.tables import downloads, show_table
from explorer.views.canary import timeline

_OUTPUT = Value("canary.output", "")


def draw(tokenizer: CanaryTokenizer, form: Format) -> str:
    """Gives the Python that does the same."""
    offered = drafts.presets(tokenizer, form)
    sample = offered.get("Timestamps") or {**offered["Transcribe"], "text": "Good morning."}
    example = encode_dialog(tokenizer, drafts.turns(sample, form), form.name).input_ids
    pasted = widgets.text_area(
        "Model output, as ids or as text with its markers",
        _OUTPUT,
        placeholder=", ".join(map(str, example)),
        height=90,
    ).strip()
    if not pasted:
        caption("This is an example. Paste your own output above.")
    is_ids = looks_like_ids(pasted)
    given = example if not pasted else parse_ids(pasted) if is_ids else pasted
    transcript = decode_output(tokenizer, given)
    slots = ", ".join(f"{slot} = {value}" for slot, value in transcript.prompt.items() if value)
    facts(
        {
            "Text": transcript.text or "No words",
            "Prompt": f"{transcript.format}: {slots}" if transcript.format else "None",
            "Other markers": " ".join(transcript.markers) or None,
        }
    )
    if transcript.is_timed:
        show_chart(timeline(transcript), "canary.output.timeline", "transcript-timeline")
    if transcript.words:
        words = transcript.to_frame().dropna(axis="columns", how="all")
        show_table(words, "canary.output.words", exact=("word",))
        downloads(transcript.to_frame, "transcript-words", "canary.output.download")
    return f"transcript = explorer.decode_output(canary, {given!r})\ntranscript.to_frame()"
