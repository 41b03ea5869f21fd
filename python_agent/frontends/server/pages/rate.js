// Asks for ratings. Answers are carried out in turn, so none is lost while levels load or the server is away.

import { call, insist, newKey, path } from "./api.js";
import { byId, element, showRows } from "./dom.js";
import { reporting, say } from "./messages.js";
import { showLevels, turnLevels } from "./rated_levels.js";
import { listenForShortcuts } from "./shortcuts.js";
import { showTaste } from "./taste.js";

const ANSWERS = {
  1: ["Poor", "Weak", "Fair", "Good", "Great"].map((words, at) => [`${at + 1}`, `${at + 1}`, words, { score: at + 1 }]),
  2: [
    ["arrowleft", "←", "A is better", { better: "level" }],
    ["0", "0", "Neither", { better: "neither" }],
    ["arrowright", "→", "B is better", { better: "other" }],
  ],
};
const query = new URLSearchParams(location.search);
const set = path("sets", query.get("set"));
// Notes that were begun for levels that have left the screen.
const drafts = new Map();
let rater = sessionStorage.rater ?? query.get("rater") ?? (localStorage.rater ??= `rater-${newKey().slice(0, 5)}`);
let count = Number(sessionStorage.count ?? 2);
let names = [];
let last = Promise.resolve();
let waiting = 0;

function inTurn(action) {
  document.body.ariaBusy = "true";
  waiting += 1;
  last = last.then(reporting(action)).then(() => (document.body.ariaBusy = `${--waiting > 0}`));
}

// While the server is away, further answers could only be about levels that nobody has seen.
function ifConnected(action) {
  if (waiting && !byId("offline").hidden) byId("last").textContent = "That was not counted: the last answer is still waiting.";
  else action();
}

function answerButton([key, sign, words, answer]) {
  // The second half of a double click is no answer about the next levels.
  const click = (event) => event.detail < 2 && ifConnected(() => give(answer, words));
  return element("button", { class: "main", "data-key": key, click }, element("kbd", {}, sign), words);
}

async function ask(again) {
  const next = await insist(`${set}/next?${new URLSearchParams({ rater, count })}`);
  names = [];
  const wanted = again?.length && again.every((name) => !(name in next.problems)) ? again : next.levels;
  names = await showLevels(set, wanted).then(() => wanted, (error) => {
    say(error.message);
    return showLevels(set, next.levels).then(() => next.levels);
  });
  showRows(byId("answers"), (ANSWERS[names.length] ?? []).map((answer) => [answer[0], answer]), answerButton);
  byId("mode").lastChild.textContent = count === 2 ? "Score one" : "Compare two";
  byId("rated").textContent = next.rated_by_rater;
  byId("rated-by-all").textContent = next.rated;
  byId("problems").textContent = Object.entries(next.problems).map(([name, problem]) => `${name} is passed over: ${problem}`).join("\n");
  if (drafts.has(`${names}`)) byId("note").value = drafts.get(`${names}`);
  drafts.delete(`${names}`);
  if (!names.length) say("There is nothing more to rate in this way.");
}

function takeNote() {
  const note = byId("note").value;
  byId("note").value = "";
  return note;
}

function give(answer, words) {
  const note = takeNote();
  inTurn(async () => {
    const [level, other] = names;
    if (names.length !== ("score" in answer ? 1 : 2)) throw new Error("That was not counted: there was no such question on the screen.");
    say("");
    try {
      await insist(`${set}/ratings`, { method: "POST", body: { rater, level, other, note, ...answer } });
      byId("last").textContent = `Stored for ${names.join(" and ")}: ${words}${note && ", with your note"}.`;
    } catch (error) {
      drafts.set(`${names}`, note);
      say(`That was not stored: ${error.message}`);
    }
    await ask();
  });
}

// For what takes the levels off the screen with no answer.
function leaving(action) {
  return () => ifConnected(() => inTurn(() => {
    say("");
    drafts.set(`${names}`, takeNote());
    return action();
  }));
}

byId("undo").onclick = leaving(async () => {
  const undone = await insist(`${set}/ratings/last?${new URLSearchParams({ rater })}`, { method: "DELETE" }).catch((error) => say(error.message));
  const again = undone ? [undone.level, undone.other].filter((name) => name !== null) : names;
  if (undone) {
    drafts.set(`${again}`, undone.note);
    byId("last").textContent = "Undone. Rate it again.";
  }
  await ask(again);
});
byId("mode").onclick = leaving(() => {
  sessionStorage.count = count = 3 - count;
  return ask();
});
byId("rater").onchange = () => inTurn(() => {
  byId("rater").value = localStorage.rater = sessionStorage.rater = rater = byId("rater").value.trim() || rater;
  return ask(names);
});
byId("fit").onclick = () => inTurn(async () => showTaste(await call(`${set}/fit`, { method: "POST" })));

listenForShortcuts({ note: byId("note"), turn: turnLevels, hold: inTurn });
byId("title").textContent = query.get("set");
byId("rater").value = rater;
byId("csv").href = `${set}/ratings.csv`;
Object.assign(byId("json"), { href: `${set}/ratings`, download: `${query.get("set")}-ratings.json` });
inTurn(ask);
