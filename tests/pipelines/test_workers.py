"""Steps in the background."""

import threading
import time

import pytest

from footballrank.pipelines.graph import all_steps, parents_of
from footballrank.pipelines.workers import Workers

STEPS = {step.name: step for step in all_steps()}


def test_steps_overlap_but_each_runs_once_after_its_parents_and_none_during_reclaiming():
    running, ended, at_once, while_reclaiming = set(), [], [], []

    def run(step):
        assert all(parent.name in ended for parent in parents_of(step))
        running.add(step.name)
        time.sleep(0.005)
        at_once.append(len(running))
        running.remove(step.name)
        ended.append(step.name)

    workers = Workers(lambda step: step.group == "rankings", lambda: while_reclaiming.append(set(running)), run)
    workers.start([STEPS["normalise"]])
    for outcome in workers.start(all_steps()):
        outcome.result()
    workers.stop(print)
    assert sorted(ended) == sorted(STEPS)
    assert max(at_once) > 1
    assert while_reclaiming == [set()]


@pytest.mark.parametrize("stage", ["clear", "run"])
def test_a_failure_reaches_what_follows_from_the_step_and_nothing_else(stage):
    def fail(step):
        if step.name == "rank_pi":
            raise LookupError

    stages = {"clear": lambda step: False, "run": lambda step: None, stage: fail}
    workers = Workers(reclaim=print, **stages)
    outcomes = dict(zip(STEPS, workers.start(all_steps()), strict=True))
    failed = {name for name, outcome in outcomes.items() if isinstance(outcome.exception(), LookupError)}
    workers.stop(print)
    assert failed == {"rank_pi", "score_forecasts", "keep_forecasts", "score_track_record", "report"}


def test_stopping_interrupts_what_runs_and_starts_nothing_more():
    began, interrupted, seen = threading.Event(), threading.Event(), []

    def run(step):
        seen.append(step.name)
        if step.name == "normalise":
            began.set()
            interrupted.wait()

    workers = Workers(lambda step: False, print, run)
    workers.start([STEPS["report"]])
    began.wait()
    workers.stop(interrupted.set)
    assert "detect_hosts" not in seen
