import shlex
from pathlib import Path
from typing import Annotated

from footballrank.cli.options import Format, home_option
from footballrank.cli.output import note, show
from footballrank.features.accuracy import accuracy
from footballrank.features.demo import demo, squad_folder
from footballrank.features.rank import rank

_SHOWN_MODELS = ("dynamic", "dixon-coles", "elo", "pi", "footballrank.*.homebonus.wpd", "fifa-official", "base-rates")


def command(
    home: Annotated[Path | None, home_option("Where to build it. Default: `demo` inside the usual home.")] = None,
) -> None:
    """Run everything on a simulated world. Needs no network.

    Example: footballrank demo --home demo
    """
    note("Simulating a football world, then crawling and ranking it. No team or result is real.")
    built = demo(home)
    show(built, rank(built, top=10), Format.TABLE, heading_columns=("pool", "model", "ranking_date"))
    print()
    show(built, accuracy(built, model=_SHOWN_MODELS), Format.TABLE, heading_columns=("pool", "period"))
    print(f"\nExplore the simulated world: footballrank rank --pool bundesliga --home {shlex.quote(str(built.path))}")
    squad = shlex.quote(str(squad_folder(built) / "squad.csv"))
    print(f"Pick a simulated eleven: footballrank lineup {squad} --home {shlex.quote(str(built.path))}")
    print(f"Its report: {built.path / 'report' / 'index.html'}")
