"""What each of a patient's records is made from: by the rules for primaries, or as a person has grouped it."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace

from cantemist_uima.core.labels import STAGE, TNM
from cantemist_uima.fields import Doubt, Observation, Schema, Summary, doubt
from cantemist_uima.fields.base.summary import UNNAMED
from cantemist_uima.oncology.tumour import Account, Tumour
from cantemist_uima.records.attaching import Candidate, owner_of
from cantemist_uima.records.linking.ranking.frequencies import site_prior
from cantemist_uima.records.primaries import group_primaries
from cantemist_uima.records.record import Source


@dataclass(eq=False)
class Group:
    #: The best-supported document's tumour.
    first: Tumour
    #: These three are oldest first.
    sources: list[Source] = field(default_factory=list)
    accounts: list[Account] = field(default_factory=list)
    observations: list[Observation] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)


def in_date_order(documents: Iterable[Summary]) -> list[Summary]:
    """Copies in which each finding and each piece of evidence names its document. Undated ones come last."""

    def named(order: int, summary: Summary) -> Summary:
        name = summary.document
        tumours = [replace(one, evidence=[e._replace(document=name) for e in one.evidence]) for one in summary.tumours]
        found = [one.in_document(name, summary.date, order) for one in summary.observations]
        return replace(summary, tumours=tumours, observations=found)

    ordered = sorted(documents, key=lambda one: (one.date is None, one.date or "", one.document))
    return [named(order, summary) for order, summary in enumerate(ordered)]


def grouped(documents: Sequence[Summary], schema: Schema, pinned: Sequence[Collection[Source]] = ()) -> list[Group]:
    """In order of first mention, with the suspicions last. `documents` are `in_date_order`."""
    accounts = {
        (one.document, number): Account(order, one.document, one.date, tumour)
        for order, one in enumerate(documents)
        for number, tumour in enumerate(one.tumours, 1)
    }
    groups = _as_pinned(_by_rules(documents, accounts), pinned, accounts, documents)
    orders = {one.document: order for order, one in enumerate(documents)}

    def place(source: Source) -> tuple[int, int]:
        return orders[source[0]], source[1]

    for group in groups:
        group.accounts = [accounts[source] for source in sorted(group.sources, key=place) if source in accounts]
    _attach(groups, documents, schema)
    for group in groups:
        group.sources = sorted({*group.sources}, key=place)
    return sorted(groups, key=lambda one: (one.first.suspected, one.accounts[0].order, not one.accounts[0].tumour.main))


def _attach(groups: list[Group], documents: Sequence[Summary], schema: Schema) -> None:
    """Gives each group the findings of its own tumours, and those that fit it best of the others."""
    home = {source: group for group in groups for source in group.sources}
    candidates = {group: Candidate(group.accounts, documents) for group in groups}
    group_of = {candidate: group for group, candidate in candidates.items()}
    for document in documents if groups else ():
        named = {home.get((document.document, number)) for number in range(len(document.tumours) + 1)}
        for finding in document.observations:
            group = home.get((document.document, finding.tumour or UNNAMED)) if finding.tumour is not None else None
            if finding.tumour and not group:
                if not _outlasts_its_tumour(finding, document.tumours[finding.tumour - 1]):
                    continue
                finding = finding._replace(organ=finding.organ or document.tumours[finding.tumour - 1].site)
            if finding.tumour is not None and (not group or (finding.is_guess and len(groups) > 1)):
                owner, is_ambiguous = owner_of(finding, list(group_of), schema, candidates[group] if group else None)
                group, finding = group_of[owner] if owner else None, finding._replace(is_ambiguous=is_ambiguous)
            if group:
                group.observations.append(finding)
                if group not in named:
                    named.add(group)
                    group.sources.append((document.document, UNNAMED))


def _outlasts_its_tumour(finding: Observation, tumour: Tumour) -> bool:
    """A resection may find only a benign lesion and still stage the cancer. A cleared suspicion takes all with it."""
    return not tumour.suspected and (finding.label in (TNM, STAGE) or finding.is_guess)


def _by_rules(documents: Sequence[Summary], accounts: dict[Source, Account]) -> list[Group]:
    sources = {id(account.tumour): source for source, account in accounts.items()}
    return [
        Group(one.first, [sources[id(account.tumour)] for account in one.accounts], doubts=list(map(doubt, one.review)))
        for one in group_primaries(accounts.values(), documents, site_prior())
    ]


def _as_pinned(
    groups: list[Group],
    pinned: Sequence[Collection[Source]],
    accounts: dict[Source, Account],
    documents: Sequence[Summary],
) -> list[Group]:
    """A source that nobody has pinned goes where most of the pinned ones of its own group went."""
    home: dict[Source, Group] = {}
    known = accounts.keys() | {(one.document, UNNAMED) for one in documents}
    for sources in pinned:
        own = sorted({(name, number) for name, number in sources} & known - home.keys())
        if tumours := [accounts[source].tumour for source in own if source in accounts]:
            home |= dict.fromkeys(own, Group(min(tumours, key=lambda one: (one.suspected, not one.by_pathology)), own))
    free = []
    for group in groups:
        if votes := Counter(home[source] for source in group.sources if source in home):
            votes.most_common(1)[0][0].sources += [source for source in group.sources if source not in home]
        else:
            free.append(group)
    return [*dict.fromkeys(home.values()), *free]
