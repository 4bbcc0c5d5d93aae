"""Train the built-in tokenizers, one a family, on the sample texts."""

import base64
import io
import json
import shutil
import string

import sentencepiece
import tokenizers
from tokenizers import implementations

import explorer
from explorer.assets import ASSETS
from explorer.backends.ctrl import CONTINUES, WORD_END
from explorer.loading.catalogue import BUILT_IN_FOLDER
from explorer.loading.files import File
from explorer.loading.readers.tiktoken import LINGUA_PATTERN
from explorer.saving import json_file
from explorer.tokenizer import Tokenizer
from explorer.training.canary import build_special_model, default_names

SIZE = 3000
CANARY_LANGUAGES = {
    "en": ("eng_Latn", ""),
    "de": ("deu_Latn", "äöüß"),
    "es": ("spa_Latn", "áéíñóúü¿¡"),
    "fr": ("fra_Latn", "àâçéèêëîïôœùû"),
}
LINES = [
    line
    for path in sorted((ASSETS / "samples").glob("*.txt"))
    for line in path.read_text(encoding="utf-8").splitlines()
]


def byte_bpe() -> Tokenizer:
    library = implementations.ByteLevelBPETokenizer()
    library.train_from_iterator(LINES, SIZE, 1, False, ["<|endoftext|>"])
    return explorer.load(library)


def wordpiece() -> Tokenizer:
    library = implementations.BertWordPieceTokenizer(lowercase=False)
    library.train_from_iterator(LINES, SIZE, 1, limit_alphabet=2000, show_progress=False)
    vocab = sorted(library.get_vocab(), key=library.token_to_id)
    return explorer.load(File("vocab.txt", "\n".join(vocab).encode()))


def sentencepiece_bpe() -> Tokenizer:
    library = implementations.SentencePieceBPETokenizer()
    library.train_from_iterator(LINES, SIZE, 1, limit_alphabet=2000, show_progress=False)
    return explorer.load(library)


def sentencepiece_model(model_type: str, byte_fallback: bool) -> Tokenizer:
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(LINES),
        model_writer=model,
        model_type=model_type,
        vocab_size=SIZE,
        hard_vocab_limit=False,
        character_coverage=1.0,
        byte_fallback=byte_fallback,
        minloglevel=2,
    )
    return explorer.load(File("tokenizer.model", model.getvalue()))


def ranks_of(byte_level: Tokenizer) -> Tokenizer:
    vocabulary = byte_level.vocabulary
    ordinary = [
        b for b, k in zip(vocabulary.bytes, vocabulary.kinds, strict=True) if k != "special"
    ]
    lines = (b"%s %d\n" % (base64.b64encode(token), rank) for rank, token in enumerate(ordinary))
    return explorer.load(File("demo.tiktoken", b"".join(lines)), pattern=LINGUA_PATTERN)


def ctrl() -> Tokenizer:
    library = tokenizers.Tokenizer(tokenizers.models.BPE())
    library.pre_tokenizer = tokenizers.pre_tokenizers.WhitespaceSplit()
    trainer = tokenizers.trainers.BpeTrainer(
        vocab_size=SIZE, end_of_word_suffix=WORD_END, show_progress=False
    )
    library.train_from_iterator(LINES, trainer)
    model = json.loads(library.to_str())["model"]
    stems = [symbol.removesuffix(WORD_END) for symbol in model["vocab"]]
    pieces = dict.fromkeys(
        [*(p for stem in stems for p in (stem, stem + CONTINUES)), "<unk>", "\n"]
    )
    merges = "".join(f"{left} {right}\n" for left, right in model["merges"])
    vocab = json_file({piece: i for i, piece in enumerate(pieces)})
    return explorer.load([File("vocab.json", vocab), File("merges.txt", merges.encode())])


def canary() -> Tokenizer:
    """The usual special tokens, with two spare ones given to the tasks of the first format."""
    names = [*default_names()[:-2], "transcribe", "translate"]
    parts = {"spl_tokens": File("spl_tokens", build_special_model(names))}
    for code, (sample, letters) in CANARY_LANGUAGES.items():
        lines = (ASSETS / "samples" / f"{sample}.txt").read_text(encoding="utf-8").splitlines()
        alphabet = f"{string.ascii_letters}{string.digits}.,;:!?'-%{letters}{letters.upper()}"
        model = io.BytesIO()
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter([*lines, " ".join(alphabet)]),
            model_writer=model,
            model_type="bpe",
            vocab_size=512,
            hard_vocab_limit=False,
            character_coverage=1.0,
            bos_id=-1,
            eos_id=-1,
            minloglevel=2,
        )
        parts[code] = File(code, model.getvalue())
    return explorer.load(parts)


def main() -> None:
    byte_level = byte_bpe()
    demos = {
        "byte-bpe": byte_level,
        "wordpiece": wordpiece(),
        "sentencepiece-bpe": sentencepiece_bpe(),
        "sp-bpe": sentencepiece_model("bpe", byte_fallback=True),
        "unigram": sentencepiece_model("unigram", byte_fallback=False),
        "tiktoken": ranks_of(byte_level),
        "ctrl": ctrl(),
        "canary": canary(),
    }
    for family, tokenizer in demos.items():
        folder = BUILT_IN_FOLDER / f"demo-{family}"
        shutil.rmtree(folder, ignore_errors=True)
        tokenizer.save(folder)
        print(f"{folder.name}: {len(tokenizer.vocabulary):,} entries")


if __name__ == "__main__":
    main()
