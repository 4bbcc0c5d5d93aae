"""`.nemo` archives, and SentencePiece models by language."""

import gzip
import shutil
import tarfile
import tracemalloc

import pytest

import explorer
from explorer import ExplorerError
from explorer.loading.files import File
from tests.canary.fixtures import AGGREGATE, loose, members, processor, write_archive
from tests.data import GOLDEN

CONFIG = "./model_config.yaml"
FOLDER = GOLDEN / "canary"


def edited(tmp_path, old, new, source=AGGREGATE):
    files = members(source)
    assert old in files[CONFIG]
    return write_archive(tmp_path / "m.nemo", files | {CONFIG: files[CONFIG].replace(old, new)})


@pytest.mark.parametrize("route", ["folder", "upload", "gzipped upload", "other name"])
def test_every_route_gives_the_same_tokenizer(route, tmp_path):
    data = AGGREGATE.read_bytes()
    copy = shutil.copy(AGGREGATE, tmp_path / ("model.tar" if route == "other name" else "m.nemo"))
    spec = {
        "folder": tmp_path,
        "upload": File("m.nemo", data),
        "gzipped upload": [File("m.nemo", gzip.compress(data, 1))],
        "other name": str(copy),
    }[route]
    tokenizer = explorer.load(spec)
    assert tokenizer.vocabulary.pieces == loose("agg2").vocabulary.pieces
    assert tokenizer.prompt_format == "canary2"


def test_two_gigabytes_of_weights_cost_no_memory(tmp_path):
    path = write_archive(tmp_path / "big.nemo", members(), weights=2 * 2**30)
    tracemalloc.start()
    try:
        assert explorer.load(path).n_words == 2080
        assert tracemalloc.get_traced_memory()[1] < 100_000_000
    finally:
        tracemalloc.stop()
    assert list(tmp_path.iterdir()) == [path]


def test_the_language_is_an_option_that_saving_states(tmp_path):
    first = explorer.load(AGGREGATE)
    [setting] = first.origin.settings
    assert (setting.value, setting.assumed, setting.choices) == (
        "en",
        True,
        ("en", "de", "es", "fr"),
    )
    explorer.load(AGGREGATE, lang="de").save(tmp_path)
    german = explorer.load(tmp_path)
    assert (german.encode("Hallo Welt"), german.unk_id) == ([1548, 1541], 1408)
    assert (german.describe()["assumed"], german.prompt_format) == ({}, "canary2")
    with pytest.raises(ExplorerError, match="en, de, es, fr"):
        explorer.load(AGGREGATE, lang="it")
    explorer.load("demo-unigram").save(tmp_path, overwrite=True)
    assert explorer.load(tmp_path).n_words == explorer.load("demo-unigram").n_words


def test_models_by_language_keep_their_order_and_take_folders_and_objects():
    parts = {
        "spl_tokens": FOLDER / "spl_tokens",
        "en-US": processor("en"),
        "de": str(FOLDER / "de"),
    }
    assert explorer.load(parts, lang="en").encode("Hello") == [1307]
    swapped = parts | {"en-US": parts["de"], "de": parts["en-US"]}
    assert explorer.load(swapped).offsets == {"spl_tokens": 0, "en-US": 1152, "de": 1392}


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({}, "at least one language"),
        ({"spl_tokens": "spl_tokens"}, "at least one language"),
        ({"spl_tokens": "en", "de": "de"}, "lacks <.startoftranscript"),
        ({"spl_tokens": "spl_tokens", "en/US": "en"}, "cannot name a language"),
        ({"spl_tokens": "spl_tokens", "en": "../canary.json"}, "0 SentencePiece models"),
        ({"spl_tokens": "spl_tokens", "en": "absent"}, "no file or folder"),
    ],
)
def test_bad_mappings(parts, message):
    with pytest.raises(ExplorerError, match=message):
        explorer.load({key: FOLDER / name for key, name in parts.items()})


def test_the_configuration_gives_the_time_step_and_norwegian_stays_a_code(tmp_path):
    assert explorer.load(edited(tmp_path, b"factor: 8", b"factor: 4")).frame_seconds == 0.04
    assert explorer.load(edited(tmp_path, b"    de:", b"    no:")).offsets["no"] == 1408


