import io
import zipfile

import pytest

import explorer
from explorer.loading import catalogue
from explorer.loading.files import File
from explorer.loading.sources import zipped

TEXT = "Guten Morgen, 토큰 🦉 <|endoftext|>"
WORDPIECE = explorer.load("demo-wordpiece").files()


def load(files):
    return explorer.load([File("saved.zip", zipped.packed(files))])


@pytest.mark.parametrize("name", [name for name in catalogue.BUILT_IN if name != "mock"])
def test_a_download_opens_as_it_is(name, tmp_path):
    original = explorer.load(name)
    (path := tmp_path / "saved.zip").write_bytes(zipped.packed(original.files()))
    assert explorer.load(path).encode(TEXT, True, True) == original.encode(TEXT, True, True)


@pytest.mark.parametrize("folder", ["mine/", "mine\\", "../"])
def test_a_zipped_folder(folder):
    files = {folder + name: data for name, data in WORDPIECE.items()}
    files |= {"__MACOSX/mine/._tokenizer.json": b"\0", f"{folder}model.safetensors": b"\0"}
    assert load(files).encode(TEXT) == explorer.load("demo-wordpiece").encode(TEXT)


def test_refusals():
    with pytest.raises(explorer.ExplorerError, match="several folders"):
        load({f"{folder}/tokenizer.json": WORDPIECE["tokenizer.json"] for folder in "ab"})
    with pytest.raises(explorer.ExplorerError, match="no tokenizer files"):
        load({"photo.png": b"\0"})
    with pytest.raises(explorer.ExplorerError, match=r"Unpacked, saved\.zip has 200,000,001"):
        load({"tokenizer.json": bytes(200_000_001)})
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("tokenizer.json", WORDPIECE["tokenizer.json"])
    with pytest.raises(explorer.ExplorerError, match="Unpack it first"):
        explorer.load([File("saved.zip", buffer.getvalue())])
