// Choosing and uploading rules, and offering the themes that they have.

import { call, path } from "./api.js";
import { byId, element, showOptions, showRows } from "./dom.js";
import { inBase64, onSubmit, post, span } from "./forms.js";
import { tell } from "./messages.js";
import { choose, selected } from "./selection.js";

let described = "";

export const rulesLabel = (name) => (name === "server" ? "the server's" : name);

export async function showRules() {
  const options = (await call("/rulesets")).map((name) => [name, rulesLabel(name)]);
  const chosen = showOptions(byId("rules"), options, selected("rules"));
  byId("other-rules").textContent = rulesLabel(chosen);
  if (chosen === described) return;
  const { towers, enemies, themes, warnings } = await call(path("rulesets", chosen));
  described = chosen;
  byId("rules-facts").textContent = `Towers: ${towers.join(", ") || "none"}. Enemies: ${enemies.join(", ")}.`;
  byId("rules-warnings").textContent = warnings.join("\n");
  const named = themes.map((theme) => [theme, theme]);
  showOptions(byId("brief").elements.theme, [["", "any"], ...named]);
  showRows(byId("themes"), named, (theme) =>
    element("label", { class: "check" }, element("input", { type: "checkbox", name: "themes", value: theme }), theme),
  );
}

byId("rules").onchange = (event) => choose({ rules: event.target.value });

onSubmit(byId("upload"), async ({ name, least_gold, most_gold, lives, least_health, most_health }) => {
  const chosen = [...byId("upload").elements.files.files];
  if (chosen.length > 3) throw new Error("Choose two tables, a rules file, or all three.");
  const files = Object.fromEntries(await Promise.all(chosen.map(async (file) => [file.name, await inBase64(file)])));
  const health_range = least_health || most_health ? [(least_health ?? 100) / 100, (most_health ?? 100) / 100] : undefined;
  const added = await post("/rulesets", { name, files, economy: { gold: span(least_gold, most_gold), lives, health_range } });
  byId("upload").reset();
  byId("upload").closest("details").open = false;
  byId("rules").focus();
  tell(`The rules ${added.name} are ready, and chosen for the next order.`);
  choose({ rules: added.name });
});
