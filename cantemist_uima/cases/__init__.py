"""The registry file: documents, the machine's records and people's decisions, in one SQLite file."""

from cantemist_uima.cases.editor import Editor
from cantemist_uima.cases.errors import Conflict, FileFault, ImportRefused, NotFound, Refusal, WrongValue
from cantemist_uima.cases.filters import Condition, Filter
from cantemist_uima.cases.model import Case, Change, Decision, Kind, Note, Page, Patient, Status, StoredDocument
from cantemist_uima.cases.registry import Registry

__all__ = [
    "Case",
    "Change",
    "Condition",
    "Conflict",
    "Decision",
    "Editor",
    "FileFault",
    "Filter",
    "ImportRefused",
    "Kind",
    "NotFound",
    "Note",
    "Page",
    "Patient",
    "Refusal",
    "Registry",
    "Status",
    "StoredDocument",
    "WrongValue",
]
