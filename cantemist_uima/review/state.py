"""What all requests share while the application runs."""

from dataclasses import dataclass, field
from pathlib import Path

from cantemist_uima.cases.importing import Imported
from cantemist_uima.fields import Label
from cantemist_uima.formats.options import StandardOptions
from cantemist_uima.review.uploads import Uploads


@dataclass(frozen=True)
class AppState:
    #: Of the registry file.
    path: Path
    #: The name in the history, until a person gives their own.
    who: str
    #: Unset, each browser gets the one that it asks for.
    language: str | None
    uploads: Uploads
    #: For the exports in a standard's format.
    standards: StandardOptions = field(default_factory=StandardOptions)
    #: The last import of each person, for the page that follows it.
    imports: dict[str, Imported] = field(default_factory=dict)
    #: The wording of each reason to review that a filter has listed, by its key.
    reasons: dict[str, Label] = field(default_factory=dict)
