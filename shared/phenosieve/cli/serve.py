"""`phenosieve serve`."""

from contextlib import ExitStack, closing
from pathlib import Path

import click

from phenosieve.folders import home


@click.command()
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8642, show_default=True, help="0 takes a free one."
)
@click.option("--data", type=click.Path(path_type=Path), metavar="DIR", help="Where the cases are kept.")
@click.option(
    "--bundle", type=click.Path(path_type=Path), metavar="DIR", help="Instead of the installed bundle."
)
@click.option("--stack", metavar="NAME", help="Run and keep the cases in this deployed stack instead.")
@click.option("--open", "open_browser", is_flag=True, help="Open the page in the default browser.")
def serve(port: int, data: Path | None, bundle: Path | None, stack: str | None, open_browser: bool) -> None:
    """Rank cases in a web page that only this computer can reach.

    \b
    Examples:
      phenosieve serve --open
      phenosieve serve --data ~/cases --port 9000
      phenosieve serve --stack phenosieve
    """
    from phenosieve.web.local.service import local_service
    from phenosieve.web.server import address_of, listen

    if stack and (data or bundle):
        raise click.UsageError("A stack has its own cases and bundle: leave out --data and --bundle.")
    with ExitStack() as held:
        if stack:
            from phenosieve.aws.client import Client
            from phenosieve.web.stack import StackService

            server = listen(StackService(Client.of_stack(stack)), port, f"in the AWS stack {stack}")
        else:
            data = data or home() / "cases"
            server = listen(held.enter_context(local_service(data, bundle)), port, "on this computer")
        held.enter_context(closing(server))
        address = address_of(server)
        click.echo(f"phenosieve is at {address}\nCases are kept in {stack or data}. Ctrl+C stops it.")
        if open_browser:
            click.launch(address)
        server.run()
