// Buttons and forms that ask the server for something once, however often they are pressed.

import { call, newKey, randomSeed } from "./api.js";
import { element } from "./dom.js";
import { reporting, say } from "./messages.js";

// The same request within this time of its answer is a double click.
const SAME_MILLISECONDS = 1500;
const MOST_FILE_BYTES = 28 << 20;
const sent = new Map();

// A request keeps its key, and the seed that it was given, until it has been answered.
export async function post(address, body = {}, { needsSeed = false } = {}) {
  const asked = JSON.stringify([address, body]);
  if (!sent.has(asked)) sent.set(asked, { key: newKey(), seed: randomSeed() });
  const { key, seed } = sent.get(asked);
  const answer = await call(address, { method: "POST", body: needsSeed ? { seed, ...body } : body, key });
  setTimeout(() => sent.delete(asked), SAME_MILLISECONDS);
  return answer;
}

// It stays in the order of the Tab key while it works, as a disabled button would not.
async function whileBusy(button, action) {
  if (button.ariaDisabled === "true") return;
  button.ariaDisabled = "true";
  say("");
  try {
    await action();
  } finally {
    button.ariaDisabled = null;
  }
}

export function actionButton(words, action, attributes = {}) {
  return element("button", { type: "button", ...attributes, click: (event) => whileBusy(event.currentTarget, action) }, words);
}

// `action` gets the fields that are filled in, numbers as numbers, and the button that was pressed.
export function onSubmit(form, action) {
  form.onsubmit = reporting((event) => {
    event.preventDefault();
    const filled = [...new FormData(form)].filter(([, value]) => value !== "");
    const fields = filled.map(([name, value]) => [name, form.elements[name].type === "number" ? Number(value) : value]);
    return whileBusy(event.submitter ?? form, () => action(Object.fromEntries(fields), event.submitter?.value));
  });
}

// One value, or a pair that runs from the first to the second.
export const span = (first, last) => (first === undefined || last === undefined ? (first ?? last) : [first, last]);

export function inBase64(file) {
  if (!file.size) throw new Error(`${file.name} is empty.`);
  if (file.size > MOST_FILE_BYTES) throw new Error(`${file.name} is larger than ${MOST_FILE_BYTES >> 20} MB.`);
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",").at(-1));
    reader.onerror = () => reject(new Error(`${file.name} cannot be read. If it has changed, choose it again.`));
    reader.readAsDataURL(file);
  });
}
