"""Train the built-in tokenizers, one a family, on the sample texts."""

import base64
import json
import shutil
import string

import tokenizers

import explorer
from explorer.backends.common.patterns import LINGUA
from explorer.backends.ctrl import CONTINUES, WORD_END
from explorer.core.saving import json_file, merges_file
from explorer.core.tokenizer import Tokenizer
from explorer.corpus import sample
from explorer.loading.catalogue import BUILT_IN_FOLDER
from explorer.loading.files import File
from explorer.prompts.ctrl_codes import CONTROL_CODES
from explorer.training.canary import default_names

SIZE = 3000
# The sample is short, so each demo also gets every character on an English keyboard.
KEYBOARD = " ".join(string.ascii_letters + string.digits + string.punctuation)
LINES = [*(line for lines in sample().values() for line in lines), KEYBOARD]
CANARY_LANGUAGES = {
    "en": ("English", ""),
    "de": ("German", "äöüß"),
    "es": ("Spanish", "áéíñóúü¿¡"),
    "fr": ("French", "àâçéèêëîïôœùû"),
}


def ranks_of(byte_level: Tokenizer) -> Tokenizer:
    tokens = byte_level.vocabulary.lookup(byte_level.vocabulary.ids)
    ordinary = [token.bytes for token in tokens if token.kind != "special"]
    lines = (b"%s %d\n" % (base64.b64encode(token), rank) for rank, token in enumerate(ordinary))
    return explorer.load(File("demo.tiktoken", b"".join(lines)), pattern=LINGUA)


def ctrl() -> Tokenizer:
    """`train` has no such kind: this is a word-end BPE, respelled as CTRL spells it."""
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
    return with_control_codes(pieces, model["merges"])


def with_control_codes(pieces: dict[str, None], merges: list[tuple[str, str]]) -> Tokenizer:
    """The sample has none of them, so further merges make each one token."""

    def built() -> Tokenizer:
        vocab = json_file({piece: i for i, piece in enumerate(pieces)})
        return explorer.load([File("vocab.json", vocab), File("merges.txt", merges_file(merges))])

    for code in CONTROL_CODES:
        while len(cut := built().tokenize(code).pieces) > 1:
            left, right = (piece.removesuffix(CONTINUES) for piece in cut[-2:])
            merges.append((left, right + WORD_END))
            pieces[left + right] = None
    return built()


def canary() -> Tokenizer:
    """The usual special tokens, with two spare ones given to the tasks of the first format."""
    names = [*default_names()[:-2], "transcribe", "translate"]
    alphabet = f"{string.ascii_letters}{string.digits}.,;:!?'-%"
    corpus = {
        code: [*sample()[language], " ".join(alphabet + letters + letters.upper())]
        for code, (language, letters) in CANARY_LANGUAGES.items()
    }
    return explorer.train(corpus, "canary", 512, special_tokens=names)


def main() -> None:
    def train(kind: str, **options: object) -> Tokenizer:
        return explorer.train(LINES, kind, SIZE, **options)  # type: ignore[arg-type]

    byte_level = train("byte-bpe", min_frequency=1, special_tokens=["<|endoftext|>"])
    demos = {
        "byte-bpe": byte_level,
        "wordpiece": train("wordpiece", min_frequency=1),
        "sentencepiece-bpe": train("sentencepiece-bpe", min_frequency=1, limit_alphabet=2000),
        "sp-bpe": train("sp-bpe", character_coverage=1, byte_fallback=True),
        "unigram": train("unigram", character_coverage=1),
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
