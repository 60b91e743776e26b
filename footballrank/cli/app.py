"""The `footballrank` command."""

import gc
import io
import sys
from importlib import import_module

import typer

from footballrank.common.errors import FootballRankError

# Each module of this package defines `command`, whose docstring is its help.
COMMANDS = {
    "Get data": ("demo", "refresh", "import_", "aliases", "materialize", "serve"),
    "Ask": ("rank", "predict", "accuracy", "simulate", "lineup", "report", "sql"),
    "Audit": ("status", "lineage", "changes", "models"),
    "Research": ("tune", "reproduce"),
}


def create_app(wanted: str | None = None) -> typer.Typer:
    """With that command alone, if there is one of that name: building the others takes as long as a query."""
    app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False, help="Football rankings and forecasts.")
    # Without a callback, Typer would make a lone command the whole program.
    app.callback()(lambda: None)
    commands = {module.rstrip("_"): (module, panel) for panel, modules in COMMANDS.items() for module in modules}
    for name, (module, panel) in commands.items():
        if name == wanted or wanted not in commands:
            app.command(name, rich_help_panel=panel)(import_module(f"footballrank.cli.{module}").command)
    return app


def main() -> None:
    # Importing and compiling make millions of lasting objects, which the collector would keep walking.
    gc.set_threshold(50_000)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Files and pipes get UTF-8 on any system, and one that is closed or full fails here rather than at exit.
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace", line_buffering=True)
    try:
        create_app(*sys.argv[1:2])(prog_name="footballrank")
    except FootballRankError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(error.exit_code)
    except OSError as error:
        # What is left in its buffer would fail again.
        sys.stdout = None
        sys.exit(f"Error: {error}")
    except MemoryError:
        sys.exit("Error: This needs more memory than the machine has free.")
    except RuntimeError as error:
        # DuckDB's form of Ctrl-C. Typer ends the usual one with the same code.
        if str(error) != "Query interrupted":
            raise
        sys.exit(130)
    finally:
        # Python would walk them several times more as it shuts down.
        gc.freeze()
