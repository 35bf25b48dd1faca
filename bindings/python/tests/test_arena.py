import statistics
import sys
from collections import defaultdict

import pytest
from support import GAMES, SEATS

import stich
from stich import errors, v1
from stich_engine import Estimate, arena, move_text

CONTRACTS = ["no tricks", "no clubs", "no queens", "king and last trick", "solitaire"]


def first(view):
    return view.legal_moves[0]


def last(view):
    return stich.format_action(view.legal_moves[-1])


@pytest.mark.parametrize("against", ["random", "heuristic", "search"])
def test_the_same_seed_gives_the_same_figures(against):
    def measured(seed):
        return arena(first, against, deals=3, seed=seed, simulations=200)

    assert measured(1) == measured(1)
    assert measured(1).total != measured(2).total


def test_the_luck_of_the_cards_cancels_out_between_equals():
    points = arena(first, against=first, deals=5)
    assert list(points.contracts) == CONTRACTS
    for it in [points.total, *points.contracts.values()]:
        assert it.samples == pytest.approx([0] * 5, abs=1e-9)
    places = arena("heuristic", "heuristic", game="bauernheinrich", deals=5)
    assert (places.total.samples, places.contracts) == ((2.5,) * 5, {})
    assert str(places) == "mean place  2.50 ± 0.00"


def test_the_bot_gets_each_hand_of_a_deal_once_and_never_sees_another():
    openings = defaultdict(dict)

    def noting(view):
        assert [it.seat for it in view.hands if it.cards] == [view.viewer] == [view.turn]
        openings[view.match_id].setdefault(view.round, view.hands[view.viewer - 1])
        return first(view)

    arena(noting, "heuristic", deals=2)
    matches = list(openings.values())
    assert [it[1].seat for it in matches] == SEATS * 2
    for rotations in (matches[:4], matches[4:]):
        for round in range(1, 6):
            assert len({stich.format_card(c) for it in rotations for c in it[round].cards}) == 52
    assert matches[0][1] != matches[4][1]


def test_the_figures_are_the_points_that_the_views_showed():
    totals = {}

    def noting(view):
        if view.round == 2:
            points = [it.points for it in view.hardenberg.totals]
            own = points.pop(view.viewer - 1)
            totals[view.match_id] = own - statistics.mean(points)
        return first(view)

    result, leads = arena(noting, "heuristic", deals=3), list(totals.values())
    means = [statistics.mean(leads[at : at + 4]) for at in (0, 4, 8)]
    assert result.contracts["no tricks"].samples == pytest.approx(means)
    assert result.total.mean == pytest.approx(sum(it.mean for it in result.contracts.values()))


def test_the_interval_is_students():
    # The quantiles are from a table of the t distribution.
    assert Estimate((1.0, 3.0)).margin == pytest.approx(12.706, abs=1e-3)
    many = Estimate((0.0, 2.0) * 50)
    assert (many.mean, many.margin) == (1, pytest.approx(1.984 / 99**0.5, abs=1e-4))


def test_the_built_in_bots_rank_as_the_manual_says():
    lead = arena("heuristic", "random", deals=300).total
    assert abs(lead.mean - 190.0) < 2 * lead.margin < 20
    place = arena("search", "heuristic", game="bauernheinrich", deals=20, simulations=400).total
    assert place.mean + place.margin < 2.5


def test_two_results_are_compared_deal_by_deal():
    a, b = (arena(it, "heuristic", deals=10, seed=1) for it in (first, last))
    assert (a - b).total.mean == pytest.approx(a.total.mean - b.total.mean)
    assert (a - a).contracts["solitaire"].margin == 0 < (a - b).contracts["solitaire"].margin
    with pytest.raises(ValueError, match="same game, house rules, deals and seed"):
        a - arena(last, "heuristic", deals=10, seed=2)


@pytest.mark.parametrize("game", GAMES)
def test_a_bot_that_is_given_games_sees_its_view_and_no_true_hand_but_its_own(game):
    views, drawn, seen = [], [], []

    def of_views(view):
        view.ClearField("match_id")
        views.append(view)
        return first(view)

    def of_games(game):
        seen.append(game.view())
        drawn.append([game.view(seat).hands[seat - 1] for seat in SEATS])
        return move_text(game.legal_moves()[0])

    expected = arena(of_views, of_views, game=game, deals=2)
    assert arena(of_games, of_games, game=game, deals=2, gives="game") == expected
    assert seen == views
    second = views[1].viewer - 1
    assert drawn[0][second] != views[1].hands[second]


def test_the_built_in_bots_challenge_a_false_pass_that_they_can_prove():
    def cheat(view):
        has_passed = view.match_id in passed
        if view.hardenberg.contract == v1.CONTRACT_SOLITAIRE and not has_passed:
            passed.add(view.match_id)
            return "pass"
        return first(view)

    passed = set()
    assert arena(cheat, "heuristic", deals=10).contracts["solitaire"].mean < -100
    passed = set()
    with pytest.raises(errors.MustPlay, match="may not pass while a card fits"):
        arena(cheat, "heuristic", deals=10, refuse_false_pass=True)


def test_a_bot_is_asked_again_after_a_side_action():
    asked = []

    def eager(view):
        asked.extend(view.side_actions[:1])
        return [*view.side_actions, *view.legal_moves][0]

    assert arena(eager, "heuristic", deals=2) == arena(first, "heuristic", deals=2)
    assert {it.WhichOneof("kind") for it in asked} == {"request_end", "challenge"}


def test_a_bots_mistake_or_exception_reaches_the_caller():
    with pytest.raises(errors.ActionNotAvailable, match="cannot take"):
        arena(lambda view: "take", "random")
    with pytest.raises(TypeError, match="not NoneType"):
        arena(lambda view: None, "random")
    with pytest.raises(ZeroDivisionError):
        arena(lambda view: 1 / 0, "random")


def test_the_bar_is_shown_on_request_and_not_in_a_log(capsys):
    arena(first, "random", deals=7)
    assert capsys.readouterr().err == ""
    arena(first, "random", deals=7, progress=True)
    assert "0/7" in capsys.readouterr().err


def test_a_wrong_move_says_whose_it_was_and_where():
    def slip(view):
        return None if view.round == 3 else view.legal_moves[0]

    with pytest.raises(TypeError) as caught:
        arena("heuristic", slip, deals=2)
    assert caught.value.game.round == 3
    if sys.version_info >= (3, 11):
        assert "`against`" in caught.value.__notes__[0]
