"""Writes the generated parts of the manual. Run it after changing a field or adding an annotator."""

from pathlib import Path

from cantemist_uima.fields import Choice, ListOf, schema_of
from cantemist_uima.pipeline.built_in import BUILT_IN

DOCS = Path(__file__).parent.parent / "docs"
MARKER = "<!-- The rest is written by tests/reference.py. -->\n"


def listed(names):
    return ", ".join(f"`{name}`" for name in names)


def meaning(field):
    """With the allowed values, unless the sentence names them all."""
    kind, sentence = field.kind.item if isinstance(field.kind, ListOf) else field.kind, field.meaning.en
    if isinstance(kind, Choice) and not all(value in sentence.lower() for value in kind.values):
        return f"{sentence} {'One of' if kind is field.kind else 'A list of'} {listed(kind.values)}."
    return sentence


def columns():
    yield from ("", "| Column | Name | In Spanish | Meaning |", "|---|---|---|---|")
    for field in schema_of().columns:
        yield f"| `{field.column}` | {field.heading.en} | {field.heading.text('es')} | {meaning(field)} |"


def standards():
    schema = schema_of()
    canreg5, omop, mcode = ([field.column for field in schema.not_held(name)] for name in ("canreg5", "omop", "mcode"))
    nowhere = [column for column in canreg5 if column in omop and column in mcode]
    variables = [
        f"`{field.column}` as {place.place}"
        for field in schema.columns
        for place in field.standards
        if place.standard == "canreg5" and place.place
    ]
    yield f"\n- No standard holds {listed(nowhere)}."
    yield f"- CanReg5 holds only {', '.join(variables)}."
    for name, lacking in {"OMOP": omop, "mCODE": mcode}.items():
        yield f"- {name} holds all the rest but {listed(column for column in lacking if column not in nowhere)}."


def annotators():
    yield f"\n{listed(BUILT_IN)}."


def pages():
    for name, lines in {"columns.md": columns(), "standards.md": standards(), "pipelines.md": annotators()}.items():
        yield DOCS / name, (DOCS / name).read_text("utf-8").partition(MARKER)[0] + MARKER + "\n".join(lines) + "\n"


if __name__ == "__main__":
    for page, content in pages():
        page.write_text(content, "utf-8")
