"""The exceptions that people, rather than programmers, are meant to read."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class FootballRankError(Exception):
    """A one-line cause and what to do next. The command line shows it without a traceback."""

    exit_code = 1


class SourcesFailedError(FootballRankError):
    """Some sources kept their last good data. The others were published."""

    exit_code = 3


class BusyError(FootballRankError):
    exit_code = 4


class NewerFormatError(FootballRankError):
    def __init__(self, path: object, found: int, supported: int) -> None:
        super().__init__(f"{path} has format {found}, and this release reads up to {supported}. Upgrade footballrank.")


@contextmanager
def naming(subject: object) -> Iterator[None]:
    """Starts an error with the file, key or tournament that it is about."""
    try:
        yield
    except FootballRankError as error:
        raise FootballRankError(f"{subject}: {error}") from None


def needs_extra(what: str, extra: str) -> FootballRankError:
    """An error for a library that one of the package's extras installs."""
    return FootballRankError(f"{what}. In a clone, run: {install_command(extra)}")


def install_command(extra: str) -> str:
    return f'pip install ".[{extra}]"'


def unknown(kind: str, name: str, known: Iterable[str]) -> FootballRankError:
    """An error for a name that does not exist, suggesting those that do."""
    choices = {choice.casefold(): choice for choice in sorted(known)}
    containing = [choice for choice in choices if name and name.casefold() in choice]
    close = list(dict.fromkeys(difflib.get_close_matches(name.casefold(), choices) + containing))[:4]
    if close:
        hint = f" Did you mean {' or '.join(repr(choices[choice]) for choice in close)}?"
    elif choices:
        hint = f" Known: {', '.join(list(choices.values())[:12])}{', ...' if len(choices) > 12 else '.'}"
    else:
        hint = ""
    return FootballRankError(f"Unknown {kind} {name!r}.{hint}")
