"""The linker reads the same words and cues from the tokenizer's tokens as from the text."""

import pytest
from cassis import load_cas_from_xmi

from cantemist_uima import Pipeline
from cantemist_uima.core.labels import SITE
from cantemist_uima.records.linking.reading.report import Report


@pytest.fixture(scope="module")
def registry():
    return Pipeline.load("registry")


def words_around_sites(cas):
    report = Report(cas)
    words = (word for site in report.layers[SITE] for word in report.words(site, *site.sentence))
    return [(report.text[word.begin : word.end], *sorted(word.groups)) for word in words]


@pytest.mark.parametrize(
    ("text", "cue"),
    [
        ("Tru-cut de mama: 2 cilindros.", ("Tru-cut", "biopsy", "sample")),
        ("Masa a&nbsp;nivel del <b>sigma</b>.", ("a&nbsp;nivel", "locative")),
        ("Hígado sin altera-\nciones, de 12 cm.", ("sin altera-\nciones", "clear")),
    ],
)
def test_a_stored_document_has_the_words_that_it_had_in_the_pipeline(registry, text, cue):
    cas = registry(text)
    in_pipeline = words_around_sites(cas)
    assert cue in in_pipeline
    assert words_around_sites(load_cas_from_xmi(cas.to_xmi(), cas.typesystem)) == in_pipeline
