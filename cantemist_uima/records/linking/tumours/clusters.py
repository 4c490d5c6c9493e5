"""A cluster: the names in a report that are names of one tumour."""

from bisect import bisect_left, insort
from dataclasses import dataclass, field
from functools import cached_property

from cantemist_uima.lang.sections import Role
from cantemist_uima.oncology import tuning
from cantemist_uima.oncology.diagnosis import Authority, Choice, choose_diagnosis
from cantemist_uima.oncology.histology import are_compatible
from cantemist_uima.records.linking.reading.names import Name
from cantemist_uima.records.linking.reading.report import Finding


@dataclass(eq=False)
class Cluster:
    #: Three characters.
    site: str
    #: In text order.
    names: list[Name]
    #: The side that its names give it, where that tells it from another.
    side: str | None = None
    #: Its names state the site.
    is_stated: bool = False
    #: Only the headings of specimens state it.
    is_headed: bool = False
    #: The names of a tumour that may be another one, but had too little support to stand alone.
    absorbed: list[Name] = field(default_factory=list)
    suspected: bool = False

    def __post_init__(self) -> None:
        #: The name that it started from, whose histology tells clusters apart while they are being built.
        self.first = self.names[0]
        self.histology = self.first.histology

    def add(self, names: list[Name]) -> None:
        """All names must be added before the `choice` is read."""
        for name in names:
            insort(self.names, name, key=_begin)

    @cached_property
    def choice(self) -> Choice:
        return choose_diagnosis([name.diagnosis for name in self.names])

    @property
    def best(self) -> Name:
        """The name that gives the histology."""
        return self.names[self.choice.position]

    @property
    def diagnoses(self) -> list[Name]:
        """The names that give the chosen histology."""
        histology = self.best.histology
        return [name for name in self.names if name.histology == histology]

    @property
    def historical(self) -> bool:
        return all(name.finding.historical for name in self.names)

    @property
    def prominence(self) -> float:
        """How much the report is about it."""
        return sum(map(_prominence, self.names))

    def is_akin(self, histology: str) -> bool:
        """Whether this is one of its types, or a wider or more exact name for one."""
        types = {name.histology for name in self.names if name.is_typed} or {self.histology}
        return any(are_compatible(own, histology) for own in types)

    def distance(self, finding: Finding) -> int:
        """From its nearest name, in characters."""
        after = bisect_left(self.names, finding.begin, key=_begin)
        return min(abs(_begin(name) - finding.begin) for name in self.names[max(after - 1, 0) : after + 1])

    def is_only_beside(self, other: "Cluster") -> bool:
        """Whether it is only named in sentences that name the other, as a component of a mixed tumour is."""
        sentences = {name.finding.sentence for name in other.names}
        return all(name.finding.sentence in sentences for name in self.names)


def taken_sites(cluster: Cluster, others: list[Cluster]) -> set[str]:
    """The organs that are stated for other tumours, and so are no rivals for this one's."""
    return {other.site for other in others if other.is_stated} - {cluster.site}


def _begin(name: Name) -> int:
    return name.finding.begin


def _prominence(name: Name) -> float:
    if name.finding.role in (Role.HISTORY, Role.QUESTION, Role.COMMENT):
        return tuning.BACKGROUND_PROMINENCE
    weight = tuning.FINAL_PROMINENCE if name.authority >= Authority.FINAL else 1
    weight *= tuning.TYPED_PROMINENCE if name.is_typed else 1
    is_lesser = name.finding.historical or name.code.behaviour == "2"
    return weight * tuning.LESSER_PROMINENCE if is_lesser else weight
