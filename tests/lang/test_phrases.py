import random
import re

import pytest

from cantemist_uima.lang.anchored import AnchoredPattern
from cantemist_uima.lang.phrases import PhraseFilter, PhraseTable, any_of
from cantemist_uima.lang.plain import PlainText


@pytest.mark.parametrize("seed", range(30))
def test_matches_are_those_of_trying_every_stretch(seed):
    chance = random.Random(seed)
    values = {tuple(chance.choices("abc", k=chance.randint(0, 4))): number for number in range(8)}
    words = tuple(chance.choices("abc", k=25))
    stretches = [(first, stop) for first in range(25) for stop in range(first + 1, 26) if words[first:stop] in values]
    every, longest = [(first, stop, values[words[first:stop]]) for first, stop in stretches], []
    for match in sorted(every, key=lambda match: (match[0], -match[1])):
        if not longest or match[0] >= longest[-1][1]:
            longest.append(match)
    assert list(PhraseTable(values).every(words)) == every
    assert list(PhraseTable(values).longest(words)) == longest


@pytest.mark.parametrize("seed", range(30))
def test_a_filter_passes_every_sentence_that_holds_a_phrase(seed):
    chance = random.Random(seed)
    phrases = [tuple(chance.choices("abcdef", k=chance.randint(1, 4))) for _ in range(4)]
    table, sieve = PhraseTable(dict.fromkeys(phrases, True)), PhraseFilter(phrases)
    for phrase in phrases:
        words = (*chance.choices("abcdef", k=chance.randint(0, 3)), *phrase, *chance.choices("abcdef", k=seed % 3))
        assert any(table.every(words)) and sieve.may_match(words)
    assert not sieve.may_match(("x", "y"))


@pytest.mark.parametrize("seed", range(30))
def test_an_anchored_pattern_finds_what_the_plain_one_does(seed):
    chance = random.Random(seed)
    phrases = ["est.", "Estadío", "e c", "r-iss", "g"]
    pieces = [*phrases, "estadios", "e", "c", "2", "_", *" \n\t.-(º"]
    document = PlainText("".join(chance.choices(pieces, k=200)) + " g", [])
    pattern = rf"\b{any_of(phrases)}(?:\W{{0,2}}[2g])?"
    expected = [match.span() for match in re.finditer(pattern, document.text)]
    assert [match.span() for match in AnchoredPattern(phrases, pattern).finditer(document)] == expected != []


@pytest.mark.parametrize("is_met_before", [False, True])
def test_an_added_phrase_joins_those_that_start_alike(is_met_before):
    table = PhraseTable({("a",): 1, ("a", "b"): 2})
    if is_met_before:
        assert table.at("ab", 0) == (2, 2)
    table.add(("a", "b"), 3)
    table.add(("a", "c"), 4)
    assert list(table.every("abac")) == [(0, 1, 1), (0, 2, 3), (2, 3, 1), (2, 4, 4)]
    assert dict(table.items()) == {("a",): 1, ("a", "b"): 3, ("a", "c"): 4}
