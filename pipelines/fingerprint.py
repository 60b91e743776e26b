"""Short hashes that tell whether a stored result is still current."""

import hashlib
import json
import re
from functools import cache
from pathlib import Path

import footballrank
from footballrank import pipelines, ranking, spiders, warehouse

_ROOTS = {
    package.__name__: Path(str(package.__file__)).parent
    for package in (pipelines, ranking, spiders, warehouse, footballrank)
}
_IMPORT = re.compile(r"^\s*from (footballrank[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
# These find and pass on inputs, which are fingerprinted themselves. Following them would reach all the code.
_NOT_FOLLOWED = {"footballrank.home", "footballrank.config", "footballrank.ranking.registry"}


def fingerprint(*values: object) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True, default=repr).encode()).hexdigest()[:16]


@cache
def _source_file(module: str) -> Path | None:
    package = next(name for name in _ROOTS if f"{module}.".startswith(f"{name}."))
    path = _ROOTS[package].joinpath(*module.removeprefix(package).split("."))
    return next((file for file in (path / "__init__.py", path.with_suffix(".py")) if file.is_file()), None)


@cache
def _imports(file: Path) -> set[str]:
    found = set()
    for module, names in _IMPORT.findall(file.read_text("utf-8")):
        found |= {module, *(f"{module}.{name}" for name in re.findall(r"\b[a-z_0-9]+\b", names))}
    return found - _NOT_FOLLOWED - {"footballrank"}


@cache
def code_version(module: str) -> str:
    """A hash of one of our modules, all of ours that it imports, and the `data` folders beside them."""
    files: dict[str, Path] = {}
    waiting = [module]
    while waiting:
        name = waiting.pop()
        if name not in files and (file := _source_file(name)):
            files[name] = file
            waiting += _imports(file)
    data = {path for folder in {file.parent for file in files.values()} for path in _data_files(folder)}
    return fingerprint(sorted(map(_digest, {*files.values(), *data})))


@cache
def _data_files(folder: Path) -> list[Path]:
    return list(folder.glob("data/*.*"))


@cache
def _digest(file: Path) -> str:
    return hashlib.sha256(file.read_bytes()).hexdigest()
