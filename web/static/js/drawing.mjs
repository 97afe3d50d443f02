// Elements, controls and scales that the live figures share.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false) element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity));
  return element;
}

export const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const button = (text, click, extra = "") =>
  html("button", { type: "button", class: `button ${extra}`, click }, text);

export const number = (value, digits) =>
  value.toFixed(digits).replace(/^-(?=[0.]*$)/, "").replace("-", "−");

export const grouped = (count) => count.toLocaleString("en", { useGrouping: "min2" });

export const scale = ([low, high], [start, end]) => (value) =>
  start + ((value - low) / (high - low)) * (end - start);

/** About `count` round values from low to high. */
export function ticks(low, high, count) {
  const rough = (high - low) / count;
  const power = 10 ** Math.floor(Math.log10(rough));
  const gap = power * [1, 2, 5, 10].find((multiple) => multiple * power >= rough * 0.7);
  const first = Math.ceil(low / gap);
  const length = Math.floor(high / gap) - first + 1;
  return Array.from({ length }, (_, i) => Number(((first + i) * gap).toPrecision(6)));
}

/** A labelled slider whose stops are the strings in `stops`. */
export function slider(label, stops, start, onChange) {
  const shown = html("b", { "aria-hidden": true });
  const input = html("input", { type: "range", max: stops.length - 1, value: start });
  input.ariaLabel = label;
  const show = () => (shown.textContent = input.ariaValueText = stops[input.value]);
  const move = (stop) => {
    input.value = stop;
    show();
    onChange(input.valueAsNumber);
  };
  input.addEventListener("input", () => move(input.value));
  show();
  const element = html("label", { class: "slider" }, html("span", {}, label, " ", shown), input);
  return { element, move };
}

let groups = 0;

/** Radio buttons drawn as one switch. `options` maps each value to its text. */
export function choice(label, options, onChange) {
  const name = `choice-${groups++}`;
  const radios = Object.entries(options).map(([value, text], i) => {
    const change = () => onChange(value);
    const input = html("input", { type: "radio", name, checked: i === 0, change });
    return html("label", {}, input, html("span", {}, text));
  });
  return html("div", { class: "choice", role: "radiogroup", "aria-label": label }, radios);
}
