"""The ways in which people write TNM beyond its grammar. Each is rewritten in place, so offsets stay."""

import re

_RESPELT = "₀₁₂₃₄ₓ\xa0"
_SUBSCRIPTS = str.maketrans(_RESPELT, "01234x ")
_NEXT = r"(?![^\W_])|(?:y?[pc])?[NM][0-3xXoO+]"
#: UICC's codes for the sites of metastases.
_SITES = "pul|oss|hep|bra|lym|mar|ple|per|adr|ski|oth"
#: Each first group is a letter typed for a digit, as in "ypTo" and "pTl".
_LETTER_FOR_DIGIT = (
    rf"[TNM](?:(?:(?<=\b[pcy].)|(?<=\byp.)|(?<=\byc.)|(?<=\bYP.)|(?<=\byp .)|(?<=N[0-3x]M))([oOl])(?={_NEXT})"
    r"|(?<=\bT)([oO])(?= ?[pc]?N[0-3x])|(?:(?<=pT\w N)|(?<=pT\w\w N)|(?<=p T\w N))(o)(?=[.,;)]|$))"
)
#: The same slips in a scan, as in "pTlc", "pNI" and "pT2 NO (i+)". The letter ends the match.
_MISREAD = (
    rf"[TN](?:(?<=\bp.)|(?<=\byp.))([lI])(?=[a-c](?![a-z])|mi|{_NEXT})"
    r"|T[1-4][a-d]?(?:\(\w{1,4}\))?,? {0,2}N([OlI])(?=[a-c]?(?: {0,7}[.,;(\]\n]| {0,7}\Z| ?p?M[01xXoO]\b)|i[+-])"
)
#: Invasion of vessels and residual tumour, glued to the categories: "pT2N0L0V0R0", also with letters for zeros.
_GLUED_DESCRIPTORS = r"(L[0O1lIX]V[0O1lIX](?:R[0O12X])?)(?![^\W_])"
#: The certainty factor of editions 4 to 7. T1c1 to T2c3 and M1c1 to M1c2 are categories too.
_FACTOR = r"[TNM](?:[0-4][a-d]?|[xX]|is)( ?C[1-5]|c[45])(?!\d)"
_MAY_BE_CATEGORY = re.compile(r"T[12]C[1-3]|M1C[12]")
_NEAR = 30
#: What the one group of each holds is no part of the grammar.
_EXTRAS = (
    # The depth in the mucosa or the submucosa: pT1sm2, pT1m3.
    rf"T1[ab]?([ -]?(?:sm|SM)[1-3]?|-?m[1-4])(?={_NEXT})",
    # Several tumours, without the brackets. "T2cm" is a size.
    rf"T(?:[1-4][abd]?|1c|is|a)(m)(?:(?<=[pc]T\wm)|(?<=[pc]T\w\wm)|(?=\s?p?N))(?={_NEXT})",
    # The site of a metastasis, as a code or a word: M1HEP.
    rf"[mM]1(?i:[a-d]??({_SITES})\b)",
    r"N[0-3xX][a-d]? ?[pc]?M1((?![a-dA-D])[^\W\d_]{1,3}\b|[^\W\d_]{4,20})",
    # A subdivision that the grammar lacks: pT3a2, N2a1, M1c1.
    rf"(?:T[34]|N[1-3]|M1)[a-dA-D]([1-3])(?={_NEXT})",
    r"N1b(iv|i{1,3})\b",
    rf"T(?:[1-4][a-d]?|a)(G(?:IV|I{{1,3}}))(?={_NEXT})",
    # Other marks between the parts: pT3.N1.M0, pT-3 N-1 M-0.
    r"[TN][0-4xX][a-d]?([._])(?=[pc]?[NM][0-3xX])",
    r"[TNM](?:(?<=\b[pc].)|(?=-\w{1,2},? ?[pc]?[NM]-[0-3xX])|(?<=[TN][- ]\w M)|(?<=[TN][- ]\w N))(-)[0-4xX]",
    # A marrow transplant and a drug: TAMO, Tx MO, TAMX.
    r"[tT](?<!\w.)(?i:(a|x(?= ?mo))(?:(?<=a)no|(?<=a)mx| ?mo))\b",
)
_EVERY = "|".join([_GLUED_DESCRIPTORS, _MISREAD, _LETTER_FOR_DIGIT, _FACTOR, *_EXTRAS])
#: Few texts have any of them, and one search that opens with their first letters is several times quicker than all.
_ANY = re.compile(rf"[LTNMtm](?<=(?={_EVERY}).)")


def respelt(text: str) -> str:
    """The text with digits for mistyped ones, and with spaces for what the grammar would stumble on."""
    if any(map(text.__contains__, _RESPELT)):
        text = text.translate(_SUBSCRIPTS)
    if not _ANY.search(text):
        return text
    text = re.sub(_MISREAD, _with_digit, re.sub(_GLUED_DESCRIPTORS, _blanked, text))
    text = re.sub(_LETTER_FOR_DIGIT, lambda match: match[0][0] + ("1" if match[1] == "l" else "0"), text)
    text = re.sub(_FACTOR, lambda match: _blanked(match) if _is_factor(match) else match[0], text)
    for extra in _EXTRAS:
        text = re.sub(extra, _blanked, text)
    return text


def _with_digit(match: re.Match[str]) -> str:
    return match[0][:-1] + ("0" if match[0][-1] == "O" else "1")


def _is_factor(match: re.Match[str]) -> bool:
    """If one category has a factor, all have."""
    around = match.re.finditer(match.string, max(match.start() - _NEAR, 0), match.end() + _NEAR)
    return any(not _MAY_BE_CATEGORY.fullmatch(other[0]) for other in around)


def _blanked(match: re.Match[str]) -> str:
    begin, end = (edge - match.start() for edge in match.span(1))
    return match[0][:begin] + " " * (end - begin) + match[0][end:]
