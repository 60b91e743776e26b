"""The compiled steps of the extended Kalman filter behind `dynamic`.

Each observation lowers the covariance by an outer product. Those are held back as `pending` rows and applied a few
dozen at a time by one matrix product, which is several times faster than a pass over the matrix for each. A team's
unknowns are aged only when it plays, and a forecast changes nothing.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from footballrank.ranking.compiled import vector_kernel
from footballrank.ranking.goals.evidence import (
    FEEDER_FOUNDERS,
    FORM,
    FOUNDERS,
    LEAD,
    LEVEL,
    MARKET_LEAD,
    MARKET_LEVEL,
    NEWCOMERS,
    OPENNESS,
    SHOT_LEVEL,
    SHOTS_PER_LEVEL,
    SIGNS,
    STRENGTH,
    USUAL_LEVEL,
    Event,
    Evidence,
    Indices,
)
from footballrank.ranking.goals.grids import LARGEST_MEAN
from footballrank.ranking.history import Floats

Singles = NDArray[np.float32]

LONG_AGO = -(10**9)
_ABSENT_AFTER_DAYS = 150
_DIVISION_CHANGE_VARIANCE = 0.01
_LARGEST_LEAD = 8.0
_LARGEST_SURPRISE = 4.0
_TYPICAL_OF_MATCHES = 200
_NEGLIGIBLE = np.float32(1e-12)
_FORECAST, _LEARN = int(Event.FORECAST), int(Event.LEARN)


class Constants(NamedTuple):
    """The settings that the kernels read."""

    drift: float
    weak_drift: float
    break_days: float
    founder_sd: float
    division_carry: float
    result_weight: float
    total_noise: float
    bend: float
    shot_noise: float
    shot_total_noise: float
    market_noise: float
    market_total_noise: float
    scale: float
    active_days: float


class Belief(NamedTuple):
    mean: Floats
    """The pool's unknowns, then each team's, then a spare one for empty seats."""
    covariance: Singles
    """The pool's unknowns, then each seat's."""
    pending: Singles
    owner: Indices
    """For each row of the covariance, its entry of the mean."""
    seat: Indices
    sitter: Indices
    turn: Indices
    """The order in which the teams last played, then the count of turns so far."""
    standing: Floats
    """A team's own block, while it has no seat."""
    last_played: Indices
    """Teams by the day of their last match anywhere, and of their last outside the feeder."""
    typical_strength: Floats
    place: Indices
    """The covariance rows of the current match's unknowns."""
    slope: Floats
    """How the current observation changes with them."""


@register_jitable
def goal_means(lead: Any, level: Any, bend: float) -> tuple[Any, Any]:
    """The home and away expected goals, of numbers or of arrays."""
    half = np.exp(np.minimum(np.maximum(lead, -_LARGEST_LEAD), _LARGEST_LEAD) / 2)
    both = half + 1 / half
    total = np.minimum(np.exp(level + bend * np.log(both / 2)), LARGEST_MEAN)
    return total * half / both, total / half / both


@vector_kernel
def walk(
    evidence: Evidence,
    constants: Constants,
    belief: Belief,
    done: int,
    end: int,
    held: int,
    may_grow: bool,
    signals: Floats,
    ratings: Floats,
) -> tuple[int, int]:
    """Go on until the pending rows or the seats run out. Returns the events done and the rows pending."""
    shared = len(evidence.shared)
    while done < end and held + SIGNS <= len(belief.pending):
        day, event, row = evidence.events[done, 0], evidence.events[done, 1], evidence.events[done, 2]
        if event == _FORECAST:
            signals[0, row], signals[1, row] = _forecast(evidence, constants, belief, row, day)
        elif event == _LEARN:
            if may_grow and belief.sitter[-2] >= 0:
                break
            for unknown in range(shared):
                belief.covariance[unknown, unknown] += evidence.shared[unknown, 2] * evidence.waited[row]
            for side in range(2):
                first = prepare(evidence, constants, belief, evidence.sides[row, side], day, evidence.entry[row], held)
                for trait in range(len(evidence.traits)):
                    belief.place[shared + side * len(evidence.traits) + trait] = first + trait
            held = _learn(evidence, constants, belief, row, held)
        elif ratings.shape[2]:
            _rate(evidence, constants, belief, day, ratings[0, row], ratings[1, row], ratings[2, row])
        done += 1
    return done, held


@vector_kernel
def _ageing(
    constants: Constants, trait: int, variance: float, days: float, idle: int, was_above: bool, entry: int, lead: float
) -> tuple[float, float, int]:
    """The share of a trait kept after `idle` days, the variance added, and the unknown that the rest comes from.

    `lead` is the team's strength over a typical team's, and `was_above` whether it last played outside the feeder.
    """
    has_moved = trait <= FORM and idle < -LONG_AGO // 2 and was_above != (entry < FEEDER_FOUNDERS)
    carry = constants.division_carry if has_moved else 1.0
    if trait != STRENGTH:
        kept = math.exp(-idle / days)
        return kept * carry, variance * (1 - kept * kept), FOUNDERS
    kept = math.exp((_ABSENT_AFTER_DAYS - idle) / days) if idle > _ABSENT_AFTER_DAYS else 1.0
    years = (idle + constants.break_days * min(max(idle - 20, 0) / 60, 1.0)) / 365
    drift = constants.drift**2 * years * math.exp(-constants.weak_drift * lead)
    if entry in (FOUNDERS, FEEDER_FOUNDERS):
        variance = constants.founder_sd**2
    added = drift * kept * kept + variance * (1 - kept * kept) + _DIVISION_CHANGE_VARIANCE * has_moved
    return kept * carry, added, NEWCOMERS if has_moved else entry


