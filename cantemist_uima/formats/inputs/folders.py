"""Which files of a folder, on disk or in a zip, make one document."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache

from cantemist_uima.core.errors import DocumentError
from cantemist_uima.core.limits import FILE_BYTES, TEXT_BYTES
from cantemist_uima.formats.brat.standoff import META_EXTENSION
from cantemist_uima.formats.inputs.documents import Document, Kind
from cantemist_uima.formats.inputs.files import InputFile, split_name
from cantemist_uima.formats.uima.xml import TYPESYSTEM_FILE

KINDS: dict[str, Kind] = {
    ".txt": "text",
    **dict.fromkeys((".rtf", ".html", ".htm"), "markup"),
    ".pdf": "pdf",
    **dict.fromkeys((".docx", ".docm", ".doc"), "word"),
    ".ann": "brat",
    ".conll": "conll",
    ".iob": "conll",
    ".xmi": "xmi",
    ".json": "json-cas",
}
LAYER_FILE = "inception-layer.json"
_BRAT_SETTINGS = ("annotation.conf", "visual.conf", "tools.conf", "kb_shortcuts.conf")


def is_accessory(name: str) -> bool:
    """A file that accompanies XMI or BRAT documents, and is none itself."""
    return name.lower() in (TYPESYSTEM_FILE.lower(), LAYER_FILE, *_BRAT_SETTINGS) or name.endswith(META_EXTENSION)


class Folder:
    """`names` are all its files, for finding a document's text or type system."""

    def __init__(self, names: Collection[str], file: Callable[[str], InputFile]) -> None:
        self.file = file
        standoff = sorted((n for n in names if KINDS.get(split_name(n)[1]) in ("brat", "conll")), reverse=True)
        self._annotations = {split_name(name)[0]: name for name in standoff}
        texts = ((split_name(name)[0], name) for name in names if standoff and name.lower().endswith(".txt"))
        self._texts = {stem: name for stem, name in texts if stem in self._annotations}
        self._metas = {split_name(name)[0]: name for name in names if standoff and name.endswith(META_EXTENSION)}
        typesystem = next((name for name in names if name.lower() == TYPESYSTEM_FILE.lower()), None)
        self._typesystem = cache(lambda: file(typesystem).read(FILE_BYTES) if typesystem else None)

    def annotations_of(self, name: str) -> str | None:
        """The BRAT or CoNLL file that this file is the text of."""
        stem = split_name(name)[0]
        return self._annotations[stem] if self._texts.get(stem) == name else None

    def leading_files(
        self, names: Iterable[str], passed_over: Counter[str], containers: Collection[str] = ()
    ) -> Iterator[str]:
        """One file for each document, and the files whose extensions are among `containers`."""
        for name in names:
            extension = split_name(name)[1]
            if is_accessory(name) or self.annotations_of(name):
                continue
            if extension in KINDS or extension in containers:
                yield name
            else:
                passed_over[extension or "no extension"] += 1

    def document(self, name: str) -> Document:
        file = self.file(name)
        stem, kind = file.stem, KINDS[file.extension]
        try:
            content = file.read(TEXT_BYTES if kind == "text" else FILE_BYTES)
            if kind not in ("brat", "conll"):
                is_cas = kind in ("xmi", "json-cas")
                return Document(stem, file.origin, kind, content, self._typesystem() if is_cas else None)
            text = self.file(self._texts[stem]).read(TEXT_BYTES) if stem in self._texts else None
            meta = self.file(self._metas[stem]).read(FILE_BYTES) if kind == "brat" and stem in self._metas else None
            return Document(stem, file.origin, kind, content, text, meta=meta)
        except DocumentError as error:
            return Document(stem, file.origin, error=str(error))
