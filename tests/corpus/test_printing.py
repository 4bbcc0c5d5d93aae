"""Tables and figures for a paper."""

import json
import random
import re
import string
import subprocess

import pytest

import explorer
from explorer.corpus import boundary_sample, robustness, sample, score_boundaries
from explorer.errors import ExplorerError
from explorer.views import corpus as charts
from explorer.views import figures, printed, report_files

TOKENIZERS = {
    "bert-base-multilingual-cased": "demo-wordpiece",
    "SmolLM2-135M-Instruct": "demo-byte-bpe",
    "xlm-roberta-base": "demo-unigram",
    "o200k_base": "demo-tiktoken",
    "gpt2": "bytes",
}
HARD_NAMES = [
    *(
        "中文",
        "Tiếng Việt",
        "Français ßøłİı",
        "Ελληνικά και Ρωσικά: русский язык",
        "🦉\0\x7f\u202e",
    ),
    *(r"\input{x} & 100% $#_^~", "[1] *a* <b>|\"`' --- !`", "W" * 300, "a\nb\r^^M"),
]


@pytest.fixture(scope="module")
def report():
    return explorer.measure(sample(), TOKENIZERS, price=2)


def compiled(folder, *fragments, size=10):
    """pdflatex's log, once it has set the fragments with no box too full and no glyph missing."""
    start = rb"\documentclass[%dpt]{article}\usepackage{booktabs}\begin{document}" % size
    body = b"\\clearpage\n".join(fragments)
    (folder / "paper.tex").write_bytes(b"%s\n%s\\end{document}\n" % (start, body))
    command = [
        "pdflatex",
        "-interaction=nonstopmode",
        "-halt-on-error",
        "-no-shell-escape",
        "paper",
    ]
    done = subprocess.run(command, cwd=folder, capture_output=True)
    log = (folder / "paper.log").read_text(errors="replace")
    assert done.returncode == 0, log[-2000:]
    return re.findall(r"Overfull.*|Float too large.*|Missing character.*", log)


@pytest.mark.latex
@pytest.mark.parametrize("size", [10, 11, 12])
def test_tables_fit_a_plain_article(report, tmp_path, size):
    scores = score_boundaries(boundary_sample("code"), TOKENIZERS, "code")
    changes = robustness({group: sample()[group] for group in list(sample())[:6]}, TOKENIZERS)
    fragments = [
        report_files.to_latex(results, measures, layout=layout)
        for results in (report, scores, changes)
        for measures in (None, list(results.measures))
        for layout in printed.LAYOUTS
    ]
    assert compiled(tmp_path, *fragments, size=size) == []


@pytest.mark.latex
@pytest.mark.parametrize("size", [10, 12])
def test_any_names_and_any_number_of_them_fit(tmp_path, size):
    draw, plain = random.Random(size), explorer.load("bytes")
    drawn = [
        "".join(draw.choices(string.printable[:95], k=draw.randint(1, 40))) for _ in range(400)
    ]
    many = dict.fromkeys([*HARD_NAMES, *drawn], ("Some text",))
    wide = dict.fromkeys([*HARD_NAMES, *drawn[:3]], plain)
    reports = [
        explorer.measure(many, {"a": plain, "b": "demo-byte-bpe"}),
        explorer.measure(dict(list(many.items())[:9]), wide, base="W" * 300, parallel=True),
        explorer.measure({"中文": ["a"], "b": ["b"]}, plain, parallel=True),
    ]
    fragments = [report_files.to_latex(r, layout=way) for r in reports for way in printed.LAYOUTS]
    assert compiled(tmp_path, *fragments, size=size) == []
    assert rb"\unicodename{" + "中文".encode() + b"}{U+4E2D U+6587}" in fragments[-1]


@pytest.mark.latex
def test_the_check_sees_a_table_that_is_too_wide(tmp_path):
    assert compiled(tmp_path, rb"\begin{tabular}{l}%s\end{tabular}" % (b"W" * 80))


def test_the_wide_table_has_languages_down_and_the_best_in_bold(report):
    [table] = printed.tables(report, ["tokens"], "wide")
    assert table.header == ["Group", *TOKENIZERS]
    assert [row[0].text for row in table.rows] == report.groups
    for group, *cells in table.rows:
        best = [name for name, cell in zip(TOKENIZERS, cells, strict=True) if cell.is_best]
        assert best == report.ranking(group.text).query("rank == 1")["tokenizer"].tolist()
    written = report_files.to_latex(report, ["tokens"]).decode()
    assert written.count(r"\begin{table}") == 1 and written.count(r"\textbf") >= len(report.groups)
    assert "| **" in report_files.to_markdown(report, ["tokens"]).decode()


def test_a_tokenizer_that_loses_text_is_marked_and_the_mark_explained():
    lossy = explorer.measure({"owls": ["🦉🦉🦉 a"]}, ["demo-wordpiece", "bytes"])
    written = report_files.to_latex(lossy, ["tokens"]).decode()
    assert r"owls & 2$^\dagger$ & \textbf{14} \\" in written
    assert re.search(
        r"\\caption.*in bold.*\\dagger\$~Over 10\\% of a group's text is lost", written
    )


def test_an_export_has_the_chosen_measures_and_group(report):
    rows = json.loads(report_files.to_json(report, ["premium"], "Thai"))
    assert {row["group"] for row in rows} == {"Thai"} and len(rows) == len(TOKENIZERS)
    assert "premium_low" in rows[0] and "fertility" not in rows[0] and "sha256" in rows[0]
    written = report_files.to_markdown(report, group="Thai").decode()
    assert written.startswith(report.verdict("Thai")[:20]) and "| Greek" not in written
    with pytest.raises(ExplorerError, match="no measure 'speed'"):
        report_files.to_latex(report, ["speed"])


@pytest.mark.parametrize(
    "draw", [charts.ranking_chart, charts.lengths_chart, charts.rank_frequency_chart]
)
def test_a_chart_says_which_group_it_shows(report, draw):
    assert ">Group: Thai<" in figures.to_svg(draw(report, "Thai"))
    assert "All 14 groups" in draw(report).title.to_dict().values()


def test_a_chart_as_pdf(report):
    pdf = figures.to_pdf(charts.heat_map(report))
    assert pdf.startswith(b"%PDF-") and b"/FontFile" in pdf


@pytest.mark.parametrize("style", report_files.FORMATS)
def test_a_result_of_another_kind_is_refused_by_name(style):
    chats = explorer.measure_chats([{"prompt": "Q", "completion": "A"}], "bytes", 9, "ChatML")
    with pytest.raises(explorer.ExplorerError, match="not a ChatReport"):
        report_files.FORMATS[style][2](chats)
