"""Live figures, used by keyboard and by touch as a reader would."""

import numpy as np
import pytest
from playwright.sync_api import expect

import tenarms as ta
from tests.site.audit import sticking_out, violations
from tests.site.pages import live_data, number
from web.live.catalogue import FIGURES
from web.live.steps import VALUES


def numbers(cells):
    return [number(text) for text in cells.all_text_contents()]


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_a_slider_shows_the_packages_numbers(open_page):
    ucb = ta.simulate(ta.GaussianBandit(), {"UCB, c = 0.5": ta.UCB(0.5)})["UCB, c = 0.5"]
    page = open_page("chapters/08-ucb")
    figure = page.locator("#live-ucb-c")
    row = figure.locator("tbody tr").first

    figure.get_by_role("slider").focus()
    press(page, "ArrowLeft", "ArrowLeft")
    expect(figure.get_by_role("slider")).to_have_attribute("aria-valuetext", "0.5")
    expect(row).to_contain_text("UCB, c = 0.5")
    expect(row).to_contain_text(str(ucb.score("reward")))

    # The line itself, read back against the grid lines at 0 and 1.
    level = {
        t.text_content(): float(t.get_attribute("y"))
        for t in figure.locator("text[text-anchor=end]").all()
    }
    path = figure.locator(".chart .curve").last.get_attribute("d")
    heights = np.array([float(point.split()[1]) for point in path[1:].split("L")])
    drawn = (heights - level["0"]) / (level["1"] - level["0"])
    steps = np.array(live_data("ucb-c")["steps"])
    assert drawn == pytest.approx(ucb.reward.mean[steps - 1], abs=1e-4)

    press(page, "Tab", "ArrowRight", "Tab", "ArrowRight", "Tab", "Home", *["ArrowRight"] * 10)
    expect(figure.locator("thead")).to_contain_text("Optimal actionStep 11")
    expected = [100 * ucb.optimal.mean[10], 100 * ucb.score("optimal").mean]
    assert numbers(row.locator("td")) == pytest.approx(expected, abs=0.051)
    press(page, "End")
    expect(figure.locator("thead")).to_contain_text("Step 50")


def test_a_finger_moves_the_slider_and_reads_the_curve(open_page):
    figure = open_page("chapters/03-epsilon-greedy", width=375, has_touch=True).locator(
        "#live-epsilon"
    )
    slider = figure.get_by_role("slider")
    slider.tap(position={"x": slider.bounding_box()["width"] - 4, "y": 15})
    figure.locator(".chart").tap(position={"x": 30, "y": 100})
    expect(figure.locator("tbody th").first).to_have_text("ε = 1")
    expect(figure.locator("thead th").nth(1)).to_have_text("Step 1")


def test_a_step_through_shows_what_the_agent_held(open_page):
    run = ta.watch(ta.GaussianBandit(values=VALUES), ta.UCB(2), 60, FIGURES["step-ucb"].seed)
    page = open_page("chapters/08-ucb")
    figure = page.locator("#live-step-ucb")
    slider = figure.get_by_role("slider")

    slider.focus()
    press(page, *["ArrowRight"] * 8, "Tab", "Enter", "Tab", "Enter", "Enter")  # Back, Next, Next
    expect(slider).to_have_attribute("aria-valuetext", "10 of 60")
    for heading, name in {"Estimate": "estimates", "Bonus": "bonuses", "Pulls": "counts"}.items():
        shown = numbers(figure.get_by_role("row", name=heading).locator("td"))
        assert shown == pytest.approx(run.before[name][9], abs=0.005)
    expect(figure.locator("thead .pulled")).to_have_text(f"Arm {run.actions[9]}")

    slider.fill("57")
    figure.get_by_role("button", name="Play").press("Enter")
    expect(slider).to_have_attribute("aria-valuetext", "60 of 60")
    expect(figure.get_by_role("button", name="Play")).to_be_visible()


@pytest.mark.parametrize(("name", "scheme"), [("index", "light"), ("chapters/01-testbed", "dark")])
def test_the_game_pays_reader_and_agents_from_one_table(open_page, name, scheme):
    page = open_page(name, width=375, color_scheme=scheme)
    panel = page.locator(".panel.play")
    index = int(panel.get_attribute("data-game"))
    game, pulls = live_data("play")["games"][index], [3, *range(10), *[7] * 39]

    panel.get_by_role("button", name="Pull arm 3").press("Enter")
    press(page, *map(str, pulls[1:-1]))
    expect(panel.locator(".truth, table")).to_have_count(0)
    press(page, "7", "7")  # The 51st pull does nothing.

    bandit = ta.TableBandit(game["rewards"], values=game["values"])
    agents = {"greedy": ta.EpsilonGreedy(0), "ε-greedy": ta.EpsilonGreedy(0.1), "UCB": ta.UCB(2)}
    result = ta.simulate(bandit, agents, runs=1, steps=50, seed=index)
    totals = [
        bandit.rewards[range(50), pulls].sum(),
        *(o.reward.mean.sum() for o in result.values()),
    ]
    assert numbers(panel.locator("td b")) == pytest.approx(totals, abs=0.051)
    expect(panel.locator(".plot .truth")).to_have_count(10)
    expect(panel.locator(".story")).to_contain_text(f"Arm {np.argmax(game['values'])} was the best")
    assert violations(page) + sticking_out(page) == []

    panel.get_by_role("button", name="New arms").press("Enter")
    expect(panel).not_to_have_attribute("data-game", str(index))
    expect(panel.get_by_role("button", name="Pull arm 0")).to_be_focused()
    expect(panel.locator(".score")).to_contain_text("Pulls left 50")


def test_a_still_picture_stands_in_for_print_and_without_javascript(open_page):
    page = open_page("chapters/08-ucb")
    picture, panel = page.locator("#live-ucb-c img"), page.locator("#live-ucb-c .panel")
    expect(panel).to_be_visible()
    expect(picture).to_be_hidden()
    page.emulate_media(media="print")
    expect(panel).to_be_hidden()
    expect(picture).to_be_visible()

    plain = open_page("chapters/08-ucb", java_script_enabled=False)
    expect(plain.locator("#live-ucb-c img")).to_be_visible()
