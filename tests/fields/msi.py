import re

from cantemist_uima import Annotator, Span, replace_candidates
from cantemist_uima.fields import Choice, Field, Label

WORDINGS = {
    "high": r"\bMSI-H\b|inestabilidad de microsat[eé]lites alta",
    "stable": r"\bMSS\b|microsat[eé]lites estables?",
}


class Msi(Annotator):
    """Finds the microsatellite status."""

    writes = ("cantemist.type.Candidate",)
    fields = (
        Field(
            "msi",
            Choice({"high": Label("unstable", "inestable"), "stable": Label("stable", "estable")}),
            Label("Microsatellites", "Microsatélites"),
            Label("The first stated microsatellite status.", "El primer estado de microsatélites que consta."),
            layers=["MSI"],
            organs="C16 C18 C19 C20 C54",
            merge="first",
            stable=True,
        ),
    )

    def process(self, batch):
        for cas in batch:
            spans = [
                Span(*match.span(), "MSI", value=value)
                for value, wording in WORDINGS.items()
                for match in re.finditer(wording, cas.sofa_string, re.IGNORECASE)
            ]
            replace_candidates(cas, self.name, spans)
