// A slider over precomputed settings, the curves for its stop, and their numbers in a table.
import { drawChart, key } from "./chart.mjs";
import { choice, grouped, html, number, slider, svg } from "./drawing.mjs";

const FORMATS = {
  reward: (mean, stderr) => `${number(mean, 2)} ± ${number(stderr, 2)}`,
  optimal: (mean, stderr) => `${number(100 * mean, 1)}% ± ${number(100 * stderr, 1)}%`,
  regret: (mean, stderr) => `${number(mean, 1)} ± ${number(stderr, 1)}`,
};

export function mount(panel, data, label) {
  const state = {
    stop: data.start,
    measure: Object.keys(data.measures)[0],
    shown: data.steps.length,
    cursor: data.steps.length - 1,
  };
  const change = (changes) => {
    Object.assign(state, changes);
    state.cursor = Math.max(0, Math.min(state.cursor, state.shown - 1));
    draw();
  };
  let x;

  // One range for all stops, so that it is the curves that move and not the axis.
  function range() {
    const all = [...data.moving.flat(), ...data.fixed];
    const values = all.flatMap((curve) => curve[state.measure].mean.slice(0, state.shown));
    const [low, high] = [Math.min(...values), Math.max(...values)];
    const slack = (high - low) / 25;
    const ranges = { reward: [low - slack, high + slack], optimal: [0, 1], regret: [0, high + slack] };
    return ranges[state.measure];
  }

  function draw() {
    const { measure, cursor } = state;
    const curves = [...data.moving[state.stop], ...data.fixed].map((curve, i) => ({
      name: curve.name,
      colour: data.colours[i],
      ...curve[measure],
    }));
    const tickText = (level) =>
      measure === "optimal" ? `${Math.round(100 * level)}%` : `${level}`.replace("-", "−");
    const steps = data.steps.slice(0, state.shown);
    x = drawChart(chart, { steps, curves, range: range(), tickText, cursor });

    // Regret is a total already, so its last step is the whole run.
    const overall = (cell) => (measure === "regret" ? [] : [cell]);
    const headings = [data.measures[measure], `Step ${steps[cursor]}`, ...overall("Whole run")];
    const rows = curves.map(({ name, colour, mean, stderr, score }, i) =>
      html(
        "tr",
        {},
        html("th", { scope: "row" }, key(i, colour), name),
        html("td", {}, FORMATS[measure](mean[cursor], stderr[cursor])),
        overall(html("td", {}, score)),
      ),
    );
    table.replaceChildren(
      html("thead", {}, html("tr", {}, headings.map((text) => html("th", { scope: "col" }, text)))),
      html("tbody", {}, rows),
    );
  }

  function point({ clientX }) {
    const left = clientX - chart.getBoundingClientRect().left;
    const distances = data.steps.map((step) => Math.abs(x(step) - left));
    change({ cursor: distances.indexOf(Math.min(...distances)) });
  }

  function keydown(event) {
    const { cursor, shown } = state;
    const to = { ArrowLeft: cursor - 1, ArrowRight: cursor + 1, Home: 0, End: shown }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    change({ cursor: to });
  }

  const chart = svg("svg", {
    class: "chart",
    role: "img",
    tabindex: 0,
    "aria-label": `${label} The arrow keys choose the step that the table shows.`,
    pointermove: point,
    pointerdown: point,
    keydown,
  });
  const table = html("table", { "aria-live": "polite" });
  const knob = slider(`${data.label}:`, data.settings, data.start, (stop) => change({ stop }));
  const stops = data.settings.map((setting, stop) =>
    html("span", { click: () => knob.move(stop) }, setting),
  );
  const spans = { all: "All steps", first: `First ${data.closeUp}` };
  const zoom = (span) =>
    change({ shown: span === "all" ? data.steps.length : data.closeUp, cursor: Infinity });

  panel.append(
    knob.element,
    html("div", { class: "stops", "aria-hidden": true }, stops),
    html(
      "div",
      { class: "toolbar" },
      choice("Measure", data.measures, (measure) => change({ measure })),
      choice("Steps shown", spans, zoom),
    ),
    chart,
    table,
    html("p", { class: "note" }, `${grouped(data.runs)} runs. Bands are 95%; ± is one standard error.`),
  );
  draw();
  new ResizeObserver(draw).observe(chart);
}
