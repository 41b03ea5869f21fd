// Charts with axes, as SVG.

import { element } from "./dom.js";

const [WIDTH, HEIGHT] = [300, 90];

// Round values that cover a range.
function ticks(low, high, count = 2) {
  const rough = (high - low || Math.abs(high) || 1) / count;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * [1, 2, 5, 10].find((factor) => factor * unit >= rough * 0.999);
  const first = Math.floor(low / step);
  const length = Math.max(Math.ceil(high / step - 1e-9) - first, 1) + 1;
  return Array.from({ length }, (_, at) => Number(((first + at) * step).toPrecision(10)));
}

const along = (marks, length) => (value) => ((value - marks[0]) / (marks.at(-1) - marks[0])) * length;
const upward = (marks) => (value) => HEIGHT - along(marks, HEIGHT)(value);
const label = (x, y, anchor, words) => element("text", { x, y, "text-anchor": anchor }, `${words}`);
const rule = (y) => element("path", { class: "axis", d: `M0 ${y}H${WIDTH}` });
const leftAxis = (marks) => marks.map((mark) => [rule(upward(marks)(mark)), label(-6, upward(marks)(mark) + 4, "end", mark)]);

function chart(caption, across, ...shapes) {
  const box = { class: "chart", viewBox: `-42 -8 ${WIDTH + 80} ${HEIGHT + 40}`, role: "img", "aria-label": caption };
  const picture = element("svg", box, shapes, label(WIDTH / 2, HEIGHT + 28, "middle", across));
  return element("figure", {}, picture, element("figcaption", {}, caption));
}

// Each point is [x, y].
export function curve(caption, across, points) {
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  const [xMarks, yMarks] = [ticks(0, Math.max(...xs), 3), ticks(Math.min(...ys), Math.max(...ys), 3)];
  const [x, y] = [along(xMarks, WIDTH), upward(yMarks)];
  const line = element("polyline", { class: "line", points: points.map((point) => `${x(point[0])},${y(point[1])}`).join(" ") });
  return chart(caption, across, leftAxis(yMarks), xMarks.map((mark) => label(x(mark), HEIGHT + 14, "middle", mark)), line);
}

// Losses by wave as bars, up to `most`, and pressure as a line. `marked` has numbers of waves to shade.
export function waveChart({ pressure, losses, most, unit, written = String, marked = [] }) {
  const [pitch, every] = [WIDTH / losses.length, Math.ceil(losses.length / 12)];
  const marks = Math.max(...(pressure ?? [0])) > 2 ? [0, 1, 2, 3, 4] : [0, 1, 2];
  const shades = marked.map((wave) => element("rect", { class: "shade", x: (wave - 1) * pitch, width: pitch, height: HEIGHT }));
  const bars = losses.map((lost, at) => {
    const height = (HEIGHT * lost) / most;
    const tip = element("title", {}, `Wave ${at + 1}: ${written(lost ?? 0)}`);
    const number = (at + 1) % every === 0 && label((at + 0.5) * pitch, HEIGHT + 14, "middle", at + 1);
    return [element("rect", { class: "loss", x: (at + 0.15) * pitch, width: 0.7 * pitch, y: HEIGHT - height, height }, tip), number];
  });
  const right = [0, 0.5, 1].map((share) => label(WIDTH + 5, HEIGHT * (1 - share) + 4, "start", written(most * share)));
  const points = (pressure ?? []).flatMap((one, at) => (one === null ? [] : `${(at + 0.5) * pitch},${upward(marks)(one)}`));
  const line = element("polyline", { class: "line", points: points.join(" ") });
  const caption = `${pressure ? "Pressure (line, left) and" : "The"} ${unit} (bars, right)`;
  return chart(caption, "wave", shades, pressure ? leftAxis(marks) : rule(HEIGHT), right, bars, line);
}

export function playtestChart({ pressure, per_wave }) {
  const written = (share) => `${Math.round(100 * share)}%`;
  return waveChart({ pressure, losses: per_wave, most: Math.max(...per_wave) > 0.5 ? 1 : 0.5, unit: "lives lost", written });
}
