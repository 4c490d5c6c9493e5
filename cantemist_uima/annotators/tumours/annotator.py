"""The last step of `registry`."""

from collections.abc import Sequence

from cassis import Cas

from cantemist_uima.core.annotator import Annotator, Params
from cantemist_uima.core.typesystem import MENTION, SENTENCE, TUMOUR
from cantemist_uima.records.linking.structures import LINKING, store_tumours
from cantemist_uima.records.tumour_type import EVIDENCE, VALUE


class TumourLinker(Annotator[Params]):
    """Links a document's findings into a `Tumour` for each primary, with the evidence for each value.

    Put it after `sections` and `context`. A value that a person changed in a `Tumour` is kept.
    """

    reads = (SENTENCE, MENTION)
    writes = (TUMOUR, VALUE, EVIDENCE, LINKING)

    def process(self, batch: Sequence[Cas]) -> None:
        for cas in batch:
            store_tumours(cas)
