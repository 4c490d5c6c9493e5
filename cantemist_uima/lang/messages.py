"""Errors and warnings in a person's language. The source writes them in English; messages.toml has the rest."""

import re

from cantemist_uima.lang.language import Language, all_languages


class Messages:
    def __init__(self, language: Language) -> None:
        has_own = (language.folder / "messages.toml").exists()
        self.wordings: dict[str, str] = language.phrases("messages") if has_own else {}
        self._english = sorted(self.wordings, key=len, reverse=True)
        patterns = ("(.{1,80}?)".join(map(re.escape, one.split("{}"))) for one in self._english)
        self._any = re.compile("|".join(f"(?P<m{at}>{pattern})" for at, pattern in enumerate(patterns)) or "(?!)")

    def translated(self, message: str) -> str:
        return self._any.sub(self._wording, message)

    def _wording(self, match: re.Match[str]) -> str:
        parts = [part for part in match.groups() if part is not None][1:]
        return self.wordings[self._english[int(str(match.lastgroup)[1:])]].format(*map(self.translated, parts))


def translated(message: str, language: str) -> str:
    """A sentence that the language lacks stays in English."""
    return next((one.get(Messages).translated(message) for one in all_languages() if one.code == language), message)
