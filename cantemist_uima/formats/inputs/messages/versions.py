"""Keeps the latest version of each report, whichever file it is in and in whatever order the versions come."""

from collections.abc import Iterable, Iterator
from contextlib import closing

from cantemist_uima.core.progress import log
from cantemist_uima.formats.inputs.documents import Document
from cantemist_uima.formats.inputs.spool import Spool
from cantemist_uima.records.patients import report_key, version_order


def latest_versions(documents: Iterable[Document]) -> Iterator[Document]:
    """Reports that have a number come last, since any later file may correct them."""
    left_out = 0
    with closing(Spool()) as spool:
        for document in documents:
            if key := report_key(document.facts):
                spool.add(repr(key), document)
            else:
                yield document
        for versions in spool.groups():
            latest = max(version_order(version.facts) for version in versions)
            standing = {one.content: one for one in reversed(versions) if version_order(one.facts) == latest}
            left_out += len(versions) - len(standing)
            yield from (standing[content] for content in sorted(standing))
    if left_out:
        log.info("Reports left out, as sent twice or replaced by a final or corrected version: %d", left_out)
