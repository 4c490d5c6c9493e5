"""The report's templates."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from cantemist_uima.core.files import replacing
from cantemist_uima.formats.report.labels import Labels
from cantemist_uima.formats.report.marks import anchor

if TYPE_CHECKING:
    from jinja2 import Environment


@cache
def environment() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    loader = PackageLoader("cantemist_uima.formats.report")
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    environment.globals |= {"anchor": anchor, "page_address": page_address}
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    return environment


def page_address(stem: str) -> str:
    return f"{quote(stem)}.html"


def rendered(template: str, labels: Labels, **values: Any) -> str:
    return environment().get_template(template).render(words=labels.words, say=labels.say, **values)


def write_page(file: Path, template: str, labels: Labels, **values: Any) -> None:
    """A piece at a time, so that a page of any length takes little memory."""
    pieces = environment().get_template(template).generate(words=labels.words, say=labels.say, **values)
    with replacing(file) as temporary, temporary.open("w", encoding="utf-8", newline="\n") as stream:
        stream.writelines(pieces)
