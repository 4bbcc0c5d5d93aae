"""Names that a release's docs, examples or Python buttons showed. Add to these; never remove."""

from importlib import import_module

import pytest

RELEASED = {
    "": "Comparison ExplorerError Tokenization Tokenizer Vocabulary audit build_tokenizer "
    "check_manifest compare decode_output diff encode_chat encode_dialog encode_manifest_row "
    "load measure overlap train",
    ".analysis.overlapping": "Overlap changes",
    ".analysis.special": "added_tokens padded role_notes roles",
    ".analysis.spending": "by_script",
    ".analysis.vocabulary_search": "look_up search",
    ".analysis.vocabulary_statistics": "breakdown groups scripts_by_id summary",
    ".analysis.vocabulary_table": "entries",
    ".assets": "ASSETS",
    ".charts": "audits breakdown by_group counts document_lengths id_ranges intersections "
    "manifest_lengths overlap rank_frequency ranking scripts_by_id steps sweep timeline",
    ".corpus": "open_corpus sample",
    ".prompts.chat": "overhead",
    ".prompts.chat_templates": "EXAMPLES own_templates",
    ".prompts.ctrl_codes": "check_control_codes control_code_warning",
    ".training": "split sweep",
    ".views.report_files": "to_latex",
}


@pytest.mark.parametrize("path", RELEASED)
def test_a_released_path_has_its_names(path):
    module = import_module(f"explorer{path}")
    assert [name for name in RELEASED[path].split() if not hasattr(module, name)] == []


def test_the_example_manifest_is_where_the_canary_page_said():
    from explorer.assets import ASSETS

    assert (ASSETS / "canary_manifest.jsonl").is_file()
