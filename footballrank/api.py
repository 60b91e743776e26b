"""The Python API: each command as a method that returns a data frame."""

from footballrank.features.accuracy import accuracy
from footballrank.features.aliases import aliases
from footballrank.features.changes import changes, refreshes
from footballrank.features.explain import explain
from footballrank.features.import_ import import_files, imports, remove_import
from footballrank.features.lineage import lineage, ranking_lineage
from footballrank.features.lineup import lineup
from footballrank.features.models import models
from footballrank.features.predict import predict, score_grid
from footballrank.features.rank import rank
from footballrank.features.refresh import materialize, refresh
from footballrank.features.report import report
from footballrank.features.reproduce import reproduce
from footballrank.features.simulate import simulate
from footballrank.features.status import status
from footballrank.features.track_record import track_record
from footballrank.features.tune import tune
from footballrank.features.verify import verify
from footballrank.home import Home


class FootballRank(Home):
    """A home. It holds no connection: each call sees the warehouse as last published, and none blocks a refresh."""

    refresh = refresh
    materialize = materialize
    import_files = import_files
    imports = imports
    remove_import = remove_import
    aliases = aliases

    rank = rank
    accuracy = accuracy
    predict = predict
    score_grid = score_grid
    track_record = track_record
    simulate = simulate
    lineup = lineup
    report = report

    status = status
    models = models
    lineage = lineage
    ranking_lineage = ranking_lineage
    explain = explain
    changes = changes
    refreshes = refreshes
    verify = verify

    tune = tune
    reproduce = reproduce
