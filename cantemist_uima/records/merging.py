"""A patient's records: one for each primary, with the best of what the documents say of it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from cantemist_uima.oncology.diagnosis import Authority, Diagnosis, choose_diagnosis
from cantemist_uima.oncology.groups import (
    is_haematological,
    is_ill_defined,
    is_paired,
    is_reportable,
    needs_side,
    site_group,
)
from cantemist_uima.oncology.histology import histology_at, is_untyped, refines
from cantemist_uima.oncology.prior import SitePrior
from cantemist_uima.oncology.staging import choose_categories, tnm_values
from cantemist_uima.oncology.topography import DISTANT_ORGANS
from cantemist_uima.oncology.tumour import MARKERS, VALUES, DocumentTumours, Reason, Record, Tumour
from cantemist_uima.records.primaries import Account, Primary, group_primaries

#: Two documents that each give a site with this confidence settle it, unless it is a common place of metastases.
_AGREED_SITE = 0.7
#: Bone, skin and soft tissue, where another subsite is another part of the body.
_WHOLE_BODY = ("C40", "C41", "C44", "C47", "C49")
#: Markers that seldom change, so that two results are worth a look.
_STABLE_MARKERS = ("er", "her2", "alk", "egfr", "kras", "nras", "braf")


def patient_tumours(patient: str, documents: Sequence[DocumentTumours], prior: SitePrior) -> list[Record]:
    """One record for each primary, or one empty record if there is none. The order of `documents` does not matter."""
    primaries = group_primaries(documents, prior)
    if not primaries:
        ordered = sorted(documents, key=lambda item: (item.date is None, item.date or "", item.document))
        return [Record(patient, documents=[item.document for item in ordered])]
    primaries.sort(key=lambda one: (one.first.suspected, one.accounts[0].order, not one.accounts[0].tumour.main))
    records = [_Merger(patient, primary, prior).record for primary in primaries]
    main = max(range(len(records)), key=lambda index: (records[index].reportable, _attention(primaries[index])))
    cases = [primary for primary, record in zip(primaries, records, strict=True) if record.reportable]
    for index, record in enumerate(records):
        record.number, record.main = index + 1, index == main
        if len(cases) > 1 and record.reportable and not (index == 0 and _stands_alone(cases[0], cases[1:])):
            record.review.append(Reason.SECOND_PRIMARY)
        record.review = [reason for reason in Reason if reason in record.review]
    return records


def _attention(primary: Primary) -> tuple[int, int]:
    return sum(one.tumour.main and not one.tumour.historical for one in primary.accounts), len(primary.accounts)


def _stands_alone(primary: Primary, others: list[Primary]) -> bool:
    """The patient's first tumour needs no look on account of a later one, if it has a report and a site of its own."""
    shared = {order for other in others for order in other.orders}
    has_report = any(one.tumour.by_pathology and one.order not in shared for one in primary.accounts)
    if primary.first.site.startswith(DISTANT_ORGANS) and any(
        other.first.histology == primary.first.histology for other in others
    ):
        return False
    return has_report and all(site_group(other.first.site) != site_group(primary.first.site) for other in others)


