// The chosen set: its brief, a card for each level, and what can be done with all of it.

import { call, path } from "./api.js";
import { playtestChart } from "./charts.js";
import { byId, element, showOptions, showRows } from "./dom.js";
import { actionButton, onSubmit, post } from "./forms.js";
import { briefOf, isUnfinished, notesOf, steering, titleOf } from "./jobs.js";
import { showLevel } from "./level.js";
import { say, tell } from "./messages.js";
import { choose, refresh, select, selected } from "./selection.js";

const PAGE = 24;
const MOST_SHOWN = 1000;
const wanted = () => Math.min(Number(selected("cards")) || PAGE, MOST_SHOWN);

function card({ set, name, version, difficulty, size, theme, ...playtest }) {
  const picture = element("img", { src: `${path("sets", set, "levels", `${name}.png`)}?width=400&version=${version}`, alt: "", loading: "lazy" });
  // It comes back with the server.
  picture.onerror = () => setTimeout(() => picture.isConnected && picture.setAttribute("src", picture.src), 5000);
  const words = [element("b", {}, name), ` difficulty ${difficulty.toFixed(2)} · ${size.join("x")} · ${playtest.per_wave.length} waves`];
  const open = element("button", { class: "card", "data-level": name, click: () => choose({ level: name }) }, picture, element("span", {}, words));
  return element("article", {}, open, playtestChart(playtest));
}

// Fetched here, so that a refusal is told in words and not saved as a file.
async function download(set) {
  say("Packing the set…");
  const formats = byId("formats").value;
  const href = URL.createObjectURL(await call(`${path("sets", set, "archive.zip")}?formats=${formats}`, { as: "blob" }));
  element("a", { href, download: `${set}.zip` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
  tell(`Saved as ${set}.zip.`);
}

function heading({ set, job, problems, all }) {
  const [first, ...others] = Object.entries(problems);
  const more = others.length ? ` ${others.length} more cannot be shown.` : "";
  return element(
    "div",
    {},
    element("p", { id: "set-brief", class: "dim" }, job ? briefOf(job) : "The levels that this run wrote."),
    job && notesOf(job),
    job?.kind === "campaign" && ["stopped", "failed"].includes(job.state) && steering("resume", path("jobs", job.id)),
    first && element("p", { class: "warning" }, `${first[0]} cannot be shown: ${first[1]}.${more}`),
    !all && element("p", {}, job && isUnfinished(job) ? "The first level is on its way…" : "It has no levels."),
  );
}

export async function showGallery(sets, jobs) {
  const jobOf = (name) => jobs.find(({ id }) => id === name);
  const label = (name) => `${jobOf(name) ? titleOf(jobOf(name)) : `Run ${name}`} (${sets[name]})`;
  const names = Object.keys(sets);
  const asked = selected("set");
  // A set that was ordered while the lists were on their way is not in them yet.
  if (asked && !names.includes(asked) && asked in (await call("/sets"))) return refresh();
  const set = showOptions(byId("sets"), names.map((name) => [name, label(name)]), names.includes(asked) ? asked : names.find((name) => sets[name]));
  byId("set").hidden = !set;
  if (!set) return;
  const { levels, all, problems } = await call(`${path("sets", set)}?count=${wanted()}`);
  if (selected("set") !== asked) return;
  select({ set });
  showRows(byId("set-heading"), [[set, { set, job: jobOf(set), problems, all: all > 0 }]], heading);
  showRows(byId("gallery"), levels.map((level) => [`${set}/${level.name}`, { set, ...level }]), card);
  byId("more").hidden = all <= wanted() || wanted() === MOST_SHOWN;
  for (const id of ["set-actions", "patch"]) byId(id).hidden = !levels.length;
  byId("rate").href = `/pages/rate.html?${new URLSearchParams({ set })}`;
  const change = jobs.find((job) => job.changes === set && job.brief.level === selected("level"));
  showLevel(set, levels.find(({ name }) => name === selected("level")), jobOf(set), change);
}

byId("rate").before(actionButton("Download zip", () => download(selected("set")), { class: "main" }));
byId("sets").onchange = (event) => choose({ set: event.target.value, level: "", cards: "" });
byId("more").onclick = () => choose({ cards: wanted() + PAGE });

onSubmit(byId("patch"), async (_fields, action) => {
  const [set, rules] = [selected("set"), byId("rules").value];
  const { id } = await post(`/jobs/${action}`, action === "balance" ? { set, against: rules } : { set, rules });
  tell(action === "balance" ? "Comparing. The list of jobs will link to the report." : "Retuning into a new set.");
  choose(action === "balance" ? {} : { set: id, level: "" });
});
