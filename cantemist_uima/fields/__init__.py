"""The columns of a tumour's record. Each module here declares some in `FIELDS`; `base` is what they are made of."""

from cantemist_uima.fields.base.case import Case, RecordOptions
from cantemist_uima.fields.base.field import Field, Layer
from cantemist_uima.fields.base.kinds import Choice, Code, Data, Date, Flag, InvalidValue, Kind, ListOf, Number, Text
from cantemist_uima.fields.base.label import Label
from cantemist_uima.fields.base.places import CanReg5, Concept, Mcode, Omop
from cantemist_uima.fields.base.reasons import Doubt, conflict, doubt
from cantemist_uima.fields.base.result import Result
from cantemist_uima.fields.base.schema import Schema, schema_in, schema_of
from cantemist_uima.fields.base.summary import Observation, Summary

__all__ = [
    "CanReg5",
    "Case",
    "Choice",
    "Code",
    "Concept",
    "Data",
    "Date",
    "Doubt",
    "Field",
    "Flag",
    "InvalidValue",
    "Kind",
    "Label",
    "Layer",
    "ListOf",
    "Mcode",
    "Number",
    "Observation",
    "Omop",
    "RecordOptions",
    "Result",
    "Schema",
    "Summary",
    "Text",
    "conflict",
    "doubt",
    "schema_in",
    "schema_of",
]
