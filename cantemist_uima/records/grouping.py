"""What each of a patient's records is made from: by the rules for primaries, or as a person has grouped it."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace

from cantemist_uima.fields import Doubt, Observation, Schema, Summary, doubt
from cantemist_uima.oncology.tumour import Account, DocumentTumours, Tumour
from cantemist_uima.records.linking.frequencies import site_prior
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
        found = [one._replace(document=name, date=summary.date, order=order) for one in summary.observations]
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
    groups = _as_pinned(_by_rules(documents, accounts), pinned, accounts)
    orders = {one.document: order for order, one in enumerate(documents)}
    for group in groups:
        group.sources.sort(key=lambda source: (orders[source[0]], source[1]))
        group.accounts = [accounts[source] for source in group.sources if source in accounts]
        affirmed = [source for source in group.sources if not accounts[source].tumour.suspected] or group.sources
        group.observations = [
            one for name, number in affirmed for one in documents[orders[name]].observations if one.tumour == number
        ]
    return sorted(groups, key=lambda one: (one.first.suspected, one.accounts[0].order, not one.accounts[0].tumour.main))


def _by_rules(documents: Sequence[Summary], accounts: dict[Source, Account]) -> list[Group]:
    sources = {id(account.tumour): source for source, account in accounts.items()}
    listed = [DocumentTumours(one.document, one.date, one.tumours, tuple(one.cleared)) for one in documents]
    return [
        Group(one.first, [sources[id(account.tumour)] for account in one.accounts], doubts=list(map(doubt, one.review)))
        for one in group_primaries(listed, site_prior())
    ]


def _as_pinned(
    groups: list[Group], pinned: Sequence[Collection[Source]], accounts: dict[Source, Account]
) -> list[Group]:
    """A source that nobody has pinned goes where most of the pinned ones of its own group went."""
    home: dict[Source, Group] = {}
    for sources in pinned:
        if known := sorted({(name, number) for name, number in sources} & accounts.keys() - home.keys()):
            first = min((accounts[one].tumour for one in known), key=lambda one: (one.suspected, not one.by_pathology))
            home |= dict.fromkeys(known, Group(first, known))
    free = []
    for group in groups:
        if votes := Counter(home[source] for source in group.sources if source in home):
            votes.most_common(1)[0][0].sources += [source for source in group.sources if source not in home]
        else:
            free.append(group)
    return [*dict.fromkeys(home.values()), *free]
