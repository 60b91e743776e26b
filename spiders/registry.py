"""The sources. A new one is a module in this package and a line here."""

from dataclasses import dataclass

from footballrank.common.reports import MATCH_REPORT, RANKING_REPORT
from footballrank.common.table import Column


@dataclass(frozen=True)
class Source:
    """Its module defines a spider and `extract(pages)`, which gives `columns` as an Arrow table or a data frame."""

    name: str
    description: str
    is_default: bool = True
    columns: tuple[Column, ...] = MATCH_REPORT

    @property
    def identifier(self) -> str:
        return self.name.replace("-", "_")

    @property
    def module(self) -> str:
        return f"footballrank.spiders.{self.identifier}"


# Where sources disagree about a match, the earlier one here takes precedence.
SOURCES = {
    source.name: source
    for source in (
        Source("internationals", "martj42's results of men's national teams since 1872"),
        Source("fifa-matches", "FIFA's match feed, men's senior national teams"),
        Source("fifa-ranking", "Every release of FIFA's men's ranking", columns=RANKING_REPORT),
        Source("leagues", "datasets/football-datasets: five leagues, with shots"),
        Source("football-data", "football-data.co.uk: odds, and more divisions", is_default=False),
        Source("openfootball", "openfootball: fixtures, stages and 90-minute scores"),
        Source("fussballdaten", "fussballdaten.de: league match days", is_default=False),
    )
}
