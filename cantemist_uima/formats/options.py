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
    #: None reads each file in the encoding that it has.
    encoding: str | None = None
    #: The contents of the files given with --typesystem.
    typesystems: tuple[bytes, ...] = ()
    drop_undeclared: bool = False
    view: str | None = None
    layer: Layer = field(default_factory=Layer)
    #: Whose annotations to take from an INCEpTION project, if not the curated ones.
    user: str | None = None
    #: Several are joined in this order.
    text_columns: tuple[str, ...] = ()
    id_column: str | None = None
    patient_column: str | None = None
    date_column: str | None = None
    sex_column: str | None = None
    birth_date_column: str | None = None
    #: "dmy" or "mdy". None judges it by each file's dates.
    date_order: str | None = None
    #: Where a file's patient is named: "header", "folder", "name" or "none".
    patient_from: str = "header"
    #: Such as "{patient}_{date}_*".
    name_pattern: str | None = None
    #: The path of a table that gives each file its patient and date.
    index: str | None = None
    keep_columns: tuple[str, ...] = ()
    #: The sheet of a workbook, by name or by number from 1.
    sheet: str | None = None
    #: Rows that share an id are parts of one note.
    join_rows: bool = False
    #: "html" if text files are written in it, or "none" to keep all markup as text.
    markup: str | None = None
    #: The input's annotations are final: a person has reviewed them.
    reviewed: bool = False
    #: The language of all the texts. Unset, each document's is identified.
    text_language: str | None = None


@dataclass(frozen=True)
class StandardOptions:
    """No document's result depends on these, so a resumed run may change them."""

    #: A column, or its name in CanReg5's demo database, and its name in the user's.
    canreg5_names: tuple[tuple[str, str], ...] = ()
    canreg5_encoding: str = "windows-1252"
    #: The path of an Athena download.
    omop_vocabulary: str | None = None
    #: Stands for an unknown year of birth or date. Without it, OMOP's rows that need one are left out.
    omop_placeholder_year: int | None = None
    #: The issuer of the patients' ids. The resources' ids depend on it, so that two hospitals' never meet.
    mcode_system: str = "urn:cantemist-uima:patient"
    mcode_transaction: bool = False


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
    standards: StandardOptions = field(default_factory=StandardOptions)
