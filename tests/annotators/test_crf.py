from functools import partial
from pathlib import Path

import numpy as np
from support import annotated, covered, invented_corpus, invented_documents, span_of

from cantemist_uima import Pipeline, mentions
from cantemist_uima.annotators.crf.features import sentence_features, word_features
from cantemist_uima.annotators.crf.model import CrfModel
from cantemist_uima.core.cas import sentences
from cantemist_uima.core.mentions import mention_spans
from cantemist_uima.pipeline.spec import read_spec
from cantemist_uima.pipeline.training import train_pipeline


def trained(corpus):
    train_pipeline(read_spec("crf"), corpus, [], Path("model"))
    return Pipeline.load("crf", model="model")


def test_it_learns():
    pipeline = trained(invented_corpus())
    for text, spans in invented_documents(5, seed=1):
        assert [(s.begin, s.end) for s in mention_spans(pipeline(text))] == [(s.begin, s.end) for s in spans]


def test_labels_come_from_the_corpus():
    text = "Toma ácido fólico por anemia."
    spans = [span_of(text, "ácido fólico", "FÁRMACO --> oral"), span_of(text, "anemia", "B-x")]
    cas = trained([annotated(text, spans) for _ in range(10)])(text)
    assert [(m.get_covered_text(), m.label) for m in mentions(cas)] == [
        ("ácido fólico", "FÁRMACO --> oral"),
        ("anemia", "B-x"),
    ]


def test_the_quick_scores_are_the_sums_over_the_features_used_in_training():
    pipeline = trained(invented_corpus())
    model = CrfModel(Path("model/crf"))
    own = [s.words for s in sentences(pipeline("Se confirma sarcoma ductal pT2N0. ACUDE CON LINFOMA RARO. Melanoma"))]
    weights = dict(zip(model._rows, model._weights[1:], strict=True))
    emissions = [
        sum(weights.get(name, 0) for name in names)
        for words in own
        for names in sentence_features(words, model.lexicon, partial(word_features, classes=model.classes))
    ]
    assert np.allclose(model.lattice(own)._emissions, np.array(emissions) + model._unseen)


def test_a_higher_threshold_keeps_only_surer_mentions():
    text = "Presenta un melanoma y nódulos pulmonares, con lesiones cutáneas y afectación pleural."
    every = mention_spans(Pipeline.load("crf")(text))
    sure = Pipeline.load("crf", settings={"crf.min_confidence": 0.9})(text)
    assert covered(sure) == [text[span.begin : span.end] for span in every if span.score >= 0.9]
    assert 0 < len(covered(sure)) < len(every)
