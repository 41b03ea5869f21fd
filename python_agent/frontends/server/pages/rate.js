import { byId, call, chart, element, path, reporting, say } from "./page.js";
import { Viewer } from "./viewer.js";

const ANSWERS = {
  1: [1, 2, 3, 4, 5].map((score) => [`${score}`, `${score}`, ["Poor", "Weak", "Fair", "Good", "Great"][score - 1], { score }]),
  2: [
    ["arrowleft", "←", "Left is better", { better: "level" }],
    ["arrowdown", "↓", "Neither", { better: "neither" }],
    ["arrowright", "→", "Right is better", { better: "other" }],
  ],
};
const query = new URLSearchParams(location.search);
const set = path("sets", query.get("set"));
const cards = [...byId("levels").children];
const viewers = [];
const rater = () => encodeURIComponent(byId("rater").value);
let count = Number(sessionStorage.count ?? 2);

// One thing at a time, so that a quick second key cannot rate levels that are not yet on the screen.
const alone = (action) =>
  reporting(async () => {
    if (document.body.ariaBusy === "true") return;
    document.body.ariaBusy = "true";
    try {
      say("");
      await action();
    } finally {
      document.body.ariaBusy = "false";
    }
  });

async function ask(again) {
  const { levels, rated } = await call(`${set}/next?rater=${rater()}&count=${count}`);
  const names = again ?? levels;
  byId("answers").replaceChildren();
  cards.forEach((card, at) => (card.hidden = at >= names.length));
  await Promise.all(names.map(show));
  for (const [key, sign, words, answer] of ANSWERS[names.length] ?? []) {
    const click = alone(() => rate(names, answer));
    byId("answers").append(element("button", { class: "main", "data-key": key, click }, element("kbd", {}, sign), words));
  }
  byId("mode").lastChild.textContent = count === 2 ? "Score one" : "Compare two";
  byId("rated").textContent = rated;
  if (!names.length) say("There is nothing more to rate in this way.");
}

async function show(name, at) {
  const [title, canvas, graph] = cards[at].children;
  const response = await fetch(`${location.origin}${set}/levels/${encodeURIComponent(name)}.glb`);
  if (!response.ok) throw new Error((await response.json()).detail);
  viewers[at] ??= new Viewer(canvas);
  const { playtest, size } = await viewers[at].load(await response.arrayBuffer());
  const [top, pitch] = [Math.max(0.3, ...playtest.per_wave), 100 / playtest.per_wave.length];
  const bars = playtest.per_wave.map((lost, wave) => {
    const height = 1 + (lost / top) * 99;
    const tip = element("title", {}, `wave ${wave + 1}: ${Math.round(lost * 100)}% of lives`);
    return element("rect", { x: (wave + 0.1) * pitch, width: 0.8 * pitch, y: 100 - height, height }, tip);
  });
  title.textContent = name;
  const facts = `${size.join("x")}, difficulty ${playtest.difficulty.toFixed(2)}${playtest.winnable ? "" : ", never won"}`;
  graph.replaceChildren(chart(`${facts}. Lives lost in each wave, up to ${Math.round(top * 100)}%.`, ...bars));
}

async function rate([level, other], answer) {
  await call(`${set}/ratings`, "POST", { rater: byId("rater").value, level, other, note: byId("note").value, ...answer });
  byId("note").value = "";
  await ask();
}

byId("undo").onclick = alone(async () => {
  const { level, other, note } = await call(`${set}/ratings/last?rater=${rater()}`, "DELETE");
  await ask(other === null ? [level] : [level, other]);
  byId("note").value = note;
  say("Undone. Rate it again.");
});
byId("mode").onclick = alone(() => {
  sessionStorage.count = count = 3 - count;
  return ask();
});
byId("rater").onchange = alone(() => {
  sessionStorage.rater = byId("rater").value;
  return ask();
});
byId("fit").onclick = alone(async () => {
  const { problem, agreement, reward, live } = await call(`${set}/fit`, "POST");
  if (problem) return say(`Nothing was changed: ${problem}.`);
  const strongest = Object.entries(reward.taste).sort((one, two) => Math.abs(two[1]) - Math.abs(one[1])).slice(0, 3);
  const taste = strongest.map(([trait, weight]) => `${trait.replace("_", " ")} ${weight.toFixed(2)}`).join(", ");
  const use = live ? "The run follows it from its next round." : "Train with rated.toml, beside the levels.";
  say(`The fit agrees with ${Math.round(agreement * 100)}% of held-out ratings. Strongest tastes: ${taste}. ${use}`);
});

addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  if (event.target.matches("input")) return void (["enter", "escape"].includes(key) && event.target.blur());
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const button = [...document.querySelectorAll("[data-key]")].find((one) => one.dataset.key === key);
  if (key === "a" || key === "d") viewers.forEach((viewer) => viewer.move(key === "a" ? -10 : 10, 0));
  else if (key === "n") byId("note").focus();
  else if (!button) return;
  else if (!event.repeat) button.click();
  event.preventDefault();
});

byId("title").textContent = query.get("set");
byId("rater").value = sessionStorage.rater ?? query.get("rater") ?? "anonymous";
byId("csv").href = `${set}/ratings.csv`;
byId("json").href = `${set}/ratings`;
alone(ask)();
