// What a fit found, how sure it is, and how to use it.

import { byId, element, percent, row, spaced, table } from "./dom.js";
import { say } from "./messages.js";

const LEAST_CHANCE = 0.1;

function line({ name, weight, error, chance }) {
  const sureness = [element("meter", { value: chance }), ` ${percent(chance)}`];
  return row([spaced(name), weight > 0 ? "more" : "less", `${Math.abs(weight).toFixed(1)} ± ${error.toFixed(1)}`, sureness]);
}

export function showTaste({ problem, ratings, agreement, tastes, command, live }) {
  byId("taste").hidden = Boolean(problem);
  say(problem && `Nothing was changed: ${problem}.`);
  if (problem) return;
  byId("taste").replaceChildren(
    element("h2", {}, "The taste in these ratings"),
    table(["Trait", "Liked", "Strength", "Chance that it matters"], tastes.filter(({ chance }) => chance >= LEAST_CHANCE).map(line)),
    element("p", { class: "dim" }, `From everyone's ${ratings} ratings. It foretells ${percent(agreement ?? 0.5)} of those held out from it.`),
    element("p", {}, live ? "The run follows it from its next round. To train a new one with it:" : "To train a designer with it:"),
    element("pre", { tabindex: 0 }, command),
  );
}