class _Merger:
    """Builds the record of one primary."""

    def __init__(self, patient: str, primary: Primary, prior: SitePrior) -> None:
        affirmed = [account for account in primary.accounts if not account.tumour.suspected]
        self._all, self._accounts = primary.accounts, affirmed or primary.accounts
        documents = list(dict.fromkeys(account.document for account in primary.accounts))
        self.record = Record(patient, documents=documents, review=list(primary.review))
        self._merge_site()
        self._merge_side()
        self._merge_morphology()
        self._merge_staging()
        self._merge_markers()
        self._keep_corrections()
        values = self.record.values
        self.record.reportable = bool(affirmed) and is_reportable(
            values["site"], values["histology"], values["behaviour"]
        )
        self.record.date = affirmed[0].date if affirmed else None
        self.record.evidence.sort(key=lambda item: VALUES.index(item.column))
        self.record.review = [*self.record.review, *self._doubts(prior)] if affirmed else [Reason.ONLY_SUSPECTED]

    def _take(self, column: str, account: Account | None, value: Any = None) -> None:
        if account:
            self.record.values[column] = value or account.tumour.values[column]
            self.record.evidence = [item for item in self.record.evidence if item.column != column]
            self.record.evidence += [item for item in account.tumour.evidence if item.column == column]

    def _best(self, column: str, rank: Callable[[Tumour], Any] = lambda tumour: 0) -> Account | None:
        """Of equals, the oldest."""
        stated = [account for account in self._accounts if column in account.tumour.values]
        return max(stated, key=lambda account: rank(account.tumour), default=None)

    def _merge_site(self) -> None:
        def firmness(tumour: Tumour) -> tuple[object, ...]:
            is_sure = Reason.DOUBTFUL_SITE not in tumour.review
            return not is_ill_defined(tumour.site), is_sure, tumour.by_pathology, not is_untyped(tumour.histology)

        firmest = max(self._accounts, key=lambda account: firmness(account.tumour))
        organ = firmest.tumour.site[:3]
        self._at_site = [account for account in self._all if account.tumour.site.startswith(organ)]
        exact = max(
            self._at_site,
            key=lambda one: (not one.tumour.site.endswith("9"), not one.tumour.suspected, one.tumour.by_pathology),
        )
        self._take("site", exact, exact.tumour.site)
        agreeing = [
            one for one in self._at_site if one.tumour.site_confidence >= _AGREED_SITE and not one.tumour.suspected
        ]
        is_agreed = len(agreeing) > 1 and not organ.startswith(DISTANT_ORGANS)
        if Reason.DOUBTFUL_SITE in firmest.tumour.review and not is_agreed:
            self.record.review.append(Reason.DOUBTFUL_SITE)

    def _merge_side(self) -> None:
        site, at_site = self.record.values["site"], self._at_site
        if site.startswith(_WHOLE_BODY):
            at_site = [account for account in at_site if account.tumour.site in (site, f"{site[:3]}.9")]
            self.record.review += [Reason.SECOND_PRIMARY] if len(at_site) < len(self._at_site) else []
        stated = [account for account in at_site if "laterality" in account.tumour.values]
        if not stated:
            return
        firm = [account for account in stated if not account.tumour.suspected] or stated
        proven = [account for account in firm if account.tumour.by_pathology]
        self._take("laterality", (proven or firm)[0])
        side = self.record.values["laterality"]
        other = next((one for one in proven if one.tumour.values["laterality"] != side), None)
        if other and is_paired(self.record.values["site"]):
            self.record.values["laterality"] = "bilateral"
            self.record.evidence += [item for item in other.tumour.evidence if item.column == "laterality"]
            self.record.review.append(Reason.SECOND_PRIMARY)
        elif any(account.tumour.values["laterality"] != side for account in firm):
            self.record.review.append(Reason.CONFLICT)

    def _merge_morphology(self) -> None:
        # However often notes repeat a wording, a pathologist's type of the primary overrules it.
        typed = [one for one in self._accounts if not is_untyped(one.tumour.histology)]
        at_site = [one for one in typed if not is_ill_defined(one.tumour.site)] or typed
        accounts = [one for one in at_site if one.tumour.by_pathology] or at_site or self._accounts
        is_in_situ = all(one.tumour.behaviour == "2" for one in accounts)
        later = [
            one for one in at_site if is_in_situ and one.order > accounts[-1].order and one.tumour.behaviour == "3"
        ]
        accounts = [one for one in later if _is_staged_as_invasive(one.tumour)] or accounts
        choice = choose_diagnosis([_statement(account.tumour) for account in accounts])
        source = accounts[choice.position]
        histology = source.tumour.histology
        self._take("histology", source, histology_at(self.record.values["site"], histology))
        self._take("behaviour", source, choice.behaviour)
        agreeing = [account.tumour for account in self._accounts if account.tumour.histology == histology]
        if all(Reason.DOUBTFUL_CODE in tumour.review for tumour in agreeing):
            self.record.review.append(Reason.DOUBTFUL_CODE)
        overall = choose_diagnosis([_statement(account.tumour) for account in self._accounts])
        may_invade = choice.behaviour == "2" and (later or self._best("distant_metastasis"))
        is_refined = refines(self._accounts[overall.position].tumour.histology, histology) and len(at_site) == len(
            typed
        )
        if (
            choice.is_contested
            or overall.is_contested
            or overall.behaviour != choice.behaviour
            or may_invade
            or is_refined
        ):
            self.record.review.append(Reason.CONFLICT)
        self._take("grade", self._best("grade", lambda tumour: (tumour.by_pathology, tumour.values["grade"])))

    def _merge_staging(self) -> None:
        categories = choose_categories((one.tumour.values.get("tnm", ""), one) for one in self._accounts)
        for axis, (category, account) in categories.items():
            # A person may have changed the category and not the whole classification.
            value = account.tumour.values.get(axis, category.value) if axis in account.tumour.set_by_person else None
            categories[axis] = replace(category, value=value or category.value), account
            self._take(axis, account, value or category.value)
        self.record.values |= tnm_values(categories)
        self._take("stage", self._best("stage"))
        if is_haematological(self.record.values["histology"]):
            return
        self._take("distant_metastasis", self._best("distant_metastasis"))
        organ = self.record.values["site"][:3]
        elsewhere = (one.tumour for one in self._accounts if one.tumour.by_pathology and one.tumour.site[:3] != organ)
        spread = next((tumour for tumour in elsewhere if tumour.site.startswith(DISTANT_ORGANS)), None)
        if spread and "distant_metastasis" not in self.record.values:
            self.record.values["distant_metastasis"] = True
            cited = (item for item in spread.evidence if item.column == "site")
            self.record.evidence += [item._replace(column="distant_metastasis") for item in cited]

    def _merge_markers(self) -> None:
        for marker in MARKERS:
            stated = [account for account in self._accounts if marker in account.tumour.values]
            definite = [account for account in stated if account.tumour.values[marker] != "equivocal"]
            self._take(marker, next(iter(definite or stated), None))
            if marker in _STABLE_MARKERS and len({account.tumour.values[marker] for account in definite}) > 1:
                self.record.review.append(Reason.CONFLICT)

    def _keep_corrections(self) -> None:
        """What a person set beats every rule, and their latest word their earlier ones."""
        corrected = {column: account for account in self._all for column in account.tumour.set_by_person}
        self.record.set_by_person = [column for column in VALUES if column in corrected]
        for column in self.record.set_by_person:
            if column in corrected[column].tumour.values:
                self._take(column, corrected[column])
            elif column not in ("site", "histology", "behaviour"):
                self.record.values.pop(column, None)
                self.record.evidence = [item for item in self.record.evidence if item.column != column]

    def _doubts(self, prior: SitePrior) -> Iterable[Reason]:
        values = self.record.values
        site, histology = values["site"], values["histology"]
        if is_ill_defined(site):
            yield Reason.UNKNOWN_PRIMARY
        elif not prior.is_plausible(histology, site):
            yield Reason.IMPLAUSIBLE
        if is_untyped(histology) and "histology" not in self.record.set_by_person:
            yield Reason.UNSPECIFIC_HISTOLOGY
        if len(self._accounts) == 1 and Reason.PASSING_MENTION in self._accounts[0].tumour.review:
            yield Reason.PASSING_MENTION
        if needs_side(site) and "laterality" not in values:
            yield Reason.NO_SIDE
        if any(Reason.SECOND_PRIMARY in account.tumour.review for account in self._accounts):
            yield Reason.SECOND_PRIMARY


def _statement(tumour: Tumour) -> Diagnosis:
    authority = Authority.PATHOLOGY if tumour.by_pathology else Authority.CLINICAL
    confidence = 0.3 if Reason.DOUBTFUL_CODE in tumour.review else 1.0
    return Diagnosis(tumour.histology, tumour.behaviour, authority, confidence, invasive=tumour.by_pathology)


def _is_staged_as_invasive(tumour: Tumour) -> bool:
    return tumour.values.get("t", "x")[0] in "1234" or tumour.values.get("stage", "0")[0] == "I"
