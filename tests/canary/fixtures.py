"""The golden Canary tokenizers, and archives made from them."""

import io
import tarfile
from functools import cache

import sentencepiece
import tokenizers
from sentencepiece.sentencepiece_model_pb2 import ModelProto
from tokenizers import decoders, models, normalizers, pre_tokenizers

import explorer
from tests.data import GOLDEN, golden

CANARY = golden("canary.json")
AGGREGATE = GOLDEN / "canary/canary2_aggregate.nemo"
UNIFIED_MODEL = GOLDEN / "canary/unified/tokenizer.model"
SLOTS = {
    **{"decodercontext": "", "emotion": "<|emo:undefined|>", "source_lang": "en"},
    **{"target_lang": "en", "pnc": "yes", "itn": "no", "timestamp": "no", "diarize": "no"},
}
ROW = {"audio_filepath": "a.wav", "duration": 2.5, "source_lang": "en", "target_lang": "en"}


def user(**changes):
    return {"role": "user", "slots": SLOTS | changes}


def answer(text, language="en"):
    return {"role": "assistant", "slots": {"text": text, "prompt_language": language}}


def loose(name):
    setup = CANARY["tokenizers"][name]
    if "model" in setup:
        return explorer.load(GOLDEN / setup["model"])
    return explorer.load({key: GOLDEN / path for key, path in setup["parts"]})


@cache
def processor(folder):
    return sentencepiece.SentencePieceProcessor(str(GOLDEN / f"canary/{folder}/tokenizer.model"))


@cache
def unified_as_json():
    """The unified model with the stages that canary-1b-v2's tokenizer.json has."""
    proto = ModelProto.FromString(UNIFIED_MODEL.read_bytes())
    vocab = {entry.piece: i for i, entry in enumerate(proto.pieces)}
    merges = [
        (piece[:cut], piece[cut:])
        for piece in (entry.piece for entry in proto.pieces if entry.type == entry.NORMAL)
        for cut in range(1, len(piece))
        if piece[:cut] in vocab and piece[cut:] in vocab
    ]
    library = tokenizers.Tokenizer(models.BPE(vocab, merges, unk_token="<unk>", fuse_unk=True))
    library.normalizer = normalizers.Sequence(
        [
            normalizers.Precompiled(proto.normalizer_spec.precompiled_charsmap),
            normalizers.Strip(left=False, right=True),
            normalizers.Replace(tokenizers.Regex(" {2,}"), "▁"),
        ]
    )
    library.pre_tokenizer, library.decoder = pre_tokenizers.Metaspace(), decoders.Metaspace()
    library.add_special_tokens(
        [entry.piece for entry in proto.pieces if entry.type != entry.NORMAL]
    )
    return explorer.load(library)


def members(path=AGGREGATE):
    with tarfile.open(path) as tar:
        return {member.name: tar.extractfile(member).read() for member in tar if member.isfile()}


def write_archive(path, files, weights=0):
    """An archive that opens with weights of this size, which take no room on disk."""
    with path.open("wb") as stream:
        header = tarfile.TarInfo("./model_weights.ckpt")
        header.size = weights
        stream.write(header.tobuf())
        stream.seek(-(-weights // 512) * 512, io.SEEK_CUR)
        with tarfile.open(fileobj=stream, mode="w") as tar:
            for name, data in files.items():
                member = tarfile.TarInfo(name)
                member.size = len(data)
                tar.addfile(member, io.BytesIO(data))
    return path
