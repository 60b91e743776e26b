from typing import Annotated

import typer

from footballrank.cli.options import Format, FormatOption, HomeOption, OutputOption, is_printed
from footballrank.cli.output import show
from footballrank.features.aliases import aliases
from footballrank.home import Home


def command(
    pool: Annotated[str | None, typer.Option("--pool", help="Only this pool. Default: all.")] = None,
    proposed: Annotated[bool, typer.Option("--proposed", help="Only the spellings that await your decision.")] = False,
    form: FormatOption = Format.TABLE,
    output: OutputOption = None,
    home: HomeOption = None,
) -> None:
    """List the spellings that were merged into one team, and propose the uncertain ones.

    A proposal is a line for footballrank.toml. Copy those that are right, then run `footballrank refresh --offline`.

    Example: footballrank aliases --pool bundesliga
    """
    place = Home(home)
    rows = aliases(place, pool=pool, proposed=proposed)
    if not is_printed(form, output):
        show(place, rows, form, output)
        return
    is_proposed = rows["status"] == "proposed"
    if not proposed:
        show(place, rows[~is_proposed].drop(columns="status"), form, title="Merged spellings")
        print()
    if not is_proposed.any():
        print("# Nothing to propose.")
        return
    print(f"# Not merged. Copy the lines that are right to {place.path / 'footballrank.toml'}.\n[aliases]")
    seen = set()
    for row in rows[is_proposed].itertuples():
        # A key may appear only once.
        mark = "# or " if row.name in seen else ""
        seen.add(row.name)
        print(f"{mark}{_quoted(row.name)} = {_quoted(row.team)}  # {row.pool}: {_quoted(row.evidence)[1:-1]}")


def _quoted(text: str) -> str:
    """As a TOML string."""
    escaped = (letter if letter.isprintable() and letter not in '"\\' else f"\\U{ord(letter):08X}" for letter in text)
    return f'"{"".join(escaped)}"'
