"""Which stations of lymph nodes are regional for a site, and what the schemes call them."""

from collections.abc import Collection

_NOT_STATIONS = ("matted_nodes", "palpable_nodes")
_CHEST = "hilar mediastinal supraclavicular contralateral"
_PELVIS = "pelvic common_iliac"
_REGIONAL = {
    "C00 C01 C02 C03 C04 C05 C06 C09 C10 C12 C13 C32": "lateral_neck central_neck supraclavicular contralateral",
    "C15": "mediastinal paratracheal",
    "C18 C19 C20": "pelvic",
    "C22 C25": "hilar",
    "C34 C38": f"{_CHEST} internal_mammary",
    "C44 C51 C60 C63": "axillary inguinal lateral_neck supraclavicular palpable matted",
    "C50": "axillary infraclavicular supraclavicular internal_mammary matted",
    "C53 C54 C55": f"{_PELVIS} paraaortic",
    "C61": "pelvic",
    "C62 C64 C74": "paraaortic hilar",
    "C67": _PELVIS,
    "C73": "central_neck lateral_neck supraclavicular",
}
#: A numbered level is one of the chest's stations for a lung, and one of the neck's for a thyroid.
_LEVELS = {
    "C34 C38": (("supraclavicular", 1, 1), ("mediastinal", 2, 9), ("hilar", 10, 14)),
    "C73": (("lateral_neck", 1, 5), ("central_neck", 6, 7)),
}
_PARATRACHEAL = {"C34": "mediastinal_nodes", "C38": "mediastinal_nodes", "C73": "central_neck_nodes"}


def are_regional(site: str, stations: Collection[str]) -> bool:
    """True unless every station that says where the nodes lie is far from this site."""
    places = [station for station in stations if station not in _NOT_STATIONS]
    return not places or any(station_at(site, station) for station in places)


def station_at(site: str, station: str) -> str | None:
    """None where the station is not regional for this site."""
    kind, _, number = station.partition("_")
    # Only a chest surgeon's "node #7" is a station.
    if kind == "level" or (kind == "number" and site.startswith("C34")):
        level = int(number) if number.isdigit() else 0
        levels = next((levels for sites, levels in _LEVELS.items() if site[:3] in sites), ())
        return next((f"{name}_nodes" for name, first, last in levels if first <= level <= last), "regional_nodes")
    if station == "paratracheal_nodes":
        station = _PARATRACHEAL.get(site[:3], station)
    regional = next((names for sites, names in _REGIONAL.items() if site[:3] in sites), "")
    return station if station.removesuffix("_nodes") in (*regional.split(), "regional", "sentinel") else None
