"""`footy serve`."""

from typing import Annotated

import typer

from footy.cli.output import say


def serve(
    demo: Annotated[bool, typer.Option("--demo", help="Play fictional football. Needs no network.")] = False,
    port: Annotated[int, typer.Option(min=1, max=65535, help="The dashboard's port.")] = 8050,
    with_sources: Annotated[
        list[str] | None, typer.Option("--with", metavar="SOURCE", help="Turn on a source, such as espn.")
    ] = None,
) -> None:
    """Run the scheduler and the dashboard until Ctrl-C."""
    from footy.service.supervisor import supervise

    supervise(demo=demo, port=port, with_sources=with_sources or [], tell=say)
