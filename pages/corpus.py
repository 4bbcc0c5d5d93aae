"""Which tokenizer suits a corpus, and by how much."""

from explorer.ui.corpus import results, running
from explorer.ui.corpus.source import pick_corpus
from explorer.ui.page import Page
from explorer.ui.session import selection

page = Page("corpus", "Corpus", "Find which tokenizer suits your text, and by how much.")
tokenizers = selection.require_tokenizers()
picked = pick_corpus("corpus")
report = running.measured(picked, tokenizers) if picked else None
python = results.draw(picked, report) if picked and report else results.python(picked)

page.python(lambda: python)
