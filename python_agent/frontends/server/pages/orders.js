// The forms that order a campaign, or levels to one brief.

import { byId, showOptions } from "./dom.js";
import { inBase64, onSubmit, post, span } from "./forms.js";
import { say, tell } from "./messages.js";
import { choose, select, selected } from "./selection.js";

const picture = byId("brief").elements.like;

export function showOrders(runs) {
  const kind = selected("order") === "brief" ? "brief" : "campaign";
  for (const choice of document.getElementsByName("order")) {
    choice.checked = choice.value === kind;
    byId(choice.value).hidden = !choice.checked;
  }
  const trained = runs.filter(({ state, files }) => state === "finished" && files.includes("designer.onnx"));
  showOptions(byId("policy"), [["shipped", "the shipped one"], ...trained.map(({ run }) => [run, run])], selected("policy"));
}

async function order(kind, fields) {
  const body = { ...fields, rules: byId("rules").value, policy: byId("policy").value };
  const { id } = await post(`/jobs/${kind}`, body, { needsSeed: true });
  tell("Ordered. Its levels appear below as they are made.");
  choose({ set: id, level: "" });
}

// A picture that Towerforge exported brings its own size and roads, unless the form gives others.
function showPicture() {
  const [file] = picture.files;
  byId("remove-picture").hidden = !file;
  for (const [name, usual] of Object.entries({ width: 10, height: 10, roads: 1 })) {
    byId("brief").elements[name].placeholder = file ? "auto" : usual;
  }
  say(file?.size === 0 ? `${file.name} is empty.` : "");
}

onSubmit(byId("campaign"), ({ levels, seed, ...fields }) => {
  const spans = ["difficulty", "waves", "size", "roads"].map((name) => [name, span(fields[`first_${name}`], fields[`last_${name}`])]);
  const themes = new FormData(byId("campaign")).getAll("themes");
  return order("campaign", { levels, ...Object.fromEntries(spans), ...(seed !== undefined && { seed }), ...(themes.length && { themes }) });
});

onSubmit(byId("brief"), async ({ width, height, difficulty, last, like, ...rest }) => {
  const size = (width || height) && [width ?? height, height ?? width];
  return order("generate", { ...rest, size, difficulty: span(difficulty, last), like: like.name ? await inBase64(like) : undefined });
});

picture.onchange = showPicture;
byId("remove-picture").onclick = () => {
  picture.value = "";
  picture.focus();
  showPicture();
};
byId("policy").onchange = (event) => select({ policy: event.target.value });
for (const choice of document.getElementsByName("order")) choice.onchange = () => choose({ order: choice.value });
showPicture();
