// A level from above, with where its enemies die and leak.

import { element, percent } from "./dom.js";

const tip = (words) => element("title", {}, words);
const square = (kind, [x, y], side, ...children) =>
  element("rect", { class: kind, x: x - side / 2, y: y - side / 2, width: side, height: side }, children);
const disc = (kind, [cx, cy], r, more = {}, ...children) => element("circle", { class: kind, cx, cy, r, ...more }, children);

export function plan({ size: [width, height], roads, scenery }, { deaths, leaks, slots }) {
  const mostDeaths = Math.max(...deaths.map((one) => one.enemies));
  const mostDamage = Math.max(...slots.map((one) => one.damage)) || 1;
  const shapes = [
    element("rect", { class: "ground", x: -0.5, y: -0.5, width, height }),
    Object.entries(scenery).map(([kind, cells]) => cells.map((cell) => square(kind, cell, 1))),
    roads.map((road) => element("polyline", { class: "road", points: road.join(" ") })),
    roads.map((road) => [disc("spawn", road[0], 0.45), disc("base", road.at(-1), 0.45)]),
    deaths.map(({ cell, enemies }) => enemies > 0 && square("deaths", cell, 0.1 + 0.6 * Math.sqrt(enemies / mostDeaths), tip(`${enemies.toFixed(1)} die here`))),
    slots.map(({ cell, damage, built }) => {
      const words = `Slot ${cell.join(" ")}: ${percent(damage)} of the damage, built in ${percent(built)} of games`;
      return disc("slot", cell, 0.12 + 0.36 * Math.sqrt(damage / mostDamage), { "fill-opacity": built }, tip(words));
    }),
    leaks.map(({ cell: [x, y], lives }) => element("text", { x, y: y + 0.18 }, `−${lives.toFixed(1)}`)),
  ];
  const box = { class: "plan", viewBox: `-1 -1 ${width + 1} ${height + 1}`, role: "img", "aria-label": "Where enemies die and leak" };
  const key = "Dark squares: where enemies die. Discs: slots, by the damage that they deal. At a base: the lives that leak in a game.";
  return element("figure", {}, element("svg", box, shapes), element("figcaption", {}, key));
}
