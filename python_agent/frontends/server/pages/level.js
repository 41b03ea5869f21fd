// One level, open: in 3D, beside its waves and why it is as hard as it is.

import { insist, path } from "./api.js";
import { waveChart } from "./charts.js";
import { byId, element, percent, row, showRows, table } from "./dom.js";
import { onSubmit, post } from "./forms.js";
import { isUnfinished, notesOf } from "./jobs.js";
import { reporting } from "./messages.js";
import { plan } from "./plan.js";
import { choose, refresh, selected } from "./selection.js";
import { Viewer } from "./viewer.js";

const ENDINGS = ["level", "json", "glb", "png", "tscn", "tmx", "csv"];
let viewer;
let open = { place: "", version: "" };

const largestFirst = (figures) => Object.entries(figures).sort((one, other) => other[1] - one[1]);
const fixed = (value, digits) => value?.toFixed(digits) ?? "";

function wavesTable(level, { waves, spikes }) {
  const group = ({ count, enemy, health }) => `${count} ${enemy}${health === 100 ? "" : ` at ${health}%`}`;
  const rows = waves.map(({ wave, pressure, players_alive, lives_lost, leaked }) => {
    const leaks = largestFirst(leaked).flatMap(([name, count]) => (count < 0.05 ? [] : `${count.toFixed(1)} ${name}`));
    const isSpike = spikes.some((one) => one.wave === wave);
    const figures = [`${fixed(pressure, 2)}${isSpike ? " spike" : ""}`, percent(players_alive), fixed(lives_lost, 1)];
    return row([wave, level.waves[wave - 1].map(group).join(", "), ...figures, leaks.join(", ")], { class: isSpike && "marked" });
  });
  return table(["Wave", "Who comes", "Pressure", "Alive", "Lives lost", "What leaks"], rows);
}

function changes(diff) {
  const lines = diff.split("\n").slice(2).filter((line) => line[0] !== "@");
  return element("pre", { tabindex: 0 }, lines.map((line) => element("span", { class: line[0] === "+" ? "good" : "warning" }, `${line}\n`)));
}

function cheapWin(level, { text, replay }) {
  const move = ([tick, verb, slot, tower]) => `${(tick / 10).toFixed(1)} s: ${verb} ${tower ?? ""}${slot === undefined ? "" : ` at ${level.slots[slot].join(" ")}`}`;
  return element("details", {}, element("summary", {}, `Cheap win: ${text}`), element("ol", {}, replay.map((one) => element("li", {}, move(one)))));
}

function showExplanation(level, found) {
  const column = (name) => found.waves.map((wave) => wave[name]);
  const written = (lives) => `${Number(lives.toFixed(1))}`;
  const marked = found.spikes.map(({ wave }) => wave);
  const gold = largestFirst(found.towers).map(([line, share]) => `${line} ${percent(share)}`);
  byId("why").replaceChildren(
    waveChart({ pressure: column("pressure"), losses: column("lives_lost"), most: found.lives, unit: "lives lost by those still alive", written, marked }),
    element("p", {}, `Gold goes to ${gold.join(", ")}.`),
    ...(found.cheap_wins.length ? found.cheap_wins.map((win) => cheapWin(level, win)) : [element("p", {}, "There is no cheap win.")]),
  );
  const advice = found.advice.map(({ text, diff }) => [element("p", {}, text), changes(diff)]);
  const played = element("div", {}, element("h3", {}, "Changes that were played"), advice.length ? advice : "None made a clear difference.");
  byId("findings").replaceChildren(element("div", { class: "halves" }, plan(level, found), played), wavesTable(level, found));
}

async function load(set, name, loading) {
  const file = (ending) => path("sets", set, "levels", `${name}.${ending}`);
  byId("level-files").replaceChildren(...ENDINGS.map((ending) => element("a", { href: file(ending), download: "" }, ending)));
  byId("why").replaceChildren("Playing it…");
  byId("findings").replaceChildren();
  const model = reporting(async () => {
    const glb = await insist(file("glb"), { as: "arrayBuffer" });
    if (open === loading) await (viewer ??= new Viewer(byId("model"))).load(glb);
  })();
  const [level, found] = await Promise.all([insist(file("json")), insist(path("sets", set, "levels", name, "explanation")), model]);
  if (open === loading) showExplanation(level, found);
}

function progress(job) {
  const [doing, done] = job.kind === "retune" ? ["Retuning…", "It was retuned."] : ["Writing another…", "It was redone."];
  return element("div", {}, element("p", {}, isUnfinished(job) ? doing : job.state === "done" && done), notesOf(job));
}

// `maker` is the job that made its set, and `change` the last one that was to replace it.
export function showLevel(set, level, maker, change) {
  byId("level").hidden = !level;
  const place = level ? `${set}/${level.name}` : "";
  const hasMoved = place !== open.place;
  if (hasMoved || level?.version !== open.version) {
    open = { place, version: level?.version };
    if (level) {
      byId("level-title").textContent = `${level.name}: difficulty ${level.difficulty.toFixed(2)} ± ${level.difficulty_error.toFixed(2)}`;
      byId("change").elements.difficulty.value = level.difficulty.toFixed(2);
      reporting(load)(set, level.name, open);
    }
  }
  if (level && hasMoved) {
    byId("level-title").focus({ preventScroll: true });
    byId("level").scrollIntoView();
  }
  byId("change").hidden = !maker;
  byId("redo").hidden = maker?.kind === "retune";
  showRows(byId("change-state"), change ? [[change.id, change]] : [], progress);
}

onSubmit(byId("change"), async ({ difficulty }, action) => {
  const address = path("sets", selected("set"), "levels", selected("level"), action);
  await post(address, action === "retune" ? { difficulty } : {}, { needsSeed: true });
  refresh();
});

byId("close").onclick = () => {
  [...byId("gallery").querySelectorAll("button")].find((one) => one.dataset.level === selected("level"))?.focus();
  choose({ level: "" });
};
