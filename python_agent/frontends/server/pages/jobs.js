// The list of jobs, and a job's brief in words.

import { path, readable } from "./api.js";
import { byId, element, showRows, spaced } from "./dom.js";
import { actionButton, post } from "./forms.js";
import { tell } from "./messages.js";
import { rulesLabel } from "./rules.js";
import { choose, refresh } from "./selection.js";

const RECENT = 4;
const TITLES = { generate: "Levels", campaign: "Campaign", retune: "Retuning", balance: "Balance", explain: "Explanation", playtest: "Playtest" };

export const isUnfinished = (job) => ["queued", "running"].includes(job.state);

export function titleOf({ kind, brief, changes, created }) {
  const when = new Date(created * 1000).toLocaleString([], { month: "short", day: "numeric", hour: "2-digit", minute: "2-digit", second: "2-digit" });
  return changes ? `${kind === "retune" ? "Retuning" : "Redoing"} ${brief.level}` : `${TITLES[kind]} of ${when}`;
}

export function briefOf({ brief, rules }) {
  const { seed, like, tries, policy, ...asked } = brief;
  const written = (name, value) => {
    if (!Array.isArray(value)) return typeof value === "object" ? Object.keys(value).join(", ") : `${value}`;
    const isSize = name === "size" && typeof value[0] === "number";
    return value.join(isSize ? "x" : ["difficulty", "waves", "size", "roads"].includes(name) ? " to " : ", ");
  };
  const parts = Object.entries(asked).map(([name, value]) => written(name, value) && `${spaced(name)} ${written(name, value)}`);
  const designer = policy && policy !== "shipped" && `designer ${policy}`;
  return [...parts, like && "from a picture", designer, `rules: ${rulesLabel(rules)}`, seed !== undefined && `seed ${seed}`].filter(Boolean).join(" · ");
}

// Stop or Resume, for a job or a run at `address`.
export function steering(verb, address) {
  return actionButton(verb === "stop" ? "Stop" : "Resume", async () => {
    await post(`${address}/${verb}`);
    tell(verb === "stop" ? "Stopping. What is made so far is kept." : "Queued again.");
    refresh();
  });
}

export function notesOf({ error, warnings }) {
  return [...warnings, error].filter(Boolean).map((words) => element("p", { class: "warning" }, readable(words)));
}

function line({ job, made }) {
  const { id, state, stopping, brief, has_page } = job;
  const asked = brief.levels ?? brief.count;
  const parts = [
    element("b", {}, titleOf(job)),
    brief.against && element("span", {}, `against ${rulesLabel(brief.against)}`),
    element("span", { class: "state" }, stopping ? "stopping…" : state),
    asked && made !== undefined && [element("progress", { value: made, max: asked, "aria-label": "Levels made" }), element("span", {}, `${made} of ${asked} made`)],
    isUnfinished(job) && !stopping && steering("stop", path("jobs", id)),
    state === "stopped" && steering("resume", path("jobs", id)),
    made > 0 && element("button", { click: () => choose({ set: id, level: "" }) }, "Show"),
    has_page && element("a", { href: path("jobs", id, "page") }, "Open its report"),
  ];
  return element("li", {}, element("div", { class: "row middle" }, parts), notesOf(job));
}

export function showJobs(jobs, sets) {
  const shown = jobs.filter((job) => job.kind !== "train").filter((job, at) => at < RECENT || isUnfinished(job));
  showRows(byId("jobs"), shown.map((job) => [job.id, { job, made: sets[job.id] }]), line);
}
