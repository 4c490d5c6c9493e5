"""Facts of ICD-O's codes of sites."""

from functools import lru_cache

from cantemist_uima.oncology.ranges import in_ranges

#: Organs whose unspecified subsite does not end in 9.
_UNSPECIFIED = {
    "C14": "C14.0",
    "C21": "C21.0",
    "C22": "C22.0",
    "C30": "C30.0",
    "C38": "C38.3",
    "C42": "C42.1",
    "C48": "C48.2",
    "C76": "C76.7",
}
#: Histologies, the sites by which reports loosely place them, and the tissue that they arise in.
_ORIGINS = (
    ("8380-8383 8930 8931 8950 8980", ("C55",), "C54.1"),
    ("8010-8576 8950 8980", ("C54.2",), "C54.1"),
    ("8120-8131", ("C64",), "C65.9"),
    ("8051-8086", ("C41.1",), "C03.1"),
    ("8580-8586", ("C38.1", "C38.3"), "C37.9"),
    ("9050-9055", ("C34",), "C38.4"),
    ("9530-9539", ("C71",), "C70.0"),
    ("9530-9539", ("C72.0", "C72.1"), "C70.1"),
    ("9800-9948", ("C42",), "C42.1"),
    ("8090-8110", ("C00.0", "C00.1", "C00.2", "C00.9"), "C44.0"),
    ("8090-8110 8247 8720-8790", ("C50",), "C44.5"),
)
#: Wider names, with their parts that ICD-O codes as other organs. The tonsil is a part of the oropharynx, say.
_PARTS = {
    "C02.9": ("C01",),
    "C06.9": ("C02", "C03", "C04", "C05"),
    "C10.9": ("C01", "C09"),
    "C13.9": ("C12",),
    "C14.0": ("C01", "C09", "C10", "C11", "C12", "C13"),
    "C18.9": ("C19", "C20"),
    "C41.9": ("C40",),
    "C49.9": ("C48.0",),
    "C55.9": ("C53", "C54"),
    "C57.4": ("C56",),
    "C57.9": ("C56",),
    "C72.9": ("C71",),
}
#: Liver, lung, bone, marrow, peritoneum, pleura, brain and adrenal: a tumour from elsewhere that is there has spread.
DISTANT_ORGANS = ("C22", "C34", "C40", "C41", "C42", "C48.1", "C48.2", "C38.4", "C70", "C71", "C74")
OPPOSITE_SIDE = {"left": "right", "right": "left"}


@lru_cache(maxsize=4096)
def site_of_origin(site: str, histology: str) -> str:
    """A meningioma "of the frontal lobe" is of the meninges, say."""
    origins = (origin for ranges, loose, origin in _ORIGINS if site.startswith(loose) and in_ranges(histology, ranges))
    return next(origins, site)


def parts_of(site: str) -> tuple[str, ...]:
    """The other organs that a wider name takes in."""
    return _PARTS.get(site, ())


def unspecified_subsite(organ: str) -> str:
    """The code for a three-character site when no part of it is named."""
    return _UNSPECIFIED.get(organ, f"{organ}.9")
