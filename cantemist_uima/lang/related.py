"""Reading a sentence in a neighbouring language, such as Catalan, with the cues of the document's."""

from cassis import Cas

from cantemist_uima.core.cas import Sentence, language_code, sentences
from cantemist_uima.lang.identification import phrase_of, sentence_language, with_plain_apostrophes
from cantemist_uima.lang.language import Language, language_of
from cantemist_uima.lang.phrases import PhraseTable


def glossed_sentences(cas: Cas) -> list[Sentence]:
    """The sentences, with the words of `related.txt` replaced in those of a neighbouring language."""
    language, code = language_of(cas), language_code(cas)
    if not language.get(_glossaries):
        return sentences(cas)
    glossed = []
    for sentence in sentences(cas):
        written_in = sentence_language(sentence.folded_words, code)
        glossary = language.get(_glossaries).get(written_in) if written_in != language.code else None
        glossed.append(_glossed(sentence, glossary) if glossary else sentence)
    return glossed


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
