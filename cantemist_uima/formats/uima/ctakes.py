"""XMI for cTAKES, whose reader refuses any type that is not its own."""

from functools import cache, lru_cache

from cassis import Cas, TypeSystem, load_typesystem

from cantemist_uima.core.cas import Annotation, add, language_code, offsets_of, remove_all, text_of
from cantemist_uima.core.ctakes import CODING_SCHEME, DISORDER, PREFIX, SOURCE, icdo_concepts
from cantemist_uima.core.labels import MARKER, SITE
from cantemist_uima.core.locations import TYPESYSTEMS
from cantemist_uima.core.mentions import GOLD_VIEW, is_morphology, mentions
from cantemist_uima.core.progress import log
from cantemist_uima.core.typesystem import METADATA, SENTENCE, STEP, TOKEN, declare_types, merged
from cantemist_uima.formats.uima.structures import unindexed
from cantemist_uima.formats.uima.xmi_writer import write_xmi

_DISORDER_TYPE_ID, _FOUND_BY_ENGINE = 2, 3
_SEGMENT_ID = "SIMPLE_SEGMENT"


def _is_kept(type_name: str) -> bool:
    return type_name.startswith(("org.apache.ctakes.", "uima."))


@lru_cache(maxsize=16)
def output_typesystem(typesystem: TypeSystem) -> TypeSystem:
    return merged(typesystem, keep=_is_kept)


@cache
def _subset() -> TypeSystem:
    return load_typesystem(TYPESYSTEMS / "ctakes.xml")


def write_ctakes(cas: Cas, name: str, origin: str) -> str:
    """The CAS's cTAKES annotations stay, and translations of ours are added to it."""
    declare_types(cas, _subset())
    used = {item.type.name for item in (*cas.select_all_fs(), *unindexed(cas))} - {METADATA, SENTENCE, TOKEN}
    if lost := sorted(kind for kind in used if not _is_kept(kind) and not kind.startswith("cantemist.")):
        log.warning("%s: cTAKES does not know these types, so they are left out: %s", origin, ", ".join(lost))
    text = text_of(cas)
    if not any(item.type.name == "uima.tcas.DocumentAnnotation" for item in cas.select("uima.tcas.DocumentAnnotation")):
        add(cas, "uima.tcas.DocumentAnnotation", begin=0, end=len(text), language=language_code(cas))
    if not cas.select(f"{PREFIX}structured.DocumentID"):
        add(cas, f"{PREFIX}structured.DocumentID", documentID=name)
    if not cas.select(f"{PREFIX}textspan.Segment"):
        add(cas, f"{PREFIX}textspan.Segment", begin=0, end=len(text), id=_SEGMENT_ID)
    if not cas.select(f"{PREFIX}textspan.Sentence"):
        for number, (begin, end) in enumerate(offsets_of(cas, SENTENCE)):
            add(
                cas,
                f"{PREFIX}textspan.Sentence",
                begin=begin,
                end=end,
                sentenceNumber=number,
                segmentId=_SEGMENT_ID,
            )
    if not cas.select(f"{PREFIX}syntax.BaseToken"):
        for number, (begin, end) in enumerate(offsets_of(cas, TOKEN)):
            add(cas, f"{PREFIX}syntax.{_token_type(text[begin:end])}", begin=begin, end=end, tokenNumber=number)
    _add_disorders(cas, origin)
    return write_xmi(cas, origin, _is_kept, [GOLD_VIEW])


def _token_type(word: str) -> str:
    if word.isdigit():
        return "NumToken"
    if word[0].isalnum():
        return "WordToken"
    return "PunctuationToken" if word in ".,;:()[]{}¿?¡!\"'«»-/" else "SymbolToken"


def _disorders(cas: Cas, origin: str) -> list[Annotation]:
    """Sites, stages and markers are no disorders. If no coder has run, a corpus's own labels count as disorders."""
    is_coded = any(step.annotator == "coder" for step in cas.select(STEP))

    def is_disorder(mention: Annotation) -> bool:
        return is_morphology(mention) or not (is_coded or mention.value or mention.label in (SITE, MARKER))

    if labels := sorted({mention.label for mention in mentions(cas) if not is_disorder(mention)}):
        log.warning("%s: these layers hold no disorders, so they are left out: %s", origin, ", ".join(labels))
    return list(filter(is_disorder, mentions(cas)))


def _add_disorders(cas: Cas, origin: str) -> None:
    earlier = [
        item for item in cas.select(DISORDER) if item.discoveryTechnique == _FOUND_BY_ENGINE and icdo_concepts(item)
    ]
    new = [mention for mention in _disorders(cas, origin) if mention.source != SOURCE]
    if new or cas.select(STEP):
        remove_all(cas, earlier)
        gone = {id(concept) for item in earlier for concept in icdo_concepts(item)}
        unindexed(cas)[:] = [item for item in unindexed(cas) if id(item) not in gone]
    for mention in new:
        add(cas, DISORDER, begin=mention.begin, end=mention.end, **_features(cas, mention))


def _features(cas: Cas, mention: Annotation) -> dict[str, object]:
    concept = cas.typesystem.get_type(f"{PREFIX}refsem.OntologyConcept")(
        codingScheme=CODING_SCHEME, code=mention.code, score=mention.code_confidence
    )
    return {
        "ontologyConceptArr": cas.typesystem.get_type("uima.cas.FSArray")(elements=[concept]),
        "typeID": _DISORDER_TYPE_ID,
        "discoveryTechnique": _FOUND_BY_ENGINE,
        # 0 says that nothing has judged the polarity.
        "polarity": {None: 0, False: 1, True: -1}[mention.negated],
        "uncertainty": int(bool(mention.uncertain)),
        "historyOf": int(bool(mention.historical)),
        "subject": mention.subject,
        "confidence": mention.confidence,
    }
