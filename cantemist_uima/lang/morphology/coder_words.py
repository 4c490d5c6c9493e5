"""The words and patterns in the coder's features."""

import re

from cantemist_uima.lang.language import Language


class CoderWords:
    def __init__(self, language: Language) -> None:
        lists = language.lists("morphology/coder")
        words = lists["words"].settings
        self.fillers, self.table_fillers, self.negators, self.carcinoma_abbreviations = (
            frozenset(words.get(name, "").split())
            for name in ("fillers", "table fillers", "negators", "carcinoma abbreviations")
        )
        self._patterns = lists["patterns"].settings | lists["doubt"].settings
        self.stem = language.stemmer("coder")
        self.nouns = [re.compile(self.pattern(name)) for name in ("specific noun", "broad noun")]
        self.telling_ending = re.compile(self.pattern("telling ending"))
        self.noun_ending = re.compile(self.pattern("noun ending"))

    def pattern(self, name: str) -> str:
        return self._patterns.get(name, "(?!)")