@vector_kernel
def _forecast(evidence: Evidence, constants: Constants, belief: Belief, row: int, day: int) -> tuple[float, float]:
    shared, traits, mean = len(evidence.shared), evidence.traits, belief.mean
    lead = level = 0.0
    for column in range(len(belief.place)):
        value = mean[min(column, shared)]
        if column >= shared:
            side, trait = divmod(column - shared, len(traits))
            team = evidence.sides[row, side]
            last, last_above = belief.last_played[team, 0], belief.last_played[team, 1]
            kept, _, source = _ageing(
                constants, trait, 0.0, traits[trait, 1], day - last, last == last_above, evidence.entry[row], 0.0
            )
            value = kept * mean[shared + team * len(traits) + trait] + (1 - kept) * mean[source]
        value *= evidence.features[row, column]
        lead += evidence.outlook[column] * value
        level += evidence.loadings[LEVEL, column] * value
    return lead, level


@vector_kernel
def _rate(
    evidence: Evidence, constants: Constants, belief: Belief, day: int, rating: Floats, scored: Floats, conceded: Floats
) -> None:
    """Every team that has played, against the average of those that still do, on neutral ground."""
    shared, traits, mean = len(evidence.shared), evidence.traits, belief.mean
    # Numba would compile each callee again for a bare constant.
    entry: Any = np.int64(NEWCOMERS)
    strengths = openness = count = 0.0
    for team in range(len(rating)):
        last, last_above = belief.last_played[team, 0], belief.last_played[team, 1]
        if last_above == LONG_AGO:
            continue
        rating[team] = constants.scale * mean[evidence.confederation[team]]
        for trait in range(OPENNESS + 1):
            kept, _, source = _ageing(
                constants, trait, 0.0, traits[trait, 1], day - last, last == last_above, entry, 0.0
            )
            value = kept * mean[shared + team * len(traits) + trait] + (1 - kept) * mean[source]
            if trait == OPENNESS:
                scored[team] = value
            else:
                rating[team] += constants.scale * value
        if day - last_above <= constants.active_days:
            strengths, openness, count = strengths + rating[team], openness + scored[team], count + 1
    for team in range(len(rating)):
        if not math.isnan(rating[team]):
            rating[team] -= strengths / count
            level = mean[USUAL_LEVEL] + scored[team] + openness / count
            scored[team], conceded[team] = goal_means(rating[team], level, constants.bend)


@vector_kernel
def prepare(
    evidence: Evidence, constants: Constants, belief: Belief, team: int, day: int, entry: int, held: int
) -> int:
    """Seat a team and age its unknowns to `day`. Returns their first row of the covariance."""
    traits, mean, covariance, pending = evidence.traits, belief.mean, belief.covariance, belief.pending
    own = len(evidence.shared) + team * len(traits)
    if belief.seat[team] < 0:
        _seat(belief, team, len(evidence.shared), held)
    first = len(evidence.shared) + belief.seat[team] * len(traits)
    last, last_above = belief.last_played[team, 0], belief.last_played[team, 1]
    lead = min(max(mean[own + STRENGTH] - belief.typical_strength[0], -3.0), 3.0)
    for trait in range(len(traits)):
        kept, added, source = _ageing(
            constants, trait, traits[trait, 0], traits[trait, 1], day - last, last == last_above, entry, lead
        )
        mean[own + trait] = kept * mean[own + trait] + (1 - kept) * mean[source]
        at, keep, take = first + trait, np.float32(kept if kept > 1e-6 else 0), np.float32(1 - kept)
        if kept < 1:
            for other in range(len(covariance)):
                covariance[at, other] = keep * covariance[at, other] + take * covariance[source, other]
            covariance[at, at] = keep * covariance[at, at] + take * covariance[at, source]
            for other in range(len(covariance)):
                covariance[other, at] = covariance[at, other]
            for other in range(held):
                pending[other, at] = keep * pending[other, at] + take * pending[other, source]
        covariance[at, at] += added
    belief.turn[-1] += 1
    belief.turn[team], belief.last_played[team, 0] = belief.turn[-1], day
    if entry < FEEDER_FOUNDERS:
        belief.last_played[team, 1] = day
        belief.typical_strength[0] += (mean[own + STRENGTH] - belief.typical_strength[0]) / _TYPICAL_OF_MATCHES
    return first


