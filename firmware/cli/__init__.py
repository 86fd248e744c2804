"""The `kings-corner` command. Each module of this package that has a `command` is one subcommand."""

import importlib
import pkgutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click

from engine.errors import KingsCornerError

EXIT_FOUL = 1
EXIT_BAD_INPUT = 2
EXIT_INTERRUPTED = 130


def report(problem: object) -> None:
    """Print a problem as one line on standard error. Control characters from a user's file are not obeyed."""
    line = " ".join(str(problem).split())
    click.echo("kings-corner: " + "".join(c if c >= " " and not "\x7f" <= c <= "\x9f" else "?" for c in line), err=True)


@contextmanager
def _one_line_errors() -> Iterator[None]:
    try:
        yield
    except click.UsageError as error:
        path = error.ctx.command_path if error.ctx else "kings-corner"
        report(f"{error.format_message()} (see '{path} --help')")
        sys.exit(EXIT_BAD_INPUT)
    except click.ClickException as error:
        report(error.format_message())
        sys.exit(EXIT_BAD_INPUT)
    except KingsCornerError as error:
        report(error)
        sys.exit(EXIT_BAD_INPUT)
    except KeyboardInterrupt:
        sys.exit(EXIT_INTERRUPTED)  # Click's own status is 1, which here means that a foul was found


class _LazyGroup(click.Group):
    """Imports only the subcommand that was asked for, so `check` and `hint` never wait for OpenCV."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        names = (module.name.replace("_", "-") for module in pkgutil.iter_modules(__path__))
        return sorted(name for name in names if self.get_command(ctx, name))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        name = cmd_name.replace("-", "_")
        if not any(module.name == name for module in pkgutil.iter_modules(__path__)):
            return None
        command: click.Command | None = getattr(importlib.import_module(f"{__name__}.{name}"), "command", None)
        if command:
            command.name = cmd_name
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _one_line_errors():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        with _one_line_errors():
            return super().invoke(ctx)


@click.group(
    "kings-corner",
    cls=_LazyGroup,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="kings-corner")
@click.pass_context
def main(ctx: click.Context) -> None:
    """A camera referee and hint giver for Kings in the Corner. To see it with no hardware: kings-corner demo"""
    if ctx.invoked_subcommand is None:
        click.echo(ctx.get_help())
