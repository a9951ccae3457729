"""The Dash app: one callback that turns the URL into a page, and a few plain routes."""

import io
from typing import Any

from dash import ClientsideFunction, Dash, Input, Output, State, dcc, html
from flask import Flask, Response, abort, jsonify, request

from dashboard.address import Address
from dashboard.guard import guard
from dashboard.parts.frame import search_results
from dashboard.site import Site
from footy.errors import FootyError
from footy.reports.shared.text import frame_rows, write_csv
from footy.reports.status import status_report

_POLL_MILLISECONDS = 2000
_DOCUMENT = """<!DOCTYPE html>
<html lang="en-GB">
<head>{%metas%}<title>{%title%}</title><link rel="icon" href="/assets/icon.svg">{%css%}</head>
<body>{%app_entry%}{%config%}{%scripts%}{%renderer%}</body>
</html>"""


def create_app(site: Site) -> Dash:
    app = Dash(__name__, title="footy", update_title=None, index_string=_DOCUMENT, enable_mcp=False)
    app.layout = lambda: _layout(site)
    _add_callbacks(app, site)
    _add_routes(app.server, site)
    guard(app.server, site.workspace.settings, app.csp_hashes())
    return app


def _layout(site: Site) -> html.Div:
    fictional = html.P("Demo: every team, result and price here is fictional.", className="fictional")
    lost = (
        "The dashboard has stopped answering, so this page may be out of date. Is footy serve still running?"
    )
    return html.Div(
        [
            dcc.Location(id="location", refresh=False),
            dcc.Interval(id="poll", interval=_POLL_MILLISECONDS),
            dcc.Store(id="revision", data={"stamp": site.snapshots.stamp()}),
            dcc.Store(id="shown"),
            html.A("Skip to the content", href="#content", className="skip"),
            fictional if site.workspace.settings.demo else None,
            html.P(lost, id="offline", role="alert", hidden=True),
            html.P("Working it out…", id="busy", role="status", hidden=True),
            html.Div(id="page"),
        ]
    )


def _add_callbacks(app: Dash, site: Site) -> None:
    @app.callback(
        Output("page", "children"),
        Output("shown", "data"),
        Input("location", "pathname"),
        Input("location", "search"),
        Input("revision", "data"),
        running=[(Output("busy", "hidden"), False, True)],
    )
    def show(path: str | None, query: str | None, _revision: object) -> tuple[Any, dict[str, Any]]:
        page = site.render(Address.parse(path or "/", query or ""))
        return page.content, {"title": page.title, "path": path, "query": query, "changing": page.changing}

    app.clientside_callback(ClientsideFunction("footy", "arrive"), Input("shown", "data"))
    # Dash tells callbacks that have no output apart by their inputs.
    app.clientside_callback(
        ClientsideFunction("whatIf", "arrive"), Input("shown", "data"), Input("page", "children")
    )
    app.clientside_callback(
        ClientsideFunction("footy", "poll"),
        Output("revision", "data"),
        Output("offline", "hidden"),
        Input("poll", "n_intervals"),
        State("revision", "data"),
        State("shown", "data"),
        State("busy", "hidden"),
        prevent_initial_call=True,
    )


def _add_routes(server: Flask, site: Site) -> None:
    @server.get("/revision")
    def revision() -> Response:
        return Response(site.snapshots.stamp(), mimetype="text/plain", headers={"Cache-Control": "no-store"})

    @server.get("/health")
    def health() -> tuple[Response, int]:
        try:
            report = status_report(site.workspace)
        except FootyError as error:
            return jsonify(status="failed", problems=[str(error)]), 503
        published = site.workspace.store.published_revision()
        status = "degraded" if report.problems else "ok"
        notes = {"notes": report.notes} if report.notes else {}
        return jsonify(status=status, revision=published, problems=report.problems, **notes), 200

    @server.get("/search")
    def found() -> Response:
        return jsonify(search_results(site.snapshots.latest(), request.args.get("q", "")))

    @server.get("/csv/<name>/<path:path>")
    def download(name: str, path: str) -> Response:
        address = Address.parse(path, request.query_string.decode(errors="replace"))
        page = site.render(address)
        if name not in page.downloads:
            abort(503 if page.changing else 404)
        table, text = page.downloads[name](), io.StringIO()
        write_csv(text, list(table.columns), frame_rows(table))
        # The byte-order mark makes spreadsheets read accented names as UTF-8.
        response = Response(text.getvalue().encode("utf-8-sig"), mimetype="text/csv")
        response.headers.set("Content-Disposition", "attachment", filename=address.csv_name(page.title, name))
        return response
