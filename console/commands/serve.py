"""`console`."""

import logging
from typing import Annotated

import typer

from console.commands import options, sections
from core.errors import InputError

commands = typer.Typer()


@commands.command(rich_help_panel=sections.TOWER)
@options.with_rule_options
def console(
    given: options.RuleOptions,
    source: options.SourceOption = None,
    port: Annotated[int, typer.Option(min=1, max=65535)] = 8501,
    host: Annotated[
        str, typer.Option(help="Any but a loopback address needs a token.")
    ] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Another name for this computer.")
    ] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open one.")] = False,
    home: options.HomeOption = None,
) -> None:
    """Serve the operator's pages and the launcher's API."""
    from console.server import serve
    from core.camera.sources import normalised
    from core.site.home import Home
    from core.site.settings import SettingsStore

    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("console").setLevel(logging.INFO)  # The end of a fault is news too.
    site = Home.locate(home)
    store = SettingsStore(site)
    try:
        saved, _ = store.load()
    except InputError:  # The console starts all the same, holds, and says what is wrong.
        saved = store.last_good()
    overrides = given.overrides(saved.corridor)
    if source is not None:
        overrides["source"] = normalised(source)
    with site.claimed():
        serve(site, overrides, host=host, port=port, names=allow_host or [], browse=not no_browser)
