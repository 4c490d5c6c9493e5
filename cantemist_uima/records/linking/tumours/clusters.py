"""A cluster: the names in a report that are names of one tumour."""

from dataclasses import dataclass, field

from cantemist_uima.lang.sections import Role
from cantemist_uima.oncology import tuning
from cantemist_uima.oncology.diagnosis import Authority, Choice, choose_diagnosis
from cantemist_uima.oncology.histology import are_compatible
from cantemist_uima.records.linking.reading.names import Name


@dataclass(eq=False)
class Cluster:
    #: Three characters.
    site: str
    #: The first is the one that the cluster started from, until `choice` puts them in text order.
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
    #: The probability of each histology, likeliest first, where a learnt ranker has chosen.
    ranked: dict[str, float] = field(default_factory=dict)
    _choice: tuple[int, Choice] | None = None

    @property
    def choice(self) -> Choice:
        """It is made again only when names have been added."""
        if self._choice is None or self._choice[0] != len(self.names):
            self.names.sort(key=lambda name: name.finding.begin)
            statements = [name.diagnosis for name in self.names]
            self._choice = len(self.names), choose_diagnosis(statements, next(iter(self.ranked), None))
        return self._choice[1]

    def prefer(self, ranked: dict[str, float]) -> None:
        self.ranked, self._choice = ranked, None

    @property
    def best(self) -> Name:
        """The name that gives the histology."""
        position = self.choice.position
        return self.names[position]

    @property
    def diagnoses(self) -> list[Name]:
        """The names that give the chosen histology."""
        histology = self.best.histology
        return [name for name in self.names if name.histology == histology]

    @property
    def histology(self) -> str:
        """That of the first name, which tells clusters apart while they are being built."""
        return self.names[0].histology

    @property
    def historical(self) -> bool:
        return all(name.finding.historical for name in self.names)

    @property
    def prominence(self) -> float:
        """How much the report is about it."""
        return sum(_prominence(name) for name in self.names)

    def is_akin(self, name: Name) -> bool:
        """Whether the name is one of its types, or a wider or more exact name for one."""
        typed = [one for one in self.names if one.is_typed] or self.names
        return any(are_compatible(one.histology, name.histology) for one in typed)

    def is_only_beside(self, other: "Cluster") -> bool:
        """Whether it is only named in sentences that name the other, as a component of a mixed tumour is."""
        sentences = {name.finding.sentence for name in other.names}
        return all(name.finding.sentence in sentences for name in self.names)


def _prominence(name: Name) -> float:
    if name.finding.role in (Role.HISTORY, Role.QUESTION, Role.COMMENT):
        return tuning.BACKGROUND_PROMINENCE
    weight = tuning.FINAL_PROMINENCE if name.authority >= Authority.FINAL else 1
    weight *= tuning.TYPED_PROMINENCE if name.is_typed else 1
    is_lesser = name.finding.historical or name.code.behaviour == "2"
    return weight * tuning.LESSER_PROMINENCE if is_lesser else weight