def test_an_archive_without_canarys_class_holds_an_ordinary_tokenizer(tmp_path):
    path = edited(tmp_path, b"custom_tokenizer", b"other", FOLDER / "canary2_unified.nemo")
    assert explorer.load(path).encode("Hello") == processor("unified").encode("Hello")
    with pytest.raises(ExplorerError, match="not a Canary tokenizer"):
        explorer.encode_dialog(path, [])
    config = b"tokenizer: {type: wpe, vocab_path: 'nemo:a_vocab.txt'}"
    write_archive(path, {CONFIG: config, "a_vocab.txt": b"[UNK]\nowl\n##s\n"})
    assert explorer.load(path).encode("owls") == [1, 2]


def test_a_path_in_the_configuration_is_looked_for_only_in_the_archive(tmp_path):
    named = b"nemo:36f675cc81e74ef5a8e25d940ed90475_tokenizer.model"
    with pytest.raises(ExplorerError, match="lacks the tokenizer file"):
        explorer.load(edited(tmp_path, named, bytes(FOLDER / "en/tokenizer.model")))
    stale = edited(tmp_path, named, named.replace(b"nemo:", b"/old/run/"))
    assert explorer.load(stale).encode("Hello") == [1307]


def test_damaged_archives(tmp_path):
    path = tmp_path / "m.nemo"
    for make, message in [
        (lambda: path.write_bytes(AGGREGATE.read_bytes()[:300_000]), "not a readable .nemo"),
        (lambda: path.write_bytes(gzip.compress(b"{}")), "unpack it first"),
        (lambda: path.write_bytes(b"version https://git-lfs.github.com/spec/v1\n"), "LFS pointer"),
        (lambda: path.write_bytes(b""), "empty"),
        (lambda: write_archive(path, {}), "without model_config.yaml"),
        (lambda: write_archive(path, {CONFIG: b"a: [b"}), "not YAML"),
        (lambda: write_archive(path, {CONFIG: b"- 1"}), "no tokenizer"),
    ]:
        make()
        with pytest.raises(ExplorerError, match=message):
            explorer.load(path)
    with pytest.raises(ExplorerError, match=r"several tokenizers.*canary2_unified\.nemo"):
        explorer.load(FOLDER)


@pytest.mark.parametrize(
    ("kind", "message"),
    [
        (tarfile.REGTYPE, "Unpacked, .* the limit is 200,000,000. Give its path"),
        (tarfile.XHDTYPE, "A header of the archive has"),
        (tarfile.GNUTYPE_LONGNAME, "A header of the archive has"),
    ],
)
def test_an_upload_that_claims_a_huge_member_is_refused_before_it_is_unpacked(kind, message):
    header = tarfile.TarInfo("weights")
    header.type, header.size = kind, 5 * 10**9
    with pytest.raises(ExplorerError, match=message):
        explorer.load(File("m.nemo", gzip.compress(header.tobuf())))


def test_an_unpacked_archive(tmp_path):
    for name, data in members().items():
        (tmp_path / name).write_bytes(data)
    (tmp_path / "model_weights.ckpt").write_bytes(b"\0")
    unpacked = explorer.load(tmp_path)
    assert unpacked.vocabulary.pieces == loose("agg2").vocabulary.pieces
    assert unpacked.prompt_format == "canary2"


def test_an_aggregate_without_canarys_markers(tmp_path):
    models = {key: (FOLDER / key / "tokenizer.model").read_bytes() for key in ("en", "de")}
    langs = ", ".join(f"{key}: {{model_path: 'nemo:{key}.model'}}" for key in models)
    files = {CONFIG: f"tokenizer: {{type: agg, langs: {{{langs}}}}}".encode()}
    files |= {f"{key}.model": data for key, data in models.items()}
    tokenizer = explorer.load(write_archive(tmp_path / "m.nemo", files))
    first = processor("en").get_piece_size()
    assert tokenizer.text_to_ids("Hallo", "de") == [
        first + i for i in processor("de").encode("Hallo")
    ]
    assert tokenizer.languages_of([0, first]) == ["en", "de"]
