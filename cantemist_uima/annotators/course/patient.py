"""The annotators of the patient's sex and age."""

import re
from collections.abc import Iterator, Sequence

from cantemist_uima.annotators.course.terms import (
    MARK,
    RELATIVE,
    Lexicon,
    Relatives,
    Sentence,
    Term,
    gap,
    sentences_of,
    term_at,
)
from cantemist_uima.core.labels import AGE, SEX
from cantemist_uima.core.spans import Span
from cantemist_uima.lang.language import Language
from cantemist_uima.lang.plain import PlainText, PlainTextAnnotator

#: A word for the patient; one whose gender is theirs; one whose gender is theirs if it opens its clause.
_PERSON, _GENDERED, _ADJECTIVE = "person", "gendered", "adjective"
_LABEL, _LETTER, _UNIT, _NUMBER = "patient label", "sex letter", "age unit", "number"
#: "Mr" and "Ms", which in capitals are a scan and a disease.
_TITLE = "title"
_SEXES = ("female", "male")
_OLDEST = 115
#: More statements of one kind add nothing.
_ENOUGH = 2
#: In characters: a bare age or letter is the patient's only at the head of a document.
_HEAD = 300
#: In words: the patient's name may stand between "Mrs" and her age.
_NAME = 8
#: "78M" and "F, 50a".
_SHORTHAND = re.compile(
    r"(?:^|[:,(] ?|\n|\. | a )(?:(?P<age>[1-9]\d) ?(?:/ ?|[ay][\w/.]{0,4},? )?(?P<sex>[A-Z])(?=[ ,.\n]|$)"
    r"|(?P<sex_first>[A-Z]) ?[,/] ?(?P<age_last>[1-9]\d)(?= ?[ay](?![a-z] )|[,.]\s))"
)


def _sex_lexicon(language: Language) -> Lexicon:
    return Lexicon(language, (_PERSON, _TITLE, _GENDERED, _ADJECTIVE, _LABEL), (_LETTER, RELATIVE, _UNIT, "no person"))


def _age_lexicon(language: Language) -> Lexicon:
    cues = (_TITLE, _GENDERED, _ADJECTIVE, _LETTER, RELATIVE, _NUMBER, "no person", "after an age", "duration")
    return Lexicon(language, (_UNIT, _LABEL, _PERSON), cues)


def _is_relatives(terms: Sequence[Term], place: int) -> bool:
    """A relative is named before it and the patient is not named again, or right after it, as in "45-year-old son"."""
    after = term_at(terms, place + 1)
    if after.group == RELATIVE and not gap(terms[place], after) and terms[place].group != _GENDERED:
        return True
    people = (one for one in reversed(terms[: place + 1]) if one.group == RELATIVE or _names_patient(one))
    return next(people, terms[place]).group == RELATIVE and terms[place].group != _LABEL


def _names_patient(term: Term) -> bool:
    return term.value == "patient" or term.group == _LABEL


def _number(sentence: Sentence, terms: Sequence[Term], first: int) -> tuple[int, int] | None:
    """The number that starts at this word, in figures or in words, and the place after it."""
    if (word := sentence.word(first)).isdigit():
        return (int(word), first + 1) if len(word) <= 3 else None
    spelt = [one for one in terms if one.group == _NUMBER and first <= one.first <= first + 2]
    if not spelt or spelt[0].first != first:
        return None
    return sum(int(one.value) for one in spelt), spelt[-1].stop


def _letters(language: Language) -> dict[str, str]:
    group = language.lists("course")[_LETTER]
    return {letter: sex for sex in group.fields for letter in group.words(sex)}


