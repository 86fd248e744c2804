import numpy as np
import pytest
from click.testing import CliRunner

from engine.hints.features import ending_inputs
from engine.hints.packed import ONES, surplus, total
from engine.hints.styles import Style
from engine.hints.training.fitting import gradients, untrained
from engine.hints.training.games import Games
from engine.hints.training.play import mixed_games, play_out
from engine.hints.value import Model, ValueNet, shipped
from training.train_hints import main


@pytest.fixture(scope="module")
def played():
    rng = np.random.default_rng(0)
    net, habits = untrained(rng)
    games = mixed_games(60, habits, rng)
    return games, net, play_out(games, net, net, width=2, exploring=0.2)


def dealt(players):
    styles, house = np.full((20, 5), Style.SHREWD), np.zeros((4, 20), bool)
    return Games(np.full(20, players), styles, house, shipped().habits, np.random.default_rng(0))


def test_training_games_finish_and_lose_no_card(played):
    games, _, examples = played
    undrawn = (games.decks * (np.arange(52) < games.stock[:, None])).sum(axis=1)
    assert (games.laid + games.hands.sum(axis=1) + undrawn == 2 * ONES).all()
    assert (total(games.bottoms) <= 4).all()
    assert not len(games.running())
    assert 0 <= examples.targets.min() < examples.targets.max() <= 1


def test_the_outlook_does_not_depend_on_hidden_cards():
    games = dealt(3)
    games.turn[:] = 0
    before = games.outlook(np.arange(20))
    games.hands[:, 1] = games.decks[:, :7].sum(axis=1)
    games.decks = games.decks[:, ::-1]
    after = games.outlook(np.arange(20))
    assert np.array_equal(after.inputs, before.inputs)
    assert np.array_equal(after.guesses, before.guesses)


def test_a_guessed_hand_has_the_right_size_and_only_unseen_cards():
    games = dealt(3)
    outlook = games.outlook(np.arange(20))
    unseen = 2 * ONES - games.laid - outlook.start.hand
    assert (total(outlook.guesses) == 7).all()
    assert not surplus(outlook.guesses, unseen[:, None, None]).any()


def test_with_two_players_and_no_stock_every_guess_is_the_other_hand():
    games = dealt(2)
    games.turn[:] = 0
    games.hands[:, 1] += games.decks[:, :34].sum(axis=1)
    games.stock[:] = 0
    assert (games.outlook(np.arange(20)).guesses == games.hands[:, 1, None, None]).all()


def test_gradients_match_finite_differences(played):
    _, net, examples = played
    net, examples = ValueNet(*(weights.astype(np.float64) for weights in net)), examples.take(np.arange(50))
    inputs = ending_inputs(examples.endings, examples.beliefs, examples.guesses, examples.draws)

    def loss(net):
        chances, targets = net.layers(net.primed(examples.outlook_inputs), inputs)[-1], examples.targets
        return -np.mean(targets * np.log(chances) + (1 - targets) * np.log(1 - chances))

    for name, slope in gradients(net, examples)._asdict().items():
        nudged = net._replace(**{name: getattr(net, name) + 1e-7 * np.sign(slope)})
        assert (loss(nudged) - loss(net)) / 1e-7 == pytest.approx(np.abs(slope).sum(), rel=0.01)


def test_the_training_command_writes_a_net_that_has_learned_something(tmp_path):
    result = CliRunner().invoke(main, [str(tmp_path / "net.npz"), "--batches", "2", "--games", "30"])
    assert (result.exit_code, [path.name for path in tmp_path.iterdir()]) == (0, ["net.npz"])
    with (tmp_path / "net.npz").open("rb") as file:
        assert Model.load(file).net.bias1.any()
