"""Writes the generated tables of the manual. Run it after changing a parameter or a type."""

import ast
import inspect
import json
from itertools import pairwise
from pathlib import Path

from cantemist_uima import Params
from cantemist_uima.core.typesystem import MENTION, own_typesystem
from cantemist_uima.fields import schema_of
from cantemist_uima.pipeline.registry import BUILT_IN, annotator_class

DOCS = Path(__file__).parent.parent / "docs"
MARKER = "<!-- The rest is written by tests/reference.py. -->\n"


def field_docstrings(params_class):
    """The string that follows each field in the source of the class, or of a class that it extends."""
    found = {}
    for base in reversed(params_class.__mro__):
        if issubclass(base, Params):
            for field, following in pairwise(ast.parse(inspect.getsource(base)).body[0].body):
                if isinstance(field, ast.AnnAssign) and isinstance(following, ast.Expr):
                    found[field.target.id] = following.value.value
    return found


def annotators():
    for name in BUILT_IN:
        kind = annotator_class(name)
        yield from ("", f"## `{name}`", "", inspect.getdoc(kind))
        if fields := kind.params_class.model_fields:
            yield from ("", "| Parameter | Default | Meaning |", "|---|---|---|")
        for key, field in fields.items():
            default = "required" if field.is_required() else f"`{json.dumps(field.default)}`"
            meaning = " ".join(field_docstrings(kind.params_class)[key].split())
            yield f"| `{key}`{' †' * (key in kind.fixed_by_training)} | {default} | {meaning} |"


def types():
    for declared in sorted(own_typesystem().get_types(), key=lambda item: (item.name != MENTION, item.name)):
        if declared.name.startswith("cantemist."):
            yield from (
                "",
                f"## `{declared.name}`",
                "",
                declared.description,
                "",
                "| Feature | Type | Meaning |",
                "|---|---|---|",
            )
            yield from (f"| `{f.name}` | {f.rangeType.short_name} | {f.description} |" for f in declared.features)


def columns():
    yield from ("", "| Column | In Spanish | Meaning | Values |", "|---|---|---|---|")
    for field in schema_of().columns:
        values = "" if field.read_only else field.kind.expected.en
        yield f"| `{field.column}` | {field.heading.text('es')} | {field.meaning.en} | {values} |"


def pages():
    for name, lines in {"annotators.md": annotators(), "type-system.md": types()}.items():
        yield DOCS / name, (DOCS / name).read_text("utf-8").partition(MARKER)[0] + MARKER + "\n".join(lines) + "\n"


if __name__ == "__main__":
    for page, content in pages():
        page.write_text(content, "utf-8")
