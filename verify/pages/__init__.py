"""Pages from templates, and the `Explanation` that a terminal, a file or a notebook can show.

In HTML and SVG every value is escaped. A user's text also goes through a filter: `name` if all of
it is theirs, and `prose` for a sentence that may quote some. Both keep right-to-left words from
pulling their neighbours out of order.
"""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from html import escape
from itertools import islice
from typing import TypeVar

from ...errors import clipped, counted, printable
from ..progress import warn
from ..rules.user_code import failure_of, shown

# A run of right-to-left words, with the numbers among and after them. Scripts read it too.
_LETTER = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff"
RIGHT_TO_LEFT = f"([{_LETTER}](?:[ _0-9\u200c\u200d-]*[{_LETTER}])*[0-9]*)"


def render(package: str | None, template: str, /, **values: object) -> str:
    """Fill in one of a package's templates, which may extend the shared ones beside this file."""
    from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined, select_autoescape
    from markupsafe import Markup

    environment = Environment(
        loader=ChoiceLoader([PackageLoader(str(name)) for name in (package, __package__)]),
        autoescape=select_autoescape(["html", "svg"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["name"] = lambda text: Markup(f"<bdi>{_shown(text)}</bdi>")
    environment.filters["prose"] = lambda text: Markup(
        re.sub(RIGHT_TO_LEFT, r"<bdi>\1</bdi>", _shown(text))
    )
    environment.filters["with_code"] = lambda text: Markup(
        re.sub(r"`([^`]+)`", r"<code>\1</code>", str(environment.filters["prose"](text)))
    )
    environment.filters["story_html"] = lambda text: Markup(_story_html(text))
    environment.filters["printable"] = printable
    environment.globals["RIGHT_TO_LEFT"] = RIGHT_TO_LEFT
    environment.policies["json.dumps_kwargs"] = {"sort_keys": True, "separators": (",", ":")}
    return environment.get_template(template).render(values)


def _story_html(docstring: str) -> str:
    """Set a user's docstring as a package's statement does."""
    from ..export.statement import Statement

    return Statement("", "", docstring).html()


def _shown(text: object) -> str:
    """Escape a text for HTML. Lines and tabs are kept, since they cannot steer a page."""
    return escape(re.sub(r"[^\n\t]+", lambda run: printable(run[0]), str(text)))


SHOWN = 20  # lines at each end of a long listing

Item = TypeVar("Item")


@dataclass(frozen=True, repr=False)
class Explanation:
    """Why an answer is what it is, as lines of text and as a page. Each is made when asked for."""

    lines: Callable[[], Iterable[str]]  # safe for a terminal
    page: Callable[[], str]
    height: int = 640  # in pixels, of a notebook's frame

    def __repr__(self) -> str:
        return "\n".join(self.lines())

    def _repr_html_(self) -> str:
        return framed(self.page(), self.height)


def framed(page: str, height: int = 640) -> str:
    """Put a page in a frame, which keeps its styles and scripts apart from a notebook's."""
    style = f"width: 100%; height: {height}px; border: 0; resize: vertical"
    return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{escape(page)}"></iframe>'


def summarised(
    items: Iterable[Item], noun: str, full: bool, line: Callable[[Item], str] = str
) -> Iterator[str]:
    """Yield a line for each item. Unless `full`, the middle of a long listing is only counted."""
    items = iter(items)
    yield from map(line, items if full else islice(items, SHOWN))
    last = deque(enumerate(items), maxlen=SHOWN)
    if last and last[0][0]:
        yield f"  ... {counted(last[0][0], f'more {noun}')}; --full shows them ..."
    yield from (line(item) for _, item in last)


def text_block(text: str, most: int, full: bool) -> str:
    """Make a user's lines fit for a page: at most `most` characters, unless `full` is set."""
    text = text.expandtabs()
    return "\n".join(map(printable, (text if full else clipped(text, most)).splitlines()))


def shown_steps(length: int, at_each_end: int, full: bool) -> Sequence[int]:
    """Return the numbers of the steps that a page holds, of a path with so many."""
    steps = range(length)
    return steps if full else sorted({*steps[:at_each_end], *steps[-at_each_end:]})


class StateTexts:
    """Writes states with the rules' `state_text`, for the kinds that do not declare that method.

    Such rules may have another use for the name, so a failure is only a warning.
    """

    def __init__(self, rules: object, default: Callable[[object], str]) -> None:
        method = getattr(rules, "state_text", None)
        self._default, self._write = default, method if callable(method) else default

    def text(self, state: object) -> str:
        try:
            text = self._write(state)
            if isinstance(text, str):
                return clipped(text, 200)
            failure = f"returned {shown(text)}, which is no text"
        except Exception as error:
            failure = failure_of(error)
        warn(printable(f"state_text is not used, as it {failure}."))
        self._write = self._default
        return clipped(self._default(state), 200)
