"""Sections, notices, menus and links."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from dash import html

Node = Any  # a component, text, None, or a list of these

_COMMAND_OR_SCORE = re.compile(r"(`(?:footy |--)[^`]*`|\b\d+–\d+\b)")


@dataclass(frozen=True)
class Page:
    title: str
    content: list[Node]
    told: Sequence[str] = ()  # the problems that it shows itself
    edition: tuple[str, str] | None = None  # the competition and season that it is about


class Option(NamedTuple):
    label: Node
    url: str
    current: bool = False


def labelled(text: str) -> dict[str, Any]:
    """A name for screen readers, as keywords of a component."""
    return {"aria-label": text}


def by_width(text: str, on_phones: str) -> list[Node]:
    return [html.Span(text, className="wide"), html.Span(on_phones, className="narrow")]


def link(
    text: Node, url: str, classes: str | None = None, *, current: bool = False, label: str | None = None
) -> html.A:
    aria = labelled(label) if label else {}
    if current:
        aria["aria-current"] = "true"
    return html.A(text, href=url, className=classes, **aria)


def headline(title: str, standfirst: Node = None) -> html.Header:
    return html.Header(
        [html.H1(prose(title)), html.P(prose(standfirst)) if standfirst else None], className="headline"
    )


def section(title: str, lede: Node, *body: Node, csv: str | None = None) -> html.Section:
    """`lede` says in a plain sentence what the section shows."""
    download = (
        html.A("CSV", href=csv, download="", className="csv", title=f"Download: {title}") if csv else None
    )
    head = [html.Header([html.H2(title), download]), html.P(prose(lede), className="lede") if lede else None]
    return html.Section([*head, *body])


def columns(*parts: Node, classes: str = "") -> html.Div:
    """Side by side where there is room."""
    return html.Div([part for part in parts if part is not None], className=f"columns {classes}")


def note(text: Node) -> html.P:
    return html.P(prose(text), className="note")


def notice(text: Node, tone: Literal["plain", "warning", "working"] = "plain") -> html.P:
    return html.P(prose(text), className=f"notice {tone}", role="status")


def working(what: str) -> html.P:
    return notice(f"{what} This page will fill in by itself.", "working")


def prose(text: Node) -> Node:
    """Sets a message's commands, which are between backticks, as code, and keeps each score on one line."""
    parts = _COMMAND_OR_SCORE.split(text) if isinstance(text, str) else []
    if len(parts) < 2:
        return text
    return [_set_apart(part) if index % 2 else part for index, part in enumerate(parts)]


def _set_apart(found: str) -> Node:
    return html.Code(found.strip("`")) if found.startswith("`") else html.Span(found, className="score")


def menu(label: str, value: str, options: Iterable[Option]) -> html.Details:
    summary = html.Summary([html.Span(label) if label else None, html.B(value)])
    return html.Details([summary, html.Div(_links(options))], className="menu")


def switch(label: str, options: Sequence[Option]) -> html.Nav | None:
    """A few choices, all in view."""
    return html.Nav(_links(options), className="switch", **labelled(label)) if len(options) > 1 else None


def controls(*parts: Node) -> html.Div:
    return html.Div(list(parts), className="controls")


def figures(items: Iterable[tuple[str, Node]]) -> html.Dl:
    """A row of large numbers, each over its name."""
    return html.Dl([html.Div([html.Dt(name), html.Dd(value)]) for name, value in items], className="figures")


def key(*entries: tuple[str, str]) -> html.P:
    """What each colour or mark means: pairs of a class and its words."""
    return html.P([html.Span(words, className=mark) for mark, words in entries], className="key")


def _links(options: Iterable[Option]) -> list[html.A]:
    return [link(option.label, option.url, current=option.current) for option in options]
