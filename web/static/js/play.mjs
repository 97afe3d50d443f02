// The game: pull arms, then see the true values and what the agents made of the same rewards.
import { button, grouped, html, number, scale } from "./drawing.mjs";

const sum = (values) => values.reduce((total, value) => total + value, 0);
const signed = (value) => (value > 0 ? "+" : "") + number(value, 2);

export function mount(panel, { agents, games, runs, moral }) {
  // One scale for all games, so that it gives nothing away.
  const reach = Math.max(...games.flatMap(({ rewards }) => rewards.flat().map(Math.abs)));
  const percent = scale([-reach, reach], [2, 98]);
  const mark = (kind, level, more = "") =>
    html("i", { class: kind, style: `bottom: ${percent(level)}%; ${more}` });

  function start(index) {
    const game = games[index];
    const steps = game.rewards.length;
    const pulls = [];
    const earned = (actions) => sum(actions.map((arm, t) => game.rewards[t][arm]));
    const score = html("p", { class: "score" });
    const story = html("p", { class: "story", "aria-live": "polite" }, "Pick any arm to pull it.");

    const arms = game.values.map((_, arm) => {
      const [plot, tally] = [html("span", { class: "plot" }, mark("zero", 0)), html("small")];
      const [before, after] = ["Pull arm ", ""].map((text) => html("span", { class: "visually-hidden" }, text));
      const attributes = { type: "button", class: "arm", click: () => pull(arm) };
      const element = html("button", attributes, plot, before, html("b", {}, arm), tally, after);
      return { element, plot, tally, after, rewards: [] };
    });

    function showScore() {
      score.replaceChildren(
        html("span", {}, "Pulls left ", html("b", {}, steps - pulls.length)),
        html("span", {}, "Earned ", html("b", {}, number(earned(pulls), 1))),
      );
    }

    function pull(arm) {
      if (pulls.length === steps) return;
      const reward = game.rewards[pulls.length][arm];
      const { plot, tally, rewards } = arms[arm];
      pulls.push(arm);
      rewards.push(reward);
      const average = sum(rewards) / rewards.length;
      panel.querySelector(".latest")?.classList.remove("latest");
      plot.querySelector(".average")?.remove();
      const aside = `left: ${30 + ((rewards.length * 17) % 41)}%`; // Dots must not hide each other.
      plot.append(mark("dot latest", reward, aside), mark("average", average));
      tally.textContent = number(average, 1);
      const count = rewards.length === 1 ? "1 pull" : `${rewards.length} pulls`;
      story.textContent = `Arm ${arm} paid ${signed(reward)}. Its average is ${signed(average)} after ${count}.`;
      showScore();
      if (pulls.length === steps) reveal();
    }

    function reveal() {
      const best = game.values.indexOf(Math.max(...game.values));
      arms.forEach(({ element, plot, after }, arm) => {
        plot.append(mark("truth", game.values[arm]));
        element.classList.toggle("pulled", arm === best);
        element.ariaDisabled = true;
        after.textContent = `true value ${signed(game.values[arm])}`;
      });
      legend.append(html("span", {}, html("i", { class: "swatch truth" }), "true value"));
      story.textContent =
        `Arm ${best} was the best, with a true value of ${signed(game.values[best])}. ` +
        `Pulling it every time would have earned ${number(earned(pulls.map(() => best)), 1)}.`;
      const players = [
        { name: "You", colour: "#222", actions: pulls },
        ...agents.map((agent, i) => ({ ...agent, actions: game.actions[i] })),
      ];
      const rows = players.map(({ name, colour, actions, usual }) => {
        const cells = actions.map((arm) => html("i", { class: arm === best && "best" }));
        const hits = `${actions.filter((arm) => arm === best).length} of ${steps}`;
        const strip = { class: "strip", role: "img", "aria-label": hits, title: hits };
        return html(
          "tr",
          { style: `--colour: ${colour}` },
          html("th", { scope: "row" }, name),
          html("td", {}, html("span", strip, cells)),
          html("td", {}, html("b", {}, number(earned(actions), 1))),
          html("td", {}, usual === undefined ? "" : number(usual, 1)),
        );
      });
      const headings = ["Player", "On the best arm", "Earned", "Usually"];
      const head = html("tr", {}, headings.map((text) => html("th", { scope: "col" }, text)));
      const note = `One game is mostly luck; “usually” is the average of ${grouped(runs)}. ${moral}`;
      story.after(
        html("table", {}, html("thead", {}, head), html("tbody", {}, rows)),
        html("p", { class: "note" }, note),
      );
      again.classList.add("button-primary");
    }

    const again = button("New arms", () => start((index + 1) % games.length)[0].element.focus());
    const legend = html(
      "p",
      { class: "note legend" },
      html("span", {}, html("i", { class: "swatch dot" }), "a reward"),
      html("span", {}, html("i", { class: "swatch average" }), "your average"),
    );
    const keydown = ({ key, ctrlKey, metaKey, altKey }) => {
      if (/^\d$/.test(key) && !(ctrlKey || metaKey || altKey)) arms[key].element.click();
    };
    panel.dataset.game = index;
    panel.replaceChildren(
      html("div", { class: "toolbar" }, score, again),
      html("div", { class: "arms", keydown }, arms.map(({ element }) => element)),
      legend,
      story,
    );
    showScore();
    return arms;
  }

  start(Math.floor(Math.random() * games.length));
}
