"""The replies of /annotate: one text or a batch, as rows or as XMI."""

import json
from dataclasses import dataclass
from typing import Any, Literal

from cassis import Cas
from pydantic import BaseModel, StrictFloat, StrictInt, TypeAdapter

from cantemist_uima.core.cas import new_cas
from cantemist_uima.core.errors import CantemistError, DocumentError
from cantemist_uima.core.facts import set_facts
from cantemist_uima.execution.worker import describe
from cantemist_uima.formats.inputs.cells import cell_id
from cantemist_uima.formats.inputs.facts.conventions import Conventions, Survey
from cantemist_uima.formats.inputs.facts.values import ROLES, stated_facts
from cantemist_uima.formats.tables.rows import Row, mention_rows
from cantemist_uima.formats.uima.xmi_writer import write_xmi
from cantemist_uima.pipeline.runtime import BATCH_SIZE
from cantemist_uima.pipeline.tables import diagnosis_row, tumour_rows
from cantemist_uima.records.conclusions import document_summary
from cantemist_uima.server.pipelines import Pipelines

Per = Literal["mention", "document", "tumour"]
Language = Literal["en", "es"]
_Id = str | StrictInt | StrictFloat | None


class Note(BaseModel):
    text: str
    id: _Id = None
    patient: _Id = None
    date: str | StrictInt | None = None
    sex: str | StrictInt | None = None
    birth_date: str | StrictInt | None = None

    def cells(self) -> dict[str, object]:
        return {role: cell for role in ROLES if (cell := getattr(self, role)) is not None}


class _Choices(BaseModel):
    per: Per | None = None
    language: Language | None = None


class AnnotateRequest(Note, _Choices):
    pass


class BatchRequest(_Choices):
    documents: list[Note]


@dataclass(frozen=True)
class Asked:
    """What the address and the headers say."""

    is_json: bool
    wants_xmi: bool
    per: Per
    language: Language


def _parsed(body: bytes, is_json: bool) -> AnnotateRequest | BatchRequest:
    if not is_json:
        try:
            return AnnotateRequest(text=body.decode())
        except UnicodeError:
            raise DocumentError("the body is not valid UTF-8.") from None
    content = TypeAdapter(Any).validate_json(body.removeprefix(b"\xef\xbb\xbf"))
    if isinstance(content, list):
        content = {"documents": content}
    is_batch = isinstance(content, dict) and "documents" in content and "text" not in content
    return (BatchRequest if is_batch else AnnotateRequest).model_validate(content)


def annotate(pipelines: Pipelines, body: bytes, asked: Asked) -> str:
    request = _parsed(body, asked.is_json)
    per, language = request.per or asked.per, request.language or asked.language
    if per == "tumour" and not pipelines.links_tumours:
        raise CantemistError("rows for tumours need a step that links tumours. Serve the pipeline registry.")
    reply = _Reply(pipelines, per)
    if isinstance(request, BatchRequest):
        if asked.wants_xmi:
            raise CantemistError("XMI holds one document, so it cannot answer a batch.")
        reply.add_batch(request.documents)
        return json.dumps(reply.content(language) | {"failures": reply.failures}, ensure_ascii=False)
    name = cell_id(request.id) or "text"
    with pipelines.time_limit.on(len(request.text)):
        cas = pipelines.base(reply.prepared(name, request))
    if asked.wants_xmi:
        return write_xmi(cas, "request")
    reply.add(name, cas)
    return json.dumps(reply.content(language), ensure_ascii=False)


class _Reply:
    def __init__(self, pipelines: Pipelines, per: Per) -> None:
        self._pipeline, self._time_limit, self._per = pipelines.base, pipelines.time_limit, per
        self._rows: list[Row] = []
        self._conventions: Conventions | None = None
        self._warnings: dict[str, str] = {}
        self.failures: list[Row] = []

    def prepared(self, name: str, note: Note) -> Cas:
        cas = new_cas(note.text, name)
        facts, warnings = stated_facts(note.cells(), self._conventions)
        set_facts(cas, facts)
        if warnings:
            self._warnings[name] = " ".join(warnings)
        return cas

    def add(self, name: str, cas: Cas) -> None:
        if self._per == "mention":
            self._rows += mention_rows(cas, name)
        else:
            self._rows.append((diagnosis_row if self._per == "document" else document_summary)(cas, name))

    def add_batch(self, notes: list[Note]) -> None:
        """A bad document fails alone. One without an id is named by its place, from 1."""
        named: dict[str, Note] = {}
        self._conventions = Survey(note.cells() for note in notes).conventions()
        for number, note in enumerate(notes, 1):
            name = str(number if note.id is None else note.id)
            try:
                if (name := cell_id(note.id) or str(number)) in named:
                    raise DocumentError("an earlier document has this id.")
                named[name] = note
            except DocumentError as error:
                self.failures.append({"document": name, "cause": str(error)})
        items = list(named.items())
        for start in range(0, len(items), BATCH_SIZE):
            self._add_together(items[start : start + BATCH_SIZE])

    def _add_together(self, notes: list[tuple[str, Note]]) -> None:
        before = len(self._rows)
        try:
            with self._time_limit.on(sum(len(note.text) for _, note in notes)):
                annotated = self._pipeline.pipe([self.prepared(name, note) for name, note in notes])
                for (name, _), cas in zip(notes, annotated, strict=True):
                    self.add(name, cas)
        except Exception as error:
            del self._rows[before:]
            if len(notes) == 1:
                self.failures.append({"document": notes[0][0], "cause": describe(error)})
            else:
                for note in notes:
                    self._add_together([note])

    def content(self, language: Language) -> dict[str, Any]:
        rows = tumour_rows(self._rows, language) if self._per == "tumour" else self._rows
        warnings = [{"document": name, "cause": cause} for name, cause in self._warnings.items()]
        return {f"{self._per}s": rows} | ({"warnings": warnings} if warnings else {})
