import numpy as np
import pytest
import torch
from echo import Echo, echo_episodes

from python_agent.config.schema import Ppo, Training
from python_agent.learning.algorithms.learner import Learner
from python_agent.learning.algorithms.ppo import RunningReturns, advantages_of, update
from python_agent.learning.episode import Episode, sample_actions

REWARDS, VALUES = np.array([1.0, 0.0, 2.0]), np.array([0.5, 1.0, 0.25])


def test_advantages_match_arithmetic_done_by_hand():
    # The TD errors are 1 + 0.9 - 0.5, 0.225 - 1 and 2 - 0.25; each step back weighs 0.9 * 0.5.
    expected = [1.4 + 0.45 * (-0.775 + 0.45 * 1.75), -0.775 + 0.45 * 1.75, 1.75]
    assert advantages_of(REWARDS, VALUES, 0.9, 0.5) == pytest.approx(expected)


def test_lambda_1_gives_the_discounted_return_less_the_value():
    assert advantages_of(REWARDS, VALUES, 0.5, 1) == pytest.approx(np.array([1.5, 1.0, 2.0]) - VALUES)


def test_an_episode_that_was_cut_off_goes_on_from_its_last_value():
    expected = np.array([1.5 + 0.125 * 8, 1.0 + 0.25 * 8, 2.0 + 0.5 * 8]) - VALUES
    assert advantages_of(REWARDS, VALUES, 0.5, 1, last_value=8) == pytest.approx(expected)


def earning(rewards, last_value=None):
    return Episode({}, {}, np.zeros(len(rewards)), rewards=np.array(rewards, float), last_value=last_value)


def test_taking_off_the_mean_favours_neither_long_episodes_nor_short_ones():
    episodes, gamma, returns = (
        [earning([5]), earning([0, 0, 0, 5]), earning([1, 1], 7)],
        0.5,
        RunningReturns(),
    )
    centred, spread = returns.normalised(episodes, gamma), returns.variance**0.5
    for episode, rewards in zip(episodes, centred, strict=True):
        discounts = gamma ** np.arange(len(rewards) + 1)
        before = np.append(episode.rewards, episode.last_value or 0) @ discounts
        # A learned value is centred too.
        after = (
            np.append(rewards * spread, episode.last_value - returns.mean if episode.last_value else 0)
            @ discounts
        )
        assert after == pytest.approx(before - returns.mean)


def test_running_normalisation_centres_and_scales_returns_and_follows_them():
    returns, rng = RunningReturns(), np.random.default_rng(0)
    for mean in [5] * 3 + [50] * 150:
        totals = [
            earned.sum()
            for earned in returns.normalised(list(map(earning, rng.normal(mean, 2, (200, 3)))), 1)
        ]
    assert (np.mean(totals), np.std(totals)) == pytest.approx((0, 1), abs=0.2)


def test_sampling_follows_the_probabilities_and_never_takes_a_masked_action():
    actions, log_probs = sample_actions(np.tile([0, 0.25, 0, 0.75, 0], (4000, 1)), np.random.default_rng(0))
    assert np.bincount(actions, minlength=5) / 4000 == pytest.approx([0, 0.25, 0, 0.75, 0], abs=0.02)
    assert set(actions) == {1, 3}
    assert np.exp(log_probs) == pytest.approx(np.where(actions == 1, 0.25, 0.75))


def learn_to_echo(rounds, ppo=None, **training):
    torch.manual_seed(0)
    rng = np.random.default_rng(0)
    learner = Learner(
        Echo(), Training(**{"learning_rate": 0.01, "batch_size": 16, "device": "cpu", **training})
    )
    returns, shares = RunningReturns(), []
    for number in range(rounds):
        episodes = echo_episodes(learner, 32, rng)
        shares.append(np.mean([episode.rewards.sum() for episode in episodes]))
        logged = update(learner, episodes, Ppo(**ppo or {}), number / rounds, rng, returns)
    return shares, logged, learner.network.head.weight.detach()


def test_ppo_learns_from_a_reward_at_the_end():
    shares, logged, _ = learn_to_echo(15)
    assert shares[0] < 0.6
    assert shares[-1] > 0.9
    assert {"kl", "clip_fraction", "explained_variance", "entropy"} <= set(logged)


@pytest.mark.parametrize(
    "change",
    [
        {"learning_rate": 0.001},
        {"batch_size": 4},
        {"gamma": 0.5},
        {"gradient_clipping": 1e-7},
        {"ppo": {"epochs": 1}},
        {"ppo": {"clip_range": 0.01}},
        {"ppo": {"gae_lambda": 0.1}},
        {"ppo": {"value_weight": 5}},
        {"ppo": {"entropy_weight": 1}},
    ],
    ids=str,
)
def test_each_learning_setting_changes_the_weights(change):
    assert not torch.allclose(learn_to_echo(2)[2], learn_to_echo(2, **change)[2], atol=1e-4)


@pytest.mark.gpu
@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")
def test_ppo_learns_on_cuda_in_either_precision():
    full, mixed = (learn_to_echo(15, device="cuda", use_mixed_precision=mixed) for mixed in (False, True))
    assert min(full[0][-1], mixed[0][-1]) > 0.9
    assert not torch.equal(full[2], mixed[2])
