"""The command that starts the web app."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from statwright.web.site import Site

app = typer.Typer()


@app.command()
def serve(
    store: Annotated[
        Path | None, typer.Argument(metavar="STORE", help="A file of campaigns, made if need be.")
    ] = None,
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="By default 8420, or the next free one.")
    ] = None,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the address.")
    ] = False,
    share: Annotated[
        bool, typer.Option("--share", help="Let players on your network join.")
    ] = False,
    public_url: Annotated[
        str | None,
        typer.Option(metavar="URL", help="Serve this https:// address through a proxy or tunnel."),
    ] = None,
) -> None:
    """Start the web app: the builder, the sheets and the shared table.

    Example: statwright serve --share
    """
    import threading
    import webbrowser

    import platformdirs

    from statwright.web.http import server

    path = store or platformdirs.user_data_path("statwright", False, ensure_exists=True) / (
        "campaigns.statwright"
    )

    def announce(token: str, site: "Site") -> None:
        address = site.link(token)
        print(f"Statwright is running, with its campaigns in {path}")
        print(f"This is the GM's address. Keep it to yourself.\n\n{address}\n")
        if site.public_host:
            print(
                f"From another computer it is {site.link(token, site.public_host)}\n"
                f"Point your HTTPS proxy or tunnel at 127.0.0.1:{site.port}.\n"
                "Each player's link and QR code are on the campaign's Settings page."
            )
        elif share:
            print(
                "Each player's link and QR code are on the campaign's Settings page.\n"
                "This is plain HTTP: share it only on a network that you trust."
            )
        else:
            print(
                "Only this computer can reach it. For players' phones, press Invite players in a "
                "campaign, or start it with --share."
            )
        print("Press Ctrl-C to stop.", flush=True)
        if not no_browser:
            # A browser that runs in the terminal would otherwise hold up the server.
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    server.serve(path, port, share, announce, public_url)
