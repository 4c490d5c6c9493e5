"""One request: who makes it and in which language, the open registry, and the ways to answer."""

import re
from collections.abc import Iterable, Mapping
from datetime import datetime
from functools import cache, cached_property
from typing import Any
from urllib.parse import quote, unquote, urlencode

from jinja2 import ChoiceLoader, Environment, PackageLoader
from starlette.datastructures import URL, FormData, UploadFile
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from cantemist_uima.cases import Editor, Refusal, Registry, Status
from cantemist_uima.cases.phrases import phrase
from cantemist_uima.cases.wording import describe
from cantemist_uima.fields import schema_of
from cantemist_uima.formats.report.labels import Labels
from cantemist_uima.formats.report.templating import environment
from cantemist_uima.lang import LANGUAGES
from cantemist_uima.lang.language import get_language
from cantemist_uima.lang.messages import translated
from cantemist_uima.review.assets import assets_path
from cantemist_uima.review.state import AppState

#: Query parameters that are read once, and are left out of links to the page.
_ONE_TIME = ("token", "done", "said")
_OWN_PATH = re.compile(r"/(?![/\\])[!-~]*")
_LONGEST_NAME = 60
#: The decision that a notice names is among this many of the latest.
_RECENT = 20


class Refused(Exception):
    """`key` names the phrase that says why."""

    def __init__(self, key: str, status: int = 400) -> None:
        super().__init__(key)
        self.key, self.status = key, status


@cache
def _templates() -> Environment:
    shared = environment()
    return shared.overlay(loader=ChoiceLoader([PackageLoader(__package__), shared.loader]))  # type: ignore[list-item]


def address(path: str, pairs: Iterable[tuple[str, object]] = ()) -> str:
    query = urlencode(list(pairs), safe="*/")
    return f"{path}?{query}" if query else path


class Visit:
    registry: Registry

    def __init__(self, request: Request, form: FormData | None = None) -> None:
        self.request, self.form, self.query = request, form or FormData(), request.query_params
        self.state: AppState = request.app.state.review
        #: The built-in fields, until the registry is open.
        self.schema = schema_of()
        self.who = self.remembered("who")[:_LONGEST_NAME] or self.state.who
        accepted = (tag.strip()[:2].lower() for tag in request.headers.get("accept-language", "").split(","))
        wanted = (self.remembered("language"), self.state.language, *accepted)
        self.language: str = next((code for code in wanted if code in LANGUAGES), LANGUAGES[0])

    @cached_property
    def labels(self) -> Labels:
        labels = Labels(self.schema, self.language)
        labels.say |= get_language(self.language).phrases("review")
        labels.say |= {f"status_{status}": phrase(self.language, "statuses", status).capitalize() for status in Status}
        return labels

    @property
    def editor(self) -> Editor:
        return self.registry.editor(self.who)

    @property
    def pairs(self) -> list[tuple[str, str]]:
        return [pair for pair in self.query.multi_items() if pair[0] not in _ONE_TIME]

    @property
    def here(self) -> str:
        """The page that the person is on. A form says so itself."""
        place = address(self.request.url.path, self.pairs) if self.request.method == "GET" else self.text("back")
        return place if _OWN_PATH.fullmatch(place) else "/"

    def remembered(self, name: str) -> str:
        return unquote(self.request.cookies.get(name, ""))

    def texts(self, name: str) -> list[str]:
        return [value.strip() for value in self.form.getlist(name) if isinstance(value, str)]

    def text(self, name: str) -> str:
        return next(iter(self.texts(name)), "")

    def number(self, name: str) -> int:
        return whole_number(self.text(name))

    def numbers(self, name: str) -> list[int]:
        return [whole_number(text) for text in self.texts(name) if text]

    def files(self, name: str) -> list[UploadFile]:
        found = [value for value in self.form.getlist(name) if isinstance(value, UploadFile) and value.filename]
        if not found:
            raise Refused("no_file")
        return found

    def worded(self, fault: object) -> str:
        return fault.text(self.language) if isinstance(fault, Refusal) else translated(str(fault), self.language)

    def render(self, template: str, **values: Any) -> str:
        say = self.labels.say
        common = {
            "language": self.language,
            "languages": {code: get_language(code).phrases("review")["language_name"] for code in LANGUAGES},
            "say": say,
            "words": self.labels.words,
            "heading": self.labels.heading,
            "number": lambda count: f"{count:,}".replace(",", say["thousands"]),
            "moment": lambda when: datetime.fromisoformat(when).strftime(say["moment"]),
            "describe": lambda decision: describe(decision, self.language, self.schema),
            "share": self.labels.share,
            "worded": self.worded,
            "assets": assets_path(),
            "who": self.who,
            "registry_name": self.state.path.name,
            "here": self.here,
            "here_path": self.request.url.path,
        }
        return _templates().get_template(template).render(common | values)

    def page(self, template: str, **values: Any) -> Response:
        """With a notice of what has just been done."""
        recent = self.registry.history(limit=_RECENT) if "done" in self.query else ()
        done = next((decision for decision in recent if str(decision.id) == self.query["done"]), None)
        said = self.labels.say.get(f"said_{self.query.get('said')}", "")
        return HTMLResponse(self.render(template, done=done, said=said, **values))

    def go(self, place: str, notice: Mapping[str, object] | None = None) -> Response:
        url = str(URL(place).include_query_params(**notice) if notice else place)
        # A script cannot read where a redirect leads without following it.
        if "x-no-redirect" in self.request.headers:
            return Response(status_code=204, headers={"Location": url})
        return RedirectResponse(url, 303)


def remember(response: Response, name: str, value: str) -> None:
    """In the person's browser, for a year. `Visit.remembered` reads it."""
    response.set_cookie(name, quote(value), max_age=365 * 24 * 3600, httponly=True, samesite="strict")


def whole_number(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,15}", text):
        raise Refused("bad_request")
    return int(text)
