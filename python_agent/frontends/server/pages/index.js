import { byId, call, chart, element, path, reporting, say } from "./page.js";

const CURVES = {
  imitation_loss: "Warm start loss",
  return: "Return",
  on_brief: "Share on brief",
  validation_usable_share: "Usable share",
  lives_lost_share: "Share of lives lost",
};
const PAGE = 12;
const RECENT = 5;
const shown = new Map();
let wanted = PAGE;
let chosen = "";

// A part is rebuilt only when its data changes, so that focus and open menus stay as they are.
function isNew(part, data) {
  const text = JSON.stringify(data);
  return shown.get(part) !== text && shown.set(part, text);
}

const posting = (address) => () => call(address, "POST").then(refresh);

function showJobs(jobs) {
  const lines = jobs.filter((job, at) => at < RECENT || ["queued", "running"].includes(job.state));
  if (!isNew("jobs", lines)) return;
  const line = ({ id, state, error }) => {
    const stop = element("button", { click: posting(path("jobs", id, "stop")) }, "Stop");
    return element("li", {}, `${id}: ${state} ${error} `, ["queued", "running"].includes(state) ? stop : "");
  };
  byId("jobs").replaceChildren(...lines.map(line));
}

async function showGallery(sets) {
  const set = chosen in sets ? chosen : Object.keys(sets).find((name) => sets[name]);
  if (isNew("sets", [sets, set])) {
    const option = ([name, count]) => new Option(`${name} (${count})`, name, false, name === set);
    byId("sets").replaceChildren(...Object.entries(sets).map(option));
  }
  if (!set || !isNew("gallery", [set, sets[set], wanted])) return;
  const names = await call(path("sets", set, "levels"));
  const card = (name) => {
    const file = (ending) => path("sets", set, "levels", `${name}.${ending}`);
    const links = ["level", "json", "glb", "tmx"].map((ending) => element("a", { href: file(ending), download: "" }, ending));
    const caption = element("figcaption", {}, name, ...links);
    call(file("json")).then(({ playtest }) => caption.firstChild.after(`, difficulty ${playtest.difficulty.toFixed(2)}`));
    const picture = element("img", { src: `${file("png")}?width=400`, alt: name, loading: "lazy" });
    return element("figure", {}, element("a", { href: file("png") }, picture), caption);
  };
  byId("gallery").replaceChildren(...names.slice(0, wanted).map(card));
  byId("more").hidden = names.length <= wanted;
  Object.assign(byId("rate"), { hidden: !names.length, href: `/pages/rate.html?${new URLSearchParams({ set })}` });
}

function curve(title, values) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const points = values.map((value, at) => `${(at / (values.length - 1)) * 100},${98 - ((value - low) / (high - low || 1)) * 96}`);
  const caption = `${title}: ${values.at(-1).toFixed(3)} (${low.toFixed(2)} to ${high.toFixed(2)})`;
  return chart(caption, element("polyline", { points: points.join(" ") }));
}

async function showRuns(runs) {
  if (!isNew("runs", runs.map((run) => ({ ...run, idle_seconds: 0 })))) return;
  const card = async ({ run, state, stage, episodes, max_episodes, alerts }) => {
    const rows = await call(path("runs", run, "metrics"));
    const series = Object.entries(CURVES).map(([name, title]) => [title, rows.flatMap((row) => row[name] ?? [])]);
    const action = { running: "stop", stopped: "resume" }[state];
    const facts = [state, `${episodes} of ${max_episodes} episodes`, stage ?? "starting", ...alerts].join(", ");
    const button = action ? element("button", { click: posting(path("runs", run, action)) }, action) : "";
    const curves = series.filter(([, values]) => values.length > 1).map((pair) => curve(...pair));
    const heading = element("p", {}, element("b", {}, run), ` ${facts} `, button);
    return element("div", {}, heading, element("div", { class: "curves" }, ...curves));
  };
  byId("runs").replaceChildren(...(await Promise.all(runs.slice(0, RECENT).map(card))));
}

async function refresh() {
  await Promise.all([call("/jobs").then(showJobs), call("/sets").then(showGallery), call("/runs").then(showRuns)]);
}

function inBase64(file) {
  return new Promise((resolve) => {
    const reader = Object.assign(new FileReader(), { onload: () => resolve(reader.result.split(",")[1]) });
    reader.readAsDataURL(file);
  });
}

function onSubmit(id, action) {
  byId(id).onsubmit = reporting(async (event) => {
    event.preventDefault();
    say("");
    await action(Object.fromEntries([...new FormData(event.target)].filter(([, value]) => value !== "")));
    await refresh();
  });
}

onSubmit("brief", async ({ width, height, difficulty, last, like, ...rest }) => {
  const brief = { seed: Math.floor(Math.random() * 1e9), ...rest, size: [width, height] };
  brief.difficulty = last ? [difficulty, last] : difficulty;
  if (like.size) brief.like = await inBase64(like);
  chosen = (await call("/jobs/generate", "POST", brief)).id;
});
onSubmit("train", (fields) => call("/runs", "POST", fields));
byId("sets").onchange = reporting(() => {
  [chosen, wanted] = [byId("sets").value, PAGE];
  return refresh();
});
byId("more").onclick = reporting(() => {
  wanted += PAGE;
  return refresh();
});

for (;;) {
  await reporting(refresh)();
  await new Promise((resolve) => setTimeout(resolve, 2000));
}
