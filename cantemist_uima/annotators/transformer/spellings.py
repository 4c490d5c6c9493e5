"""Each word as the corpus usually writes it, so that capitals and missing accents do not change its subwords."""

import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from cantemist_uima.core.text import folded

_FILE = "spellings.json"


class Spellings(NamedTuple):
    #: By folded form, for the words whose usual spelling is not that form.
    usual: dict[str, str]

    @classmethod
    def learn(cls, words: Iterable[str]) -> "Spellings":
        commonest = {folded(word): word for word, _ in reversed(Counter(words).most_common())}
        return cls({plain: word for plain, word in sorted(commonest.items()) if plain != word})

    @classmethod
    def load(cls, folder: Path) -> "Spellings":
        return cls(json.loads((folder / _FILE).read_text("utf-8")))

    def save(self, folder: Path) -> None:
        (folder / _FILE).write_text(json.dumps(self.usual, ensure_ascii=False, separators=(",", ":")), "utf-8")

    def respelt(self, words: Iterable[str]) -> list[str]:
        return [self.usual.get(plain, plain) for plain in map(folded, words)]
