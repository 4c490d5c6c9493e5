"""What every built-in annotator promises."""

from collections import Counter
from dataclasses import replace

import pytest
from support import invented_corpus, invented_documents

from cantemist_uima import Span, Trainable, Training
from cantemist_uima.core.cas import add, candidates, new_cas, text_of
from cantemist_uima.core.ctakes import DISORDER
from cantemist_uima.core.locations import TYPESYSTEMS
from cantemist_uima.core.mentions import move_to_gold, own_mentions
from cantemist_uima.core.new_mentions import add_mentions
from cantemist_uima.formats.uima.xmi_reader import read_xmi
from cantemist_uima.formats.uima.xmi_writer import write_xmi
from cantemist_uima.formats.uima.xml import typesystem_from
from cantemist_uima.pipeline.registry import BUILT_IN, annotator_class

TYPES = typesystem_from((TYPESYSTEMS / "ctakes.xml").read_bytes())
TEXTS = [
    "Diagnóstico\nSe confirma melanoma. Paciente con melanoma desde marzo, sin fiebre 😀.",
    "",
    "BIOPSIA\nDIAGNÓSTICO:\n1. Mama izquierda: carcinoma ductal infiltrante de grado 2, pT1c pN0, estadio IA. "
    "HER2 negativo.\n2. Ganglio centinela: sin metástasis.\n",
    "Carcinoma de 3 cm que infiltra la serosa, con invasión vascular y márgenes libres. Sin enfermedad a distancia.",
    "Mujer de 60 años, ECOG 1. Recibió radioterapia en 2019. Recaída con metástasis óseas.",
    *(text for text, _ in invented_documents(2, seed=9)),
]


def state(cas):
    """Every structure by its values, without ids."""

    def value(item):
        if hasattr(item, "elements"):
            return tuple(map(value, item.elements))
        return (item.begin, item.end) if hasattr(item, "end") else getattr(item, "value", item)

    return Counter(
        (item.type.name, *(value(item.get(f.name)) for f in item.type.all_features if f.name != "sofa"))
        for item in cas.select_all_fs()
    )


def reloaded(cas):
    return read_xmi(write_xmi(cas, "test").encode(), TYPES, "test")


def create(name, folder, **params):
    kind = annotator_class(name)
    step = kind(name, kind.params_class(**params))
    if isinstance(step, Trainable):
        corpus = invented_corpus(6)
        for cas in corpus:
            move_to_gold(cas)
        create("tokenizer", folder).process(corpus)
        (folder / name).mkdir()
        step.fit(Training(corpus, [], folder), folder / name)
    step.load(folder / name if isinstance(step, Trainable) else None)
    return step


@pytest.fixture(scope="module")
def upstream(tmp_path_factory):
    folder = tmp_path_factory.mktemp("upstream")
    return [create(name, folder) for name in ("tokenizer", "crf")]


@pytest.mark.parametrize("name", BUILT_IN)
def test_the_contract(name, upstream, terms, tmp_path, request):
    params = {
        "dictionary": {"path": terms},
        "fusion": {"sources": ["crf"]},
        "bilstm": {"gate": "crf", "width": 16, "batch_words": 20, "learning_rate": 0.02},
        "ctakes": {"label": "TUMOR"},
    }.get(name, {})
    if name == "bilstm":
        pytest.importorskip("torch", reason="needs the transformers extra")
    if name == "transformer":
        params = {key.partition(".")[2]: value for key, value in request.getfixturevalue("tiny_budget").items()}
    step = create(name, tmp_path, **params)

    def documents():
        """Each holds nothing of ours but the types that the step declares."""
        batch = [reloaded(new_cas(text)) for text in TEXTS]
        for earlier in upstream:
            earlier.process(batch)
        for cas in batch:
            for mention in own_mentions(cas):
                cas.remove(mention)
            add_mentions(cas, [replace(span, code="8720/3") for span in candidates(cas, "crf")])
            if name == "tumours" and text_of(cas):
                add_mentions(cas, [Span(0, 1, "BRESLOW", value="2")])
            for item in cas.select_all_fs():
                if item.type.name not in step.reads:
                    cas.remove(item)
        add(batch[0], DISORDER, begin=16, end=24)
        return batch

    before, together, alone = documents(), documents(), documents()
    step.process(together)
    expected = [state(cas) for cas in together]
    written = {
        key[0] for old, new in zip(before, expected, strict=True) for key in (new - state(old)) + (state(old) - new)
    }
    assert written == set(step.writes)

    for cas in alone:
        step.process([cas])
    assert [state(cas) for cas in alone] == expected, "batching changed the result"

    step.process(together)
    assert [state(cas) for cas in together] == expected, "a rerun changed the result"

    fresh = type(step)(name, step.params)
    fresh.load(tmp_path / name if isinstance(step, Trainable) else None)
    from_xmi = [reloaded(cas) for cas in before]
    fresh.process(from_xmi)
    assert [state(reloaded(cas)) for cas in from_xmi] == expected, "saving and loading changed the result"
