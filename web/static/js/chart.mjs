// Curves with their 95% bands, drawn at the size of their box so that text stays legible on a phone.
import { scale, svg, ticks } from "./drawing.mjs";

const DASHES = ["none", "7 3", "2 2.5"];
const LABEL_HEIGHT = 16;

const stroke = (i, colour, d) =>
  svg("path", { class: "curve", d, style: `--colour: ${colour}`, "stroke-dasharray": DASHES[i] });

export const key = (i, colour) =>
  svg("svg", { width: 24, height: 8, "aria-hidden": true }, stroke(i, colour, "M0 4H24"));

/** Heights near those wanted, far enough apart for a label at each. */
function spread(wanted) {
  const levels = [...wanted];
  let limit = Infinity;
  for (const i of [...wanted.keys()].sort((a, b) => wanted[b] - wanted[a])) {
    levels[i] = Math.min(wanted[i], limit);
    limit = levels[i] - LABEL_HEIGHT;
  }
  return levels;
}

/** Draws into `root`, and returns the function from a step to its x. */
export function drawChart(root, { steps, curves, range, tickText, cursor }) {
  const { width, height } = root.getBoundingClientRect();
  const wide = width > 520;
  const [left, right, top, bottom] = [40, width - (wide ? 122 : 16), 10, height - 38];
  const last = steps.at(-1);
  const levels = ticks(...range, 5);
  const x = scale([1, last], [left, right]);
  const y = scale(range, [bottom, top]);
  const points = (values) => steps.map((step, t) => `${x(step)} ${y(values[t])}`);
  const text = (x, y, anchor, words, more = {}) =>
    svg("text", { x, y, "text-anchor": anchor, "dominant-baseline": "middle", ...more }, words);

  const grid = levels.map((level) => [
    svg("path", { class: "grid", d: `M${left} ${y(level)}H${right}` }),
    text(left - 7, y(level), "end", tickText(level)),
  ]);
  const stepLabels = ticks(0, last, wide ? 5 : 4).map((step) =>
    text(x(step || 1), bottom + 14, "middle", step || 1),
  );
  const bands = curves.map(({ mean, stderr, colour }) => {
    const edge = (sign) => points(mean.map((value, t) => value + sign * 1.96 * stderr[t]));
    const d = `M${[...edge(1), ...edge(-1).reverse()].join("L")}Z`;
    return svg("path", { class: "band", d, style: `--colour: ${colour}` });
  });
  const lines = curves.map(({ mean, colour }, i) => stroke(i, colour, `M${points(mean).join("L")}`));
  const ends = spread(curves.map(({ mean }) => y(mean[steps.length - 1])));
  const names = curves.map(({ name, colour }, i) =>
    text(right + 9, ends[i], "start", name, { class: "name", style: `--colour: ${colour}` }),
  );
  const cx = x(steps[cursor]);
  const dots = curves.map(({ mean, colour }) =>
    svg("circle", { cx, cy: y(mean[cursor]), r: 4, style: `--colour: ${colour}` }),
  );
  root.replaceChildren(
    ...grid.flat(),
    ...stepLabels,
    text((left + right) / 2, height - 7, "middle", "Step"),
    svg("path", { class: "grid", d: `M${cx} ${top}V${bottom}` }),
    ...bands,
    ...lines.reverse(),
    ...dots,
    ...(wide ? names : []),
  );
  return x;
}
