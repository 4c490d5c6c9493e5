"""Reading a sentence in a neighbouring language, such as Catalan, with the cues of the document's."""

from cassis import Cas

from cantemist_uima.core.cas import Sentence, language_code, sentences
from cantemist_uima.lang.identification import phrase_of, sentence_languages, with_plain_apostrophes
from cantemist_uima.lang.language import Language, language_of
from cantemist_uima.lang.phrases import PhraseTable


def glossed_sentences(cas: Cas) -> list[Sentence]:
    """The sentences, with the words of `related.txt` replaced in those of a neighbouring language."""
    language, every = language_of(cas), sentences(cas)
    if not (glossaries := language.get(_glossaries)):
        return every
    return [
        _glossed(sentence, glossaries[code]) if code != language.code and code in glossaries else sentence
        for sentence, code in zip(every, sentence_languages(every, language_code(cas)), strict=True)
    ]


def _glossaries(language: Language) -> dict[str, PhraseTable[list[str]]]:
    return {
        code: PhraseTable({phrase_of(form): own.split() for own, forms in group.fields.items() for form in forms})
        for codes, group in language.lists("related").items()
        for code in codes.split()
    }


def _glossed(sentence: Sentence, glossary: PhraseTable[list[str]]) -> Sentence:
    tokens, words = list(sentence.tokens), list(sentence.words)
    for first, stop, own in reversed(list(glossary.longest(with_plain_apostrophes(sentence.folded_words)))):
        if len(own) != stop - first:
            tokens[first:stop] = [(tokens[first][0], tokens[stop - 1][1])]
        words[first:stop] = own
    return Sentence(sentence.begin, sentence.end, tokens, words)
