"""What a user can say about how to read and write."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Layer:
    """Where another tool keeps its mentions."""

    name: str | None = None
    label_feature: str | None = None
    code_feature: str | None = None


@dataclass(frozen=True)
class ReadOptions:
    encoding: str = "utf-8"
    #: The contents of the files given with --typesystem.
    typesystems: tuple[bytes, ...] = ()
    drop_undeclared: bool = False
    view: str | None = None
    layer: Layer = field(default_factory=Layer)
    #: Whose annotations to take from an INCEpTION project, if not the curated ones.
    user: str | None = None
    text_column: str | None = None
    id_column: str | None = None
    patient_column: str | None = None
    date_column: str | None = None
    keep_columns: tuple[str, ...] = ()
    #: The sheet of a workbook, by name or by number from 1.
    sheet: str | None = None
    #: Rows that share an id are parts of one note.
    join_rows: bool = False
    #: "rtf" or "html", if the texts are written in one of these.
    markup: str | None = None
    #: The input's annotations are final: a person has reviewed them.
    reviewed: bool = False


@dataclass(frozen=True)
class WriteOptions:
    format: str = "xmi"
    conll_scores: bool = False
    per_document: bool = False
    plain_csv: bool = False
    per_tumour: bool = False
    #: Of labels, headings and review reasons: "en" or "es".
    language: str = "en"
    tnm_edition: int = 8
