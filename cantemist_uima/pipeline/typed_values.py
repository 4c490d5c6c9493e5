"""Codes and values as people type them, put in the forms that tables and tumour records read."""

from cantemist_uima.core.cas import Annotation
from cantemist_uima.core.labels import MARKER
from cantemist_uima.core.mentions import FAMILY_MEMBER, OTHER, PATIENT, values_set_by_person
from cantemist_uima.fields import Choice, InvalidValue, Label, Schema

_SUBJECT = Choice(
    {
        PATIENT: Label("patient", "paciente"),
        FAMILY_MEMBER: Label("relative", "familiar"),
        OTHER: Label("someone else", "otra persona"),
    }
)


def standardise(mention: Annotation, schema: Schema) -> list[str]:
    """Rewrite what a person typed in the layers that fields declare. Returns, in words, what cannot be read."""
    layer, faults = schema.layers.get(mention.label), list[str]()
    kinds = {"code": layer.code if layer else None, "value": layer.value if layer else None, "subject": _SUBJECT}
    if mention.label == MARKER and layer and layer.code:
        # A marker that the record lacks may have any result.
        names = layer.code.read(mention.code or "").split()
        kinds["value"] = kinds["value"] if set(names) <= layer.code.values.keys() else None
    for name in values_set_by_person(mention):
        if kind := kinds.get(name):
            try:
                value = kind.parse(getattr(mention, name))
            except InvalidValue:
                value = None
            if value is None:
                faults.append(f"its {name} is not {kind.expected.en}")
            else:
                setattr(mention, name, kind.text(value))
    return faults
