"""A language: a folder of word lists, and all that is built from them."""

from collections.abc import Callable
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, cast

from cassis import Cas

from cantemist_uima.core.cas import DEFAULT_LANGUAGE, language_code
from cantemist_uima.core.errors import CantemistError, suggest
from cantemist_uima.core.files import read_text
from cantemist_uima.core.memo import per_word
from cantemist_uima.core.text import folded
from cantemist_uima.lang.lists import WordLists, read_files
from cantemist_uima.lang.stemmer import Stemmer

T = TypeVar("T")
P = ParamSpec("P")
_REMEMBERED_RESULTS = 4096
#: The caches of `from_all_languages`.
_shared: list[Any] = []


class Language:
    """Nothing is read until it is asked for. The folder's name is the language's code."""

    def __init__(self, folder: Path) -> None:
        self.code, self.folder = folder.name, folder
        self._lists: dict[str, WordLists] = {}
        self._phrases: dict[str, dict[str, Any]] = {}
        self._built: dict[Callable[[Language], Any], Any] = {}
        self._stemmers: dict[str, Callable[[str], str]] = {}

    def __repr__(self) -> str:
        return f"Language({self.code!r})"

    def lists(self, name: str) -> WordLists:
        """The groups of NAME.txt, or of all the files in the folder NAME. There are none if neither exists."""
        if name not in self._lists:
            file = self.folder / f"{name}.txt"
            self._lists[name] = read_files([file] if file.exists() else sorted((self.folder / name).glob("*.txt")))
        return self._lists[name]

    def phrases(self, name: str) -> dict[str, Any]:
        """The content of NAME.toml: words that people read."""
        if name not in self._phrases:
            import tomllib

            self._phrases[name] = tomllib.loads(read_text(self.folder / f"{name}.toml"))
        return self._phrases[name]

    def get(self, build: Callable[["Language"], T]) -> T:
        """`build(language)`, called on first use and kept. `build` is a class or a function at module level."""
        if build not in self._built:
            self._built[build] = build(self)
        built: T = self._built[build]
        return built

    def stem(self, word: str) -> str:
        """One key for all genders and numbers of a word."""
        return self.stemmer("word")(folded(word))

    def stemmer(self, name: str) -> Callable[[str], str]:
        """The stemmer for folded words that follows one group of stems.txt."""
        if name not in self._stemmers:
            self._stemmers[name] = per_word(Stemmer(self.lists("stems")[name]))
        return self._stemmers[name]

    @cached_property
    def modifiers_first(self) -> bool:
        """Whether adjectives stand before their noun, as in "left lower lobe" and "ductal carcinoma"."""
        return "before" in self.lists("language")["word order"].words("modifiers")

    @cached_property
    def reads_documents(self) -> bool:
        """False for a folder that only has the words of tables and labels."""
        return bool(self.lists("language"))


@cache
def _languages() -> dict[str, Language]:
    folders = [path for path in Path(__file__).parent.glob("??") if path.is_dir()]
    folders.sort(key=lambda folder: (folder.name != DEFAULT_LANGUAGE, folder.name))
    return {folder.name: Language(folder) for folder in folders}


def add_language(folder: Path) -> Language:
    """Let this process read documents whose language code is the folder's name."""
    language = _languages()[folder.name] = Language(folder)
    for results in _shared:
        results.cache_clear()
    return language


def from_all_languages(build: Callable[P, T]) -> Callable[P, T]:
    """Keeps the results of a function that reads every language's words, until a language is added."""
    _shared.append(results := lru_cache(_REMEMBERED_RESULTS)(build))
    return cast(Callable[P, T], results)


def all_languages() -> list[Language]:
    """The default language comes first."""
    return list(_languages().values())


def get_language(code: str = DEFAULT_LANGUAGE) -> Language:
    if code not in _languages():
        raise CantemistError(f"There is no language '{code}'. {suggest(code, _languages())}")
    return _languages()[code]


def language_of(cas: Cas) -> Language:
    """The language in which a document is read: its own if that is supported, and otherwise the default."""
    language = _languages().get(language_code(cas))
    return language if language and language.reads_documents else get_language()


def has_models(cas: Cas) -> bool:
    """Whether trained steps can read the document. They learn from text that is read in the default language."""
    return language_of(cas) is get_language()
