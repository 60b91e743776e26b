"""What users say about names: `[aliases]` in footballrank.toml and `[names]` in overrides.toml."""

from dataclasses import dataclass

from footballrank.common.errors import FootballRankError, unknown
from footballrank.warehouse.normalise.identity import Identities, Spelling
from footballrank.warehouse.normalise.reports import Pool
from footballrank.warehouse.normalise.spelling import fold
from footballrank.warehouse.normalise.spellings import recognise


@dataclass(frozen=True)
class Correction:
    """A user's word that a spelling means some team, or that a team is to be shown under a new name."""

    spelling: str
    team: str
    is_override: bool

    @property
    def origin(self) -> str:
        return "overrides.toml: [names]" if self.is_override else "footballrank.toml: [aliases]"


def find(
    name: str, namesakes: dict[tuple[str, str], list[Spelling]], scopes: dict[str, Pool]
) -> dict[str, list[Spelling]]:
    """The spellings that a name stands for, in each scope that has any."""
    return {scope: s for scope, pool in scopes.items() if (s := namesakes.get((scope, recognise(name, pool)[0])))}


def correct(
    identities: Identities, scopes: dict[str, Pool], corrections: list[Correction]
) -> dict[Spelling, Correction]:
    """Unites what users say is one team. Returns the corrections that have the last word on a name."""
    namesakes = identities.namesakes()
    renamed = {
        fold(c.spelling)
        for c in corrections
        if fold(c.spelling) != fold(c.team) and find(c.spelling, namesakes, scopes)
    }
    corrected = {}
    for correction in corrections:
        found, existing = (find(name, namesakes, scopes) for name in (correction.spelling, correction.team))
        if not found and correction.is_override:
            raise unknown(f"team in {correction.origin}:", correction.spelling, {s.name for s in identities.spellings})
        # Arsenal = "Arsenal Sarandi" is about Argentina, where both names occur, and not about England.
        for scope in sorted(found.keys() & existing.keys() or found):
            target = namesakes.setdefault((scope, recognise(correction.team, scopes[scope])[0]), found[scope])
            for spelling in (*found[scope], *target):
                if spelling.team is not target[0].team and identities.have_met(spelling, target[0]):
                    raise FootballRankError(
                        f"{correction.origin}: {correction.spelling!r} cannot be {correction.team!r}, as "
                        f"{target[0].name} and {spelling.name} have played each other. Remove that line."
                    )
                identities.unite(target[0], spelling)
            for spelling in found[scope]:
                spelling.method = "override" if correction.is_override else "alias"
                spelling.evidence = correction.origin
                if correction.is_override or fold(correction.team) not in renamed:
                    corrected[spelling] = correction
    return corrected
