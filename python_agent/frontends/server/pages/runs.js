// Training runs, with their curves and what they leave.

import { call, path } from "./api.js";
import { curve } from "./charts.js";
import { byId, element, showRows } from "./dom.js";
import { onSubmit, post } from "./forms.js";
import { isUnfinished, notesOf, steering } from "./jobs.js";
import { tell } from "./messages.js";
import { choose, refresh } from "./selection.js";

const CURVES = {
  imitation_loss: "Warm start loss",
  return: "Return",
  on_brief: "Share on brief",
  validation_usable_share: "Usable share",
  lives_lost_share: "Share of lives lost",
};
const WITH_CURVES = 5;
const metrics = new Map();

function curves(rows) {
  return Object.entries(CURVES).flatMap(([name, title]) => {
    const across = name === "imitation_loss" ? "epoch" : "episodes";
    const points = rows.filter((row) => row[name] != null).map((row, at) => [row[across] ?? at + 1, row[name]]);
    return points.length > 1 ? curve(`${title}: ${points.at(-1)[1].toFixed(3)}`, across, points) : [];
  });
}

// The job knows of a run before its folder does, and of one that failed without a folder.
function stateOf(run, job) {
  if (job && isUnfinished(job)) return job.stopping ? "stopping, once it has saved…" : run?.state === "running" ? "running" : job.state === "queued" ? "queued" : "starting…";
  if (run) return run.crash ? "crashed" : run.state;
  return job.state;
}

function use(policy) {
  choose({ policy });
  byId("policy").focus();
  tell(`The next order uses the designer of ${policy}.`);
}

function card({ run, job }, name) {
  const [state, address] = [stateOf(run, job), path("runs", name)];
  const files = run?.state === "finished" ? run.files.filter((file) => file === "report.html" || file === `${run.agent}.onnx`) : [];
  const link = (file) => element("a", { href: path("runs", name, "files", file), download: file !== "report.html" && `${name}-${file}` }, file === "report.html" ? "Report" : file);
  const parts = [
    element("b", {}, name),
    element("span", { class: "state" }, state),
    run && element("span", { class: "dim" }, [`${run.episodes} of ${run.max_episodes} episodes`, ...run.alerts].join(", ")),
    job && isUnfinished(job) && !job.stopping && steering("stop", address),
    run && ["stopped", "crashed"].includes(state) && steering("resume", address),
    files.map(link),
    files.includes("designer.onnx") && element("button", { click: () => use(name) }, "Use for the next order"),
  ];
  const notes = state === "crashed" ? notesOf({ error: run.crash, warnings: [] }) : job && run?.state !== "finished" && notesOf(job);
  return element("article", {}, element("div", { class: "row middle" }, parts), notes, element("div", { class: "tiles" }, curves(metrics.get(name)?.rows ?? [])));
}

export async function showRuns(runs, jobs) {
  const jobOf = (name) => jobs.find((job) => job.run === name);
  for (const { run, episodes, figures, state } of runs.slice(0, WITH_CURVES)) {
    const progress = JSON.stringify([episodes, figures, state]);
    if (metrics.get(run)?.progress !== progress) metrics.set(run, { progress, rows: await call(path("runs", run, "metrics")) });
  }
  const waiting = jobs.filter((job) => job.run && job.state !== "done" && job === jobOf(job.run) && !runs.some(({ run }) => run === job.run));
  const begun = runs.map(({ idle_seconds, ...run }) => [run.run, { run, job: jobOf(run.run) }]);
  showRows(byId("runs"), [...waiting.map((job) => [job.run, { job }]), ...begun], card);
}

onSubmit(byId("train"), async (fields) => {
  tell(`The run ${(await post("/runs", fields)).run} is queued.`);
  refresh();
});
