"""Reading and writing the shared types in a CAS."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from cassis import Cas

from cantemist_uima.core.deferred import defer, deferred_rows, stored_offsets
from cantemist_uima.core.errors import DocumentError
from cantemist_uima.core.limits import check_length
from cantemist_uima.core.memo import per_word
from cantemist_uima.core.spans import Offsets, Span, in_text_order, overlapping_indices
from cantemist_uima.core.text import composed, folded, xml_safe
from cantemist_uima.core.typesystem import CANDIDATE, METADATA, SENTENCE, TOKEN, own_typesystem

# cassis makes the class of each feature structure at run time.
Annotation = Any
T = TypeVar("T")
# Scores are rounded as they enter the CAS, so that they leave an XMI file as they went in.
DECIMALS = 4
#: The language of the bundled models, and of a document that states none.
DEFAULT_LANGUAGE = "es"
_DOCUMENT = "uima.tcas.DocumentAnnotation"

# Equal words are then one string, which is hashed once.
_composed = per_word(composed)
_decoded: WeakKeyDictionary[Cas, dict[Hashable, tuple[object, Any]]] = WeakKeyDictionary()


@dataclass(frozen=True, slots=True)
class Sentence:
    """Steps share these, so none may change their lists."""

    begin: int
    end: int
    tokens: list[Offsets]
    #: With precomposed accents.
    words: list[str]
    #: In lower case and without accents.
    folded_words: tuple[str, ...] = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "folded_words", tuple(map(folded, self.words)))


def new_cas(text: str, name: str | None = None, kind: type[Cas] = Cas) -> Cas:
    check_length(text)
    cas = kind(own_typesystem())
    cas.sofa_mime = "text/plain"
    if len(text.encode("utf-16-le", "surrogatepass")) == 2 * len(text):
        # The setter would map every offset to UTF-16 and back. Without a map, cassis takes the two for equal.
        cas.get_sofa()._sofaString = text
    else:
        cas.sofa_string = text
    name = name and xml_safe(name)
    add(cas, METADATA, begin=0, end=len(text), language=DEFAULT_LANGUAGE, documentId=name, documentTitle=name)
    return cas


def text_of(cas: Cas) -> str:
    return cas.sofa_string or ""


def language_code(cas: Cas) -> str:
    """Such as "es". A region, as in "en-GB", is left out."""
    for document in cas.select(_DOCUMENT):
        if document.language:
            return str(document.language).replace("_", "-").partition("-")[0].lower()
    return DEFAULT_LANGUAGE


def set_language(cas: Cas, code: str) -> None:
    if language_code(cas) != code:
        for document in cas.select(_DOCUMENT) or [add(cas, _DOCUMENT, begin=0, end=len(text_of(cas)))]:
            document.language = code


def add(cas: Cas, type_name: str, **features: Any) -> Annotation:
    annotation = cas.typesystem.get_type(type_name)(**features)
    cas.add(annotation)
    return annotation


def add_offsets(cas: Cas, type_name: str, offsets: Iterable[Offsets]) -> None:
    defer(cas, type_name, tuple(offsets), lambda pair: {"begin": pair[0], "end": pair[1]})


def decoded_once(cas: Cas, key: Hashable, content: object, decode: Callable[[], T]) -> T:
    """The result of `decode`, kept with the CAS for as long as `content`, a copy of all that it reads, is the same.

    cassis tells nobody of a change, and a comparison is many times quicker than decoding.
    """
    kept = _decoded.setdefault(cas, {})
    if key not in kept or kept[key][0] != content:
        kept[key] = content, decode()
    result: T = kept[key][1]
    return result


def _in_order(offsets: Iterable[Offsets]) -> list[Offsets]:
    return sorted([pair for pair in offsets if pair[0] < pair[1]])


def offsets_of(cas: Cas, type_name: str) -> list[Offsets]:
    return _in_order(stored_offsets(cas, type_name))


def sentences(cas: Cas) -> list[Sentence]:
    """Each sentence that has tokens, in text order."""
    text, stored_sentences, stored_tokens = text_of(cas), stored_offsets(cas, SENTENCE), stored_offsets(cas, TOKEN)

    def decode() -> list[Sentence]:
        tokens, result = _in_order(stored_tokens), []
        words = list(map(_composed, [text[begin:end] for begin, end in tokens]))
        for begin, end in _in_order(stored_sentences):
            if inside := overlapping_indices(tokens, begin, end):
                part = slice(inside.start, inside.stop)
                result.append(Sentence(begin, end, tokens[part], words[part]))
        return result

    return list(decoded_once(cas, SENTENCE, (text, stored_sentences, stored_tokens), decode))


def written_by(cas: Cas, type_name: str, source: str) -> list[Annotation]:
    return [item for item in cas.select(type_name) if item.source == source]


def replace_written(
    cas: Cas, type_name: str, source: str, rows: Sequence[T], features: Callable[[T], Mapping[str, Any]]
) -> None:
    """An annotation with the `features` of each row, in place of those that the step `source` wrote before."""
    if deferred_rows(cas, type_name, source) != ():
        remove_all(cas, written_by(cas, type_name, source))
    defer(cas, type_name, rows, features, source)


def remove_all(cas: Cas, annotations: Iterable[Annotation]) -> None:
    for annotation in annotations:
        cas.remove(annotation)


def rounded(score: float | None) -> float | None:
    return None if score is None else round(float(score), DECIMALS)


def check_inside(cas: Cas, *spans: Span) -> None:
    length = len(text_of(cas))
    for span in spans:
        if span.end > length:
            raise DocumentError(f"the span {span.begin}-{span.end} ends after the text")


def replace_candidates(cas: Cas, source: str, spans: Iterable[Span]) -> None:
    """Make these the candidates of the step `source`, in place of any from an earlier run.

    Args:
        cas: The document.
        source: The step's name, `self.name`.
        spans: What it found. Unless a fusion takes them, they become mentions.
    """
    found = in_text_order(spans)
    check_inside(cas, *found)

    def features(span: Span) -> dict[str, Any]:
        values = {"label": span.label, "code": span.code, "value": span.value, "score": rounded(span.score)}
        return {"begin": span.begin, "end": span.end, "source": source, **values}

    replace_written(cas, CANDIDATE, source, found, features)


def candidates(cas: Cas, source: str) -> list[Span]:
    if (rows := deferred_rows(cas, CANDIDATE, source)) is not None:
        return [Span(one.begin, one.end, one.label, rounded(one.score), one.code, source, one.value) for one in rows]
    return in_text_order(
        Span(item.begin, item.end, item.label, item.score, item.code, source, item.value)
        for item in written_by(cas, CANDIDATE, source)
    )
