import re

from cantemist_uima import Annotator, Params, Span, replace_candidates


class Ki67Params(Params):
    label: str = "KI67"
    """The layer that the findings go to."""


class Ki67(Annotator[Ki67Params]):
    """Finds the Ki-67 index, with its percentage as the value."""

    writes = ("cantemist.type.Candidate",)

    def load(self, folder):
        self.pattern = re.compile(r"Ki[- ]?67\D{1,12}(\d+) ?%", re.IGNORECASE)

    def process(self, batch):
        for cas in batch:
            found = self.pattern.finditer(cas.sofa_string)
            spans = [Span(*match.span(), self.params.label, value=match[1]) for match in found]
            replace_candidates(cas, self.name, spans)
