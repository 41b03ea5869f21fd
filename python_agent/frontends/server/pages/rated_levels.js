// The one or two levels that the rating page shows.

import { insist } from "./api.js";
import { playtestChart } from "./charts.js";
import { byId } from "./dom.js";
import { Viewer } from "./viewer.js";

const cards = [...byId("levels").children];
const viewers = [];

// The earlier ones stay on the screen until all the new ones have come.
export async function showLevels(set, names) {
  const files = await Promise.all(names.map((name) => insist(`${set}/levels/${encodeURIComponent(name)}.glb`, { as: "arrayBuffer" })));
  cards.forEach((card, at) => (card.hidden = at >= names.length));
  for (const [at, file] of files.entries()) {
    const [title, canvas, graph] = cards[at].children;
    const { playtest, size } = await (viewers[at] ??= new Viewer(canvas)).load(file);
    title.textContent = names[at];
    title.dataset.letter = names.length > 1 ? "AB"[at] : "";
    graph.replaceChildren(playtestChart(playtest));
    graph.querySelector("figcaption").prepend(`${size.join("x")}, difficulty ${playtest.difficulty.toFixed(2)}${playtest.winnable ? "" : ", never won"}. `);
  }
}

export const turnLevels = (degrees) => viewers.forEach((viewer) => viewer.move(degrees, 0));