@vector_kernel
def _seat(belief: Belief, team: int, shared: int, held: int) -> None:
    """Take the first free seat, or else that of the team idle longest."""
    covariance, pending, sitter, traits = belief.covariance, belief.pending, belief.sitter, belief.standing.shape[1]
    chosen = 0
    for seat in range(len(sitter)):
        if sitter[seat] < 0:
            chosen = seat
            break
        if belief.turn[sitter[seat]] < belief.turn[sitter[chosen]]:
            chosen = seat
    first, leaver = shared + chosen * traits, sitter[chosen]
    if leaver >= 0:
        belief.seat[leaver] = -1
        for a in range(traits):
            for b in range(traits):
                belief.standing[leaver, a, b] = covariance[first + a, first + b]
                for other in range(held):
                    belief.standing[leaver, a, b] -= pending[other, first + a] * pending[other, first + b]
    for a in range(traits):
        for other in range(len(covariance)):
            covariance[first + a, other] = covariance[other, first + a] = 0
        for other in range(held):
            pending[other, first + a] = 0
        for b in range(a + 1):
            covariance[first + a, first + b] = covariance[first + b, first + a] = belief.standing[team, a, b]
        belief.owner[first + a] = shared + team * traits + a
    belief.seat[team], sitter[chosen] = chosen, team


@vector_kernel
def _learn(evidence: Evidence, constants: Constants, belief: Belief, row: int, held: int) -> int:
    """Update on each sign in turn. The score splits into a Poisson total and the home side's binomial share of it."""
    loadings, features, place, slope = evidence.loadings, evidence.features[row], belief.place, belief.slope
    home, away = evidence.seen[row, LEAD], evidence.seen[row, LEVEL]
    for sign in range(SIGNS):
        if math.isnan(evidence.seen[row, sign]):
            continue
        lead = expected = level = 0.0
        for column in range(len(place)):
            value = features[column] * belief.mean[belief.owner[place[column]]]
            lead += loadings[LEAD, column] * value
            level += loadings[LEVEL, column] * value
            expected += loadings[sign, column] * value
        for_home, for_away = goal_means(lead, level, constants.bend)
        total = for_home + for_away
        tilt = (for_home - for_away) / total
        mismatch = -constants.bend / 2 * math.log(1 - tilt * tilt)
        surprise, on_lead = evidence.seen[row, sign] - expected, 0.0
        if sign == LEAD:
            # The chance of a win less that of a defeat is close to this.
            result = math.tanh(0.85 * tilt * math.sqrt(total))
            pull = min(max((home - away - tilt * (home + away)) / 2, -_LARGEST_SURPRISE), _LARGEST_SURPRISE)
            pull += constants.result_weight * (np.sign(home - away) - result)
            from_result = constants.result_weight * 0.425 * math.sqrt(total) * (1 - result * result)
            information = (min(home + away, LARGEST_MEAN) / 4 + from_result) * (1 - tilt * tilt) + 1e-9
            surprise, noise = pull / information, (1 + constants.result_weight) / information
        elif sign == LEVEL:
            surprise = min(home + away - total, _LARGEST_SURPRISE * math.sqrt(total)) / total
            noise, on_lead = constants.total_noise / total, constants.bend * tilt / 2
        elif sign == MARKET_LEVEL:
            surprise, noise = surprise - mismatch, constants.market_total_noise**2
        elif sign == SHOT_LEVEL:
            surprise, noise = surprise - SHOTS_PER_LEVEL * mismatch, constants.shot_total_noise**2
        else:
            noise = (constants.market_noise if sign == MARKET_LEAD else constants.shot_noise) ** 2
        for column in range(len(place)):
            slope[column] = features[column] * (loadings[sign, column] + on_lead * loadings[LEAD, column])
        _observe(belief.mean, belief.covariance, belief.pending, belief.owner, place, slope, surprise, noise, held)
        held += 1
    return held


@vector_kernel
def _observe(
    mean: Floats,
    covariance: Singles,
    pending: Singles,
    owner: Indices,
    place: Indices,
    slope: Floats,
    surprise: float,
    noise: float,
    held: int,
) -> None:
    """Kalman's update for one number, which leaves its change to the covariance in the next pending row."""
    gain = pending[held]
    for at in range(len(gain)):
        gain[at] = 0
    for column in range(len(place)):
        if slope[column] != 0:
            weight, source = np.float32(slope[column]), covariance[place[column]]
            for at in range(len(gain)):
                gain[at] += weight * source[at]
    for earlier in range(held):
        overlap, source = 0.0, pending[earlier]
        for column in range(len(place)):
            overlap += slope[column] * source[place[column]]
        weight = np.float32(overlap)
        for at in range(len(gain)):
            gain[at] -= weight * source[at]
    variance = noise
    for column in range(len(place)):
        variance += slope[column] * gain[place[column]]
    step, shrink = surprise / variance, np.float32(1 / math.sqrt(variance))
    for at in range(len(gain)):
        mean[owner[at]] += step * gain[at]
    for at in range(len(gain)):
        # Subnormal numbers would slow the matrix product down many times.
        gain[at] = gain[at] * shrink if abs(gain[at]) > _NEGLIGIBLE else 0
