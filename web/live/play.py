"""The game: the reader pulls arms, then sees what three agents made of the same rewards."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

import tenarms as ta

ARMS, STEPS, GAMES, RUNS = 10, 50, 12, 20_000


@dataclass(frozen=True, kw_only=True)
class Game:
    kind = "play"

    agents: Mapping[str, ta.Agent]
    seed: int
    moral: str  # Shown under the results.
    caption: str
    alt: str

    def data(self) -> dict[str, Any]:
        rng = np.random.default_rng(self.seed)
        usual = ta.simulate(ta.GaussianBandit(ARMS), self.agents, runs=RUNS, steps=STEPS)
        return {
            "runs": RUNS,
            "moral": self.moral,
            "agents": [
                {
                    "name": name,
                    "colour": usual.styles[name]["color"],
                    "usual": round(STEPS * usual[name].score("reward").mean, 1),
                }
                for name in self.agents
            ],
            "games": [self.game(rng, seed) for seed in range(GAMES)],
        }

    def game(self, rng: np.random.Generator, seed: int) -> dict[str, Any]:
        values = rng.normal(size=ARMS).round(2)
        rewards = rng.normal(values, size=(STEPS, ARMS)).round(2)
        bandit = ta.TableBandit(rewards, values=values)
        result = ta.simulate(bandit, self.agents, runs=1, steps=STEPS, seed=seed, trace=True)
        return {
            "values": values.tolist(),
            "rewards": rewards.tolist(),
            "actions": [outcome.actions[0].tolist() for outcome in result.values()],
        }

    def draw(self, data: dict[str, Any]) -> Any:
        """The arms that each agent pulled in the first game."""
        game, steps = data["games"][0], np.arange(1, STEPS + 1)
        plot = ta.plots.panels(["Arm"] * len(self.agents), "Step")
        plot.figure.set_figheight(5.6)
        for ax, agent, actions in zip(plot.axes, data["agents"], game["actions"], strict=True):
            total = np.array(game["rewards"])[steps - 1, actions].sum()
            ax.axhline(np.argmax(game["values"]), color="#e8c25a", lw=3, label="best arm")
            ax.plot(steps, actions, "o", color=agent["colour"], ms=4, clip_on=False)
            ax.set_title(f"{agent['name']} earned {total:.1f}", loc="left", size=11)
            ax.set(ylim=(-0.6, ARMS - 0.4), yticks=range(0, ARMS, 3))
            ax.label_outer()
            ta.plots.step_axis(ax, STEPS)
            ta.label_lines(ax)
        return plot.figure