def _shorthand(document: PlainText) -> tuple[Span, Span] | None:
    """The sex and the age. The sex has a code if its letter is ambiguous."""
    relatives = document.language.get(Relatives)
    for match in _SHORTHAND.finditer(document.written, 0, _HEAD):
        letter, age = ("sex", "age") if match["sex"] else ("sex_first", "age_last")
        sex = document.language.get(_letters).get(match[letter].lower())
        if sex and not any(
            relatives.open(one) for one in sentences_of(document) if one.begin <= match.end() <= one.end
        ):
            code = "ambiguous" if sex.endswith("?") else None
            years = Span(*match.span(age), AGE, value=match[age])
            return Span(*match.span(letter), SEX, code=code, value=sex.rstrip("?")), years
    return None


class SexAnnotator(PlainTextAnnotator):
    """Finds the patient's sex. `value` is female or male.

    `code` is "stated", or "grammar" where only the gender of a word or a pronoun tells, or "ambiguous" for a letter
    that stands for either sex in the language.
    """

    def find(self, document: PlainText) -> Iterator[Span]:
        found: dict[str | None, list[Span]] = {"stated": [], "grammar": [], "ambiguous": []}
        for sentence, terms in document.language.get(_sex_lexicon).read(document):
            for place, term in enumerate(terms):
                code = _sex_code(sentence, terms, place, document.written)
                if code and not _is_relatives(terms, place):
                    found[code].append(Span(*sentence.offsets(term), SEX, code=code, value=term.value.rstrip("?")))
            if found["stated"]:
                return iter(found["stated"][:_ENOUGH])
        if short := document.get(_shorthand):
            code = "ambiguous" if short[0].code else "stated"
            found[code].append(Span(short[0].begin, short[0].end, SEX, code=code, value=short[0].value))
        return iter(found["stated"] or found["ambiguous"][:1] + found["grammar"][: 2 * _ENOUGH + 1])


def _sex_code(sentence: Sentence, terms: Sequence[Term], place: int, written: str) -> str | None:
    term, before = terms[place], term_at(terms, place - 1)
    if term.value.rstrip("?") not in _SEXES:
        return None
    if term.group == _PERSON:
        return "stated"
    if term.group == _TITLE:
        return "stated" if written[slice(*sentence.offsets(term))].istitle() else None
    if term.group == _LETTER:
        label = term_at(terms, place - 2) if before.group == MARK else before
        is_labelled = label.value in ("sex", "both") and gap(label, term) <= 1 + 2 * (label.value == "both")
        follows_age = before.group == _UNIT and before.value == "old" and not gap(before, term)
        is_labelled |= before.value == "(" and sentence.word(term.stop) == ")" and _is_by_age(terms, place)
        is_doubtful = term.value.endswith("?")
        return ("ambiguous" if is_doubtful else "stated") if is_labelled or follows_age else None
    opens_clause = term.first == 0 or (not gap(before, term) and before.group in (_PERSON, _GENDERED, _ADJECTIVE))
    follows_age = any(one.group == _UNIT and gap(one, term) <= 1 for one in terms[max(place - 2, 0) : place])
    return "grammar" if term.group == _GENDERED or opens_clause or follows_age else None


def _is_by_age(terms: Sequence[Term], place: int) -> bool:
    """As in "(F) 49 years" and "49 years (F)"."""
    return any(
        one.group == _UNIT and one.value != "short" and abs(one.first - terms[place].first) <= 4 for one in terms
    )


class AgeAnnotator(PlainTextAnnotator):
    """Finds the patient's age. `value` is in whole years. Durations, and ages at past events, are left out."""

    def find(self, document: PlainText) -> Iterator[Span]:
        return iter([age] if (age := document.get(stated_age)) else [])


def stated_age(document: PlainText) -> Span | None:
    ages = (
        age
        for sentence, terms in document.language.get(_age_lexicon).read(document)
        for place, term in enumerate(terms)
        if term.group in (_UNIT, _LABEL, _PERSON) and (age := _age(sentence, terms, place))
    )
    short = document.get(_shorthand)
    return short[1] if short else next(ages, None)


