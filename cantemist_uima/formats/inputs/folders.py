"""Which files of a folder, on disk or in a zip, make one document."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache
from posixpath import splitext

from cantemist_uima.core.errors import DocumentError
from cantemist_uima.core.limits import FILE_BYTES, TEXT_BYTES
from cantemist_uima.formats.brat.meta import META_EXTENSION
from cantemist_uima.formats.inputs.documents import Document, Kind
from cantemist_uima.formats.inputs.texts.markup import MARKUP_EXTENSIONS
from cantemist_uima.formats.uima.xml import TYPESYSTEM_FILE

KINDS: dict[str, Kind] = {
    ".txt": "text",
    ".ann": "brat",
    ".conll": "conll",
    ".iob": "conll",
    ".xmi": "xmi",
    ".json": "json-cas",
}
LAYER_FILE = "inception-layer.json"
_BRAT_SETTINGS = ("annotation.conf", "visual.conf", "tools.conf", "kb_shortcuts.conf")
#: Takes a file's name and the most bytes that it may hold.
Fetch = Callable[[str, int], bytes]


def is_accessory(name: str) -> bool:
    """A file that accompanies XMI or BRAT documents, and is none itself."""
    return name.lower() in (TYPESYSTEM_FILE.lower(), LAYER_FILE, *_BRAT_SETTINGS) or name.endswith(META_EXTENSION)


def split_name(name: str) -> tuple[str, str]:
    """Stem and lower-case extension. macOS stores accents decomposed; the stem has them composed."""
    stem, extension = splitext(name.encode(errors="replace").decode())
    return unicodedata.normalize("NFC", stem), extension.lower()


class Folder:
    """`names` are all its files, for finding a document's text or type system."""

    def __init__(self, origin: str, names: Collection[str], fetch: Fetch) -> None:
        self._origin, self._fetch = origin, fetch
        standoff = sorted((n for n in names if KINDS.get(split_name(n)[1]) in ("brat", "conll")), reverse=True)
        self._annotations = {split_name(name)[0]: name for name in standoff}
        texts = ((split_name(name)[0], name) for name in names if standoff and name.lower().endswith(".txt"))
        self._texts = {stem: name for stem, name in texts if stem in self._annotations}
        self._metas = {split_name(name)[0]: name for name in names if standoff and name.endswith(META_EXTENSION)}
        typesystem = next((name for name in names if name.lower() == TYPESYSTEM_FILE.lower()), None)
        self._typesystem = cache(lambda: fetch(typesystem, FILE_BYTES) if typesystem else None)

    def annotations_of(self, name: str) -> str | None:
        """The BRAT or CoNLL file that this file is the text of."""
        stem = split_name(name)[0]
        return self._annotations[stem] if self._texts.get(stem) == name else None

    def leading_files(
        self, names: Iterable[str], passed_over: Counter[str], markup: str | None = None
    ) -> Iterator[str]:
        """One file for each document."""
        for name in names:
            extension = split_name(name)[1]
            if is_accessory(name) or self.annotations_of(name):
                continue
            if extension in KINDS or (markup and MARKUP_EXTENSIONS.get(extension) == markup):
                yield name
            elif extension in MARKUP_EXTENSIONS:
                passed_over[f"{extension} (to read them, give --markup {MARKUP_EXTENSIONS[extension]})"] += 1
            else:
                passed_over[extension or "no extension"] += 1

    def document(self, name: str) -> Document:
        stem, extension = split_name(name)
        origin = f"{self._origin}{name}".encode(errors="replace").decode()
        kind = KINDS.get(extension, "text")
        try:
            content = self._fetch(name, TEXT_BYTES if kind == "text" else FILE_BYTES)
            if kind in ("xmi", "json-cas"):
                return Document(stem, origin, kind, content, self._typesystem())
            text = self._fetch(self._texts[stem], TEXT_BYTES) if kind != "text" and stem in self._texts else None
            meta = self._fetch(self._metas[stem], FILE_BYTES) if kind == "brat" and stem in self._metas else None
            return Document(stem, origin, kind, content, text, meta=meta)
        except DocumentError as error:
            return Document(stem, origin, error=str(error))
