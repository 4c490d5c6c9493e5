"""Drops the names that their own report overrules: by a benign diagnosis, a later denial or an addendum."""

from collections import Counter

from cantemist_uima.oncology.diagnosis import Authority
from cantemist_uima.oncology.histology import are_compatible
from cantemist_uima.records.linking.reading.names import Kind, Name
from cantemist_uima.records.linking.reading.places import Place


def without_overruled(names: list[Name], places: list[Place]) -> list[Name]:
    return _without_revised(_without_ruled_out(_without_answered(names)), places)


def _without_answered(names: list[Name]) -> list[Name]:
    """A benign diagnosis answers the clinician's question, and a comment on it names no further tumour."""
    found = {name.kind for name in names if name.finding.affirmed and not (name.is_aside or name.finding.historical)}
    if Kind.BENIGN in found and found.isdisjoint((Kind.CANCER, Kind.SPREAD)):
        return [name for name in names if not name.is_aside]
    return names


def _without_ruled_out(names: list[Name]) -> list[Name]:
    """An addendum may deny a type. So may any later result, if the type was named once and another takes its place."""
    typed = [name for name in names if name.is_typed_cancer and not name.finding.uncertain]
    affirmed = [name.histology for name in typed if name.finding.affirmed]
    added = {name.histology for name in typed if name.authority is Authority.ADDENDUM and name.finding.affirmed}
    counts, last = Counter(affirmed), {name.histology: name for name in typed}

    def is_ruled_out(name: Name) -> bool:
        denial = last.get(name.histology)
        if not denial or not denial.finding.negated or name.finding.historical or name.finding.is_correction:
            return False
        is_first_guess = counts[name.histology] == 1 and name.authority < Authority.FINAL
        is_replaced = is_first_guess and not are_compatible(affirmed[-1], name.histology)
        return (denial.authority is Authority.ADDENDUM and name.histology not in added) or is_replaced

    return [name for name in names if not is_ruled_out(name)]


def _without_revised(names: list[Name], places: list[Place]) -> list[Name]:
    """Where a report has one diagnosis, an addendum with another type replaces it, and takes over its sites."""
    typed = [name for name in names if name.is_typed and name.finding.affirmed]
    added = [name for name in typed if name.authority is Authority.ADDENDUM]
    final = [name for name in typed if name.authority is Authority.FINAL]
    # A focus in situ that an addendum adds does not replace an invasive tumour.
    if not _is_one_diagnosis(final) or all(name.code.behaviour == "2" != final[0].code.behaviour for name in added):
        return names
    revised = {name for name in names if _is_revised(name, added)}
    for place in places:
        place.name = added[0] if place.name in revised else place.name
    return [name for name in names if name not in revised]


def _is_one_diagnosis(final: list[Name]) -> bool:
    is_one_specimen = len({name.finding.specimen for name in final}) == 1
    return is_one_specimen and all(are_compatible(name.histology, final[0].histology) for name in final)


def _is_revised(name: Name, added: list[Name]) -> bool:
    if name.authority >= Authority.ADDENDUM or name.finding.historical:
        return False
    return not any(are_compatible(name.histology, other.histology) for other in added)
