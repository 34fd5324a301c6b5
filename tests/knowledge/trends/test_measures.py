import numpy as np
import pytest
from scipy.stats import power_divergence

from semplex.core.ragged import Ragged
from semplex.knowledge.trends.growth import LEAST_RATIO, find_shifts, growth
from semplex.knowledge.trends.lists import DECAY_STEP, edit_distance, f_score, follow, runs, volatility
from semplex.knowledge.trends.tally import Stretch, Tally


def tally_of(*series, documents=100):
    """Each series is a concept's count by period."""
    counts = np.array(series).T
    periods, concepts = counts.shape
    sizes = np.broadcast_to(documents, periods)
    cells = Ragged.of([range(concepts)] * periods)
    return Tally(np.arange(concepts), np.ones(concepts), cells, counts.ravel(), sizes, 10 * sizes)


def test_growth_is_the_root_of_the_g_statistic():
    odds = LEAST_RATIO * 100 / 300
    statistic = power_divergence([30, 12], [42 * odds / (1 + odds), 42 / (1 + odds)], lambda_=0).statistic
    scores = growth(Stretch(np.array([30, 4, 0]), 100, 1000), Stretch(np.array([12, 12, 5]), 300, 3000))
    assert scores == pytest.approx([statistic**0.5, 0, 0])


def test_longer_documents_are_no_growth():
    assert not growth(Stretch(np.array([60]), 100, 3000), Stretch(np.array([20]), 100, 1000)).any()


def test_a_change_must_last_and_neither_size_nor_a_past_burst_rises():
    tally = tally_of([1] * 8 + [30] * 8, [30] * 8 + [1] * 8, [90] * 16, [0] * 9 + [80] * 3 + [0] * 4)
    rising = find_shifts(tally, is_rising=True)
    assert np.flatnonzero(rising.scores).tolist() == [0]
    assert rising.since[0] == 8
    assert np.flatnonzero(find_shifts(tally, is_rising=False).scores).tolist() == [1, 3]


def test_steady_rates_in_a_growing_collection_neither_rise_nor_fade():
    chance, sizes = np.random.default_rng(0), np.arange(1, 21) * 50
    tally = tally_of(*chance.binomial(sizes, chance.uniform(0.002, 0.3, (500, 1))), documents=sizes)
    assert not find_shifts(tally, True).scores.any()
    assert not find_shifts(tally, False).scores.any()


def test_the_decay_grows_with_each_fall_and_starts_again_after_a_pause():
    tally = tally_of([0, 0, 0, 0, 0, 0, 60, 50, 55, 52, 0, 70])
    decays = [
        growth(tally.between(step.period, step.period + 1), tally.between(0, step.period))[0] / step.scores[0]
        for step in follow(tally)
        if step.scores[0]
    ]
    assert decays == pytest.approx([1, 1 + DECAY_STEP, 1 + DECAY_STEP, 1 + 2 * DECAY_STEP, 1])


def test_no_step_depends_on_a_later_period():
    series = np.random.default_rng(1).poisson(np.linspace(1, 30, 12), (40, 12))
    for early, whole in zip(follow(tally_of(*series[:, :7])), follow(tally_of(*series)), strict=False):
        assert early.scores.tolist() == whole.scores.tolist()
        assert early.forecast.tolist() == whole.forecast.tolist()


def test_the_forecast_prefers_a_climb_with_one_poor_period_to_a_steady_share():
    *_, last = follow(tally_of([0, 0, 0, 0, 0, 0, 20, 30, 40, 5], [50] * 10))
    assert last.scores.tolist() == [0, 0]
    assert last.forecast[0] > last.forecast[1] == 0


@pytest.mark.parametrize(
    ("one", "other", "distance"),
    [("kitten", "sitting", 3), ("flaw", "lawn", 2), ("", "abc", 3), ("ab", "ab", 0)],
)
def test_edit_distance_is_levenshteins(one, other, distance):
    assert edit_distance(one, other) == edit_distance(other, one) == distance


def test_measures_of_lists():
    assert volatility(["abc", "abc", "abd", "xyz"]) == (0 + 1 + 3) / 9
    assert volatility(["abc"]) is volatility(["", ""]) is None
    assert runs(["ab", "a", "", "ba", "b"]) == {"a": [2, 1], "b": [1, 2]}
    assert f_score("ab", "bcd") == 0.4