def _age(sentence: Sentence, terms: Sequence[Term], place: int) -> Span | None:
    term = terms[place]
    read = {_LABEL: _labelled_age, _UNIT: _age_with_unit, _PERSON: _age_without_unit}[term.group]
    found = read(sentence, terms, place)
    if not found or found.first < 0 or int(found.value) > _OLDEST or _is_relatives(terms, place):
        return None
    return Span(*sentence.offsets(found), AGE, value=found.value)


def _in_years(number: int, unit: Term) -> str:
    return str(number // {"months": 12, "months old": 12, "days": 365, "days old": 365}.get(unit.value, 1))


def _labelled_age(sentence: Sentence, terms: Sequence[Term], place: int) -> Term | None:
    """As in "Age: 58" and "aged 58"."""
    label = terms[place]
    if label.value not in ("age", "both", "at") or term_at(terms, place - 1).group == "duration":
        return None
    if label.value == "at" and not any(one.group == _PERSON for one in terms[:place]):
        return None
    # A form may give the unit first: "Age (years): 58".
    first = label.stop + 3 * (sentence.word(label.stop) == "(" and sentence.word(label.stop + 2) == ")")
    first += sentence.word(first) == ":"
    first += label.value == "both" and len(sentence.word(first)) == 1 and sentence.word(first).isalpha()
    if not (number := _number(sentence, terms, first)):
        return None
    unit = next((one for one in terms if one.group == _UNIT and one.first == number[1]), label)
    return Term(AGE, _in_years(number[0], unit), label.first, max(number[1], unit.stop))


def _age_without_unit(sentence: Sentence, terms: Sequence[Term], place: int) -> Term | None:
    """As in "Female, 64, with" and "mujer de 64 con"."""
    person = terms[place]
    first = person.stop + (not sentence.word(person.stop).isdigit() and len(sentence.word(person.stop)) <= 2)
    number, following = sentence.word(first), term_at(terms, place + 1 + (sentence.word(person.stop) == ","))
    if person.value not in _SEXES or not number.isdigit() or len(number) != 2:
        return None
    is_ended = following.first == first + 1 and (following.group == "after an age" or following.value in ",;)")
    is_whole = not sentence.word(first + 2).isdigit()
    return Term(AGE, number, first, first + 1) if is_whole and (is_ended or first + 1 == len(sentence.words)) else None


def _age_with_unit(sentence: Sentence, terms: Sequence[Term], place: int) -> Term | None:
    """As in "58-year-old" and "mujer de 58 años"."""
    unit = terms[place]
    numbers = ((first, _number(sentence, terms, first)) for first in range(max(unit.first - 3, 0), unit.first))
    first, number = next(((first, one[0]) for first, one in numbers if one and one[1] == unit.first), (-1, 0))
    age = Term(AGE, _in_years(number, unit), first, unit.stop)
    earlier = [one for one in terms[:place] if one.stop <= first and one.group != MARK]
    before, after = term_at(earlier, len(earlier) - 1), term_at(terms, place + 1)
    opens_story = (
        unit.value == "old" and sentence.begin < _HEAD and any(one.group == _GENDERED for one in terms[place:])
    )
    if (before.group == "duration" and gap(before, age) <= 1 and not opens_story) or (
        after.value == "after" and not gap(unit, after)
    ):
        return None
    if unit.value.endswith("old"):
        return age
    follows_person = before.group in (_PERSON, _TITLE, _GENDERED, _LETTER) and gap(before, age) <= _NAME
    follows_adjective = before.group == _ADJECTIVE and gap(before, age) <= 1 and earlier[0].group != _ADJECTIVE
    is_bare = first >= 0 and sentence.span(first)[0] < _HEAD and not sentence.word(first - 1).isalpha()
    if unit.value == "short":
        if is_bare and number > 17 and sentence.text[sentence.offsets(unit)[1] :][:1] in ".,;)\n":
            return age
        # "M1a" is no male of one year.
        return age if follows_person and gap(before, age) <= 1 and (number > 1 or before.group != _LETTER) else None
    return age if follows_person or follows_adjective or (is_bare and unit.value == "years" and number > 17) else None
