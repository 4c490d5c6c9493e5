"""A patient's records: one for each primary, with the best of what the documents say of it.

The functions are pure, and the order of the documents does not matter.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from cantemist_uima.fields import Case, Doubt, RecordOptions, Result, Schema, Summary, doubt, schema_of
from cantemist_uima.fields.base.accounts import account_result
from cantemist_uima.fields.base.reasons import in_order
from cantemist_uima.oncology.groups import can_spread, is_ill_defined, is_reportable, site_group
from cantemist_uima.oncology.identity import same_tumour
from cantemist_uima.oncology.topography import DISTANT_ORGANS
from cantemist_uima.oncology.tumour import Account, Evidence, Reason, Tumour
from cantemist_uima.records.grouping import Group, grouped, in_date_order
from cantemist_uima.records.linking.ranking.frequencies import site_prior
from cantemist_uima.records.patients import Filing, patients_of
from cantemist_uima.records.record import Record, Rival, Source

_DEFAULTS = RecordOptions()
#: A record has these even if a person has emptied them in a document.
_REQUIRED = ("site", "histology", "behaviour")


def patient_records(
    summaries: Iterable[Mapping[str, Any]],
    options: RecordOptions = _DEFAULTS,
    groups: Sequence[Collection[Source]] = (),
) -> list[Record]:
    """The records of the patients whose documents these are, in order of id.

    Args:
        summaries: The `document_summary` of each document.
        options: What the fields need to know, such as the edition of TNM.
        groups: Sources that a person has put together. Each group is one record, whatever the rules say.
    """
    return [
        record
        for patient in patients_of(summaries, Filing.of_summary)
        for record in own_records(patient.id, patient.documents, patient.doubts, options, groups)
    ]


def own_records(
    patient: str,
    summaries: Sequence[Mapping[str, Any]],
    reasons: Sequence[Reason] = (),
    options: RecordOptions = _DEFAULTS,
    groups: Sequence[Collection[Source]] = (),
) -> list[Record]:
    """Like `patient_records`, for documents that are known to be one patient's. `reasons` flag every record."""
    records = merge(patient, list(map(Summary.from_json, summaries)), schema_of(summaries), options, groups)
    for record in records if reasons else ():
        _flag(record, *reasons)
    return records


def _flag(record: Record, *reasons: Reason) -> None:
    record.document_doubts = in_order([*record.document_doubts, *map(doubt, reasons)])
    record.doubts = in_order([*record.doubts, *map(doubt, reasons)])


def merge(
    patient: str,
    documents: Sequence[Summary],
    schema: Schema,
    options: RecordOptions = _DEFAULTS,
    pinned: Sequence[Collection[Source]] = (),
) -> list[Record]:
    """One record for each primary of one patient, or one empty record if there is none."""
    documents = in_date_order(documents)
    groups = grouped(documents, schema, pinned)
    records = [_record(patient, group, documents, schema, options) for group in groups]
    cases = [group for group, record in zip(groups, records, strict=True) if record.reportable]
    main = max(range(len(records)), key=lambda at: (records[at].reportable, _attention(groups[at])), default=None)
    for at, record in enumerate(records):
        record.number, record.main = at + 1, at == main
        if len(cases) > 1 and record.reportable and not _is_distinct(groups[at], cases, at == 0, at == main):
            _flag(record, Reason.SECOND_PRIMARY)
    records = records or [_without_tumour(patient, documents, schema, options)]
    kept = {one.document: one.kept for one in documents}
    for heading in dict.fromkeys(heading for name in sorted(kept) for heading in kept[name]):
        for record in records:
            cells = dict.fromkeys(filter(None, (kept[name].get(heading) for name in record.documents)))
            record.kept[heading] = "; ".join(cells) or None
    return records


def _without_tumour(patient: str, documents: Sequence[Summary], schema: Schema, options: RecordOptions) -> Record:
    case = Case(schema, options, documents=documents)
    own = {field.column: value for field in schema if field.of_patient and (value := case[field.column]) is not None}
    return Record(patient, documents=[one.document for one in documents], patient_values=own)


def corrected(
    record: Record, values: Mapping[str, Any], options: RecordOptions = _DEFAULTS, schema: Schema | None = None
) -> Record:
    """The record with a person's values, of which None clears one. Derived values and checks are made again."""
    schema = schema or schema_of()
    given = schema.expanded(values)
    by_person = {*record.set_by_person, *given}
    doubts = [one for one in record.document_doubts if not (one.columns and one.columns[0] in given)]
    settled = {column: Result(value) for column, value in given.items()}
    for column in (field.column for field in schema if not field.is_derived or field.column in by_person):
        cited = [item for item in record.evidence if item.column == column]
        about = [one for one in doubts if column in one.columns]
        settled.setdefault(column, Result(record.values.get(column), cited, about))
    result = _completed(record, Case(schema, options, settled=settled, set_by_person=by_person), doubts)
    result.rivals = record.rivals | result.rivals
    result.reportable = given.get("reportable", record.reportable if "reportable" in by_person else result.reportable)
    return result


