"""What is decoded once, made late or stamped late is as it would be otherwise, and shows any change."""

import gc
import weakref
from contextlib import suppress

import numpy as np
import pytest
from cassis import Cas, load_cas_from_json, load_cas_from_xmi
from hypothesis import given
from hypothesis import strategies as st

from cantemist_uima.core.cas import add, add_offsets, candidates, new_cas, replace_candidates, sentences
from cantemist_uima.core.errors import DocumentError
from cantemist_uima.core.mentions import is_own, mentions, update_mention
from cantemist_uima.core.new_mentions import add_mentions, stamping_later
from cantemist_uima.core.spans import Span
from cantemist_uima.core.typesystem import (
    CANDIDATE,
    METADATA,
    SENTENCE,
    TOKEN,
    TOKEN_SCORES,
    declare_types,
    merged,
    own_typesystem,
)
from cantemist_uima.tagging.token_scores import replace_token_scores, token_scores


def tokenized():
    cas = new_cas("Un Tumór raro")
    add_offsets(cas, SENTENCE, [(0, 13)])
    add_offsets(cas, TOKEN, [(3, 8), (0, 2)])
    replace_token_scores(cas, "crf", ["O", "S-X"], [(sentences(cas)[0], np.array([[1, 0], [0.25, 0.75]]))])
    return cas


def test_an_unchanged_cas_is_not_decoded_again():
    cas = tokenized()
    assert sentences(cas)[0] is sentences(cas)[0]
    assert sentences(cas)[0].folded_words == ("un", "tumor")
    assert token_scores(cas, "crf", sentences(cas)) is token_scores(cas, "crf", sentences(cas))


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda cas: add(cas, TOKEN, begin=9, end=13), ["Un", "Tumór", "raro"]),
        (lambda cas: cas.remove(cas.select(TOKEN)[0]), ["Tumór"]),
        (lambda cas: setattr(cas.select(TOKEN)[1], "end", 6), ["Un", "Tum"]),
        (lambda cas: setattr(cas.select(SENTENCE)[0], "end", 2), ["Un"]),
        (lambda cas: setattr(cas, "sofa_string", "El nevus raro"), ["El", "nevus"]),
    ],
)
def test_any_change_shows_in_the_sentences(change, words):
    change(cas := tokenized())
    assert [sentence.words for sentence in sentences(cas)] == [words]


def test_any_change_shows_in_the_scores():
    cas = tokenized()
    assert token_scores(cas, "crf", sentences(cas)).least_outside == {0: 0.25}
    cas.select(TOKEN_SCORES)[0].values.elements[0] = 0.125
    assert token_scores(cas, "crf", sentences(cas)).matrices[0][0, 0] == 0.125
    add(cas, TOKEN, begin=9, end=13)
    with pytest.raises(DocumentError, match="tokens have changed"):
        token_scores(cas, "crf", sentences(cas))


def test_what_was_decoded_does_not_keep_a_cas_alive():
    cas = tokenized()
    token_scores(cas, "crf", sentences(cas))
    reference = weakref.ref(cas)
    del cas
    gc.collect()
    assert reference() is None


@given(st.text("aé患😀 ", min_size=1), st.data())
def test_the_short_cuts_make_the_cas_that_cassis_would(text, data):
    offsets = data.draw(st.lists(st.lists(st.integers(0, len(text)), min_size=2, max_size=2).map(sorted)))
    offsets = list(map(tuple, offsets))
    ours, theirs = new_cas(text), Cas(own_typesystem(), sofa_string=text)
    add(theirs, METADATA, begin=0, end=len(text), language="es")
    add_offsets(ours, TOKEN, offsets)
    for begin, end in offsets:
        add(theirs, TOKEN, begin=begin, end=end)
    assert ours.to_xmi() == theirs.to_xmi()
    again = load_cas_from_xmi(ours.to_xmi(), own_typesystem())
    assert [(token.begin, token.end) for token in again.select(TOKEN)] == sorted(offsets)


@pytest.mark.parametrize(
    "use",
    [
        lambda cas: cas.select_covered(TOKEN, cas.select(SENTENCE)[0]),
        lambda cas: cas.deep_copy().select(TOKEN),
        lambda cas: [item for item in cas.select_all_fs() if item.type.name == TOKEN],
        lambda cas: load_cas_from_json(cas.to_json()).select(TOKEN),
    ],
)
def test_tokens_are_there_for_whoever_first_asks_cassis(use):
    assert [token.get_covered_text() for token in use(tokenized())] == ["Un", "Tumór"]


def test_more_offsets_join_the_deferred_ones():
    add_offsets(cas := tokenized(), TOKEN, [(9, 13)])
    assert sentences(cas)[0].words == ["Un", "Tumór", "raro"]
    assert len({item.xmiID for item in cas.select_all_fs()}) == len(cas.select_all_fs())


def test_deferred_candidates_are_those_that_cassis_then_holds():
    cas = tokenized()
    replace_candidates(cas, "old", [Span(0, 2, "A")])
    replace_candidates(cas, "kept", [Span(9, 13, "B", 0.123456, "c", "other", "v"), Span(3, 8, "A")])
    deferred = candidates(cas, "kept")
    assert deferred == [Span(3, 8, "A", source="kept"), Span(9, 13, "B", 0.1235, "c", "kept", "v")]
    replace_candidates(cas, "old", [])
    assert [item.source for item in cas.select(CANDIDATE)] == ["kept", "kept"]
    assert candidates(cas, "kept") == deferred
    cas.select(CANDIDATE)[0].label = "C"
    assert candidates(cas, "kept")[0].label == "C"


def test_an_annotation_of_a_subtype_joins_the_deferred_ones():
    types = merged(own_typesystem())
    types.create_type("test.Word", TOKEN)
    declare_types(cas := tokenized(), types)
    add(cas, "test.Word", begin=9, end=13)
    assert sentences(cas)[0].words == ["Un", "Tumór", "raro"]


def test_a_late_stamp_is_the_usual_one_even_after_a_failure():
    def annotate(cas):
        add_mentions(cas, [Span(3, 8, "A", source="step")])
        update_mention(mentions(cas)[0], negated=True, section="history")
        assert is_own(mentions(cas)[0])

    annotate(usual := tokenized())
    with suppress(DocumentError), stamping_later([late := tokenized()]):
        annotate(late)
        raise DocumentError("a step failed")
    assert late.to_xmi() == usual.to_xmi()
    mentions(late)[0].negated = False
    assert not is_own(mentions(late)[0])
