"""Train a tokenizer on your own text, or extend or prune one, and compare it at once."""

from explorer.ui.page import Page
from explorer.ui.session import Value, selection, widgets
from explorer.ui.train import adaptation, adapting, from_nothing, result

NEW = "Train a new one"

page = Page("train", "Train", "Make a tokenizer for your own text, and see it beside the others.")
tasks = [NEW, adaptation.EXTEND, adaptation.PRUNE]
task = widgets.segmented("Task", Value("train.task", NEW), tasks, label_visibility="collapsed")
lines = from_nothing.draw() if task == NEW else adapting.draw(task, selection.tokenizers())
page.python(lambda: lines or "# Choose a corpus first.", without=result.made_by(lines))
