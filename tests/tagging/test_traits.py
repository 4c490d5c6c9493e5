import pytest

from cantemist_uima.tagging.traits import WordKnowledge


def stage_traits(word, knowledge):
    return [trait.partition("=")[2] for trait in knowledge.traits(word).near if trait.startswith("stage=")]


@pytest.mark.parametrize(
    ("word", "stored", "parsed", "is_m1"),
    [
        ("pT2N0M1a", ["t2", "n0", "m1"], ["t2", "n0", "m1"], True),
        ("TxNxMx", ["tx", "nx", "mx"], ["tx", "nx", "mx"], False),
        ("pT2N1miM0", [], ["t2", "n1", "m0"], False),
        ("T9", ["t9"], [], False),
        ("tórax", [], [], False),
    ],
)
def test_new_models_read_stages_with_the_parser_and_stored_ones_as_they_learnt_to(word, stored, parsed, is_m1):
    old, new = WordKnowledge(), WordKnowledge(parses_tnm=True)
    assert (stage_traits(word, old), stage_traits(word, new)) == (stored, parsed)
    assert old.stating_m1([word.lower()]) == new.stating_m1([word.lower()]) == [word.lower()] * is_m1


def test_a_word_of_the_vocabulary_has_its_role_in_any_case():
    assert "role=name" in WordKnowledge.current().traits("HEPATOCARCINOMA").far
    assert not any(trait.startswith("role") for trait in WordKnowledge().traits("hepatocarcinoma").centre)
