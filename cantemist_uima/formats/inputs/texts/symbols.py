"""The characters that Office's symbol fonts keep in Unicode's private area."""

#: Wingdings' boxes and ticks, and Symbol's bullet and signs.
SYMBOLS = str.maketrans(
    dict.fromkeys("\uf06f\uf070\uf071\uf072\uf0a8\uf0a1", "☐")
    | dict.fromkeys("\uf078\uf0fd\uf0fe", "☒")
    | dict.fromkeys("\uf0b7\uf0a7\uf0d8", "•")
    | {"\uf0fc": "✓", "\uf0b3": "≥", "\uf0a3": "≤", "\uf0b1": "±", "\uf0b4": "×", "\uf03c": "<", "\uf03e": ">"}
)
