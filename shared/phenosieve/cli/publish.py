"""`phenosieve bundle publish` and `rollback`."""

import click


@click.command()
def publish() -> None:
    raise NotImplementedError


@click.command()
def rollback() -> None:
    raise NotImplementedError