def _record(patient: str, group: Group, documents: Sequence[Summary], schema: Schema, options: RecordOptions) -> Record:
    corrections = _corrections(group.accounts, schema)
    case = Case(schema, options, group.accounts, group.observations, documents, corrections, corrections)
    is_affirmed = not case.accounts[0].tumour.suspected
    record = Record(
        patient,
        date=case.accounts[0].date if is_affirmed else None,
        documents=list(dict.fromkeys(document for document, _ in group.sources)),
        sources=group.sources,
    )
    doubts = [*group.doubts, *_doubts_of_accounts(case)] if is_affirmed else [doubt(Reason.ONLY_SUSPECTED)]
    doubts += [one for field in schema if not field.derive for one in case.result(field.column).doubts]
    doubts += [doubt(reason) for one in documents if one.document in record.documents for reason in one.review]
    return _completed(record, case, doubts)


def _completed(record: Record, case: Case, document_doubts: Iterable[Doubt]) -> Record:
    """The record with every field's result, and the checks of those."""
    results = {field.column: case.result(field.column) for field in case.schema if field.column != "reportable"}
    values = {column: result.value for column, result in results.items() if result.value is not None}
    tumour, document_doubts = Tumour(values), in_order(document_doubts)
    suspicion = [one for one in document_doubts if one.reason == Reason.ONLY_SUSPECTED]
    of_derived = [one for field in case.schema if field.derive for one in results[field.column].doubts]
    by_person = case.set_by_person | {
        column for column, result in results.items() if result.sources for one in result.observations if one.by_person
    }
    evidence = [item for column in values for item in results[column].evidence(column)]
    doubts = [_with_derived(one, evidence, case.schema) for one in (*document_doubts, *of_derived)]
    doubts += _checked(case)
    return replace(
        record,
        reportable=bool(values) and not suspicion and is_reportable(tumour.site, tumour.histology, tumour.behaviour),
        values=values,
        evidence=evidence,
        doubts=suspicion or ([] if all(one.minor for one in doubts) else in_order(doubts)),
        document_doubts=document_doubts,
        rivals={
            column: [Rival(rival.value, rival.evidence(column)) for rival in result.rivals]
            for column, result in results.items()
            if result.rivals
        },
        set_by_person=[field.column for field in case.schema if field.column in by_person],
    )


def _with_derived(about: Doubt, evidence: Sequence[Evidence], schema: Schema) -> Doubt:
    """A value that is derived from the words of a doubted one is in doubt too."""
    doubted = {item[1:4] for item in evidence if item.column in about.columns and item.document}
    derived = [item.column for item in evidence if item[1:4] in doubted and schema[item.column].is_derived]
    return about._replace(columns=tuple(dict.fromkeys((*about.columns, *filter(schema.shows, derived)))))


def _checked(case: Case) -> Iterator[Doubt]:
    for check in case.schema.checks:
        yield from check(case)
    site, histology = case["site"], case["histology"]
    if site and histology and not is_ill_defined(site) and not site_prior().is_plausible(histology, site):
        yield doubt(Reason.IMPLAUSIBLE)


def _corrections(accounts: Sequence[Account], schema: Schema) -> dict[str, Result]:
    """What a person set beats every rule, and their latest word their earlier ones."""
    corrections = {}
    for account in accounts:
        given = {column: account.tumour.values.get(column) for column in account.tumour.set_by_person}
        for column, value in schema.expanded(given).items():
            if value is not None or column not in _REQUIRED:
                corrections[column] = account_result(account, column)._replace(value=value)
    return corrections


def _doubts_of_accounts(case: Case) -> Iterator[Doubt]:
    accounts = case.accounts
    # Nobody treats a tumour that is named by a slip.
    if len(accounts) == 1 and Reason.PASSING_MENTION in accounts[0].tumour.review and not case["treatments"]:
        yield doubt(Reason.PASSING_MENTION)
    for reason in (Reason.SECOND_PRIMARY, Reason.UNUSED_CORRECTION):
        if any(reason in account.tumour.review for account in accounts):
            yield doubt(reason)


def _attention(group: Group) -> tuple[int, int]:
    """How many documents are chiefly about the tumour, and how many name it."""
    return sum(one.tumour.main and not one.tumour.historical for one in group.accounts), len(group.accounts)


def _is_distinct(group: Group, cases: list[Group], is_first: bool, is_main: bool) -> bool:
    """Whether it needs no look on account of the patient's other tumours, whose own records are flagged."""
    others = [other for other in cases if other is not group]
    return (is_first and _stands_alone(group, others)) or (is_main and all(_is_unrelated(group, one) for one in others))


def _is_unrelated(group: Group, other: Group) -> bool:
    """The other is a past tumour, or one that cannot spread, in another organ, and this is not its metastasis."""
    likeness, first = same_tumour(group.first, other.first), other.first
    is_past = all(one.tumour.historical for one in other.accounts) and not group.first.historical
    site = group.first.site
    may_be_its_spread = is_ill_defined(site) or site.startswith(DISTANT_ORGANS)
    is_aside = not can_spread(first.histology, first.behaviour) or (is_past and not may_be_its_spread)
    return is_aside and not (likeness.same_site or likeness.neighbours or likeness.systemic)


def _stands_alone(group: Group, others: list[Group]) -> bool:
    """The patient's first tumour needs no look on account of a later one, if it has a report and a site of its own."""
    first, shared = group.first, {account.order for other in others for account in other.accounts}
    if first.site.startswith(DISTANT_ORGANS) and any(other.first.histology == first.histology for other in others):
        return False
    has_report = any(one.tumour.by_pathology and one.order not in shared for one in group.accounts)
    return has_report and all(site_group(other.first.site) != site_group(first.site) for other in others)
