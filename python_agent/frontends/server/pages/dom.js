// Builds elements. Text reaches a page only through append() and textContent, so it stays text.

import { reporting } from "./messages.js";

const DRAWN = ["svg", "g", "path", "polyline", "rect", "circle", "text", "title"];
const rendered = new WeakMap();

export const byId = (id) => document.getElementById(id);

// A function listens for the event of its name. False and null leave an attribute or a child out.
export function element(tag, attributes, ...children) {
  const made = DRAWN.includes(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") made.addEventListener(name, reporting(value));
    else if (value !== false && value !== null) made.setAttribute(name, value);
  }
  made.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return made;
}

// Shows a child for each [key, data]. One whose data is as before stays, so that focus and open menus do.
export function showRows(parent, rows, build) {
  const before = rendered.get(parent) ?? new Map();
  const now = new Map();
  let place = parent.firstElementChild;
  for (const [key, data] of rows) {
    const text = JSON.stringify(data);
    let node = before.get(key)?.node;
    if (before.get(key)?.text !== text) {
      const [old, hadFocus] = [node, node?.contains(document.activeElement)];
      node = build(data, key);
      old?.replaceWith(node);
      if (place === old) place = node;
      if (hadFocus) node.querySelector("button, a")?.focus({ preventScroll: true });
    }
    if (node === place) place = place.nextElementSibling;
    else parent.insertBefore(node, place);
    now.set(key, { text, node });
  }
  for (const [key, { node }] of before) if (!now.has(key)) node.remove();
  rendered.set(parent, now);
}

// Each is [value, label]. Returns the value that is then chosen.
export function showOptions(select, options, chosen = select.value) {
  showRows(select, options, (label, value) => new Option(label, value));
  const wanted = options.some(([value]) => value === chosen) ? chosen : (options[0]?.[0] ?? "");
  if (select.value !== wanted) select.value = wanted;
  return wanted;
}

export function table(headings, rows) {
  const head = element("tr", {}, headings.map((words) => element("th", { scope: "col" }, words)));
  return element("div", { class: "wide", tabindex: 0 }, element("table", {}, head, rows));
}

export const row = (cells, attributes = {}) => element("tr", attributes, cells.map((cell) => element("td", {}, cell)));
export const percent = (share) => `${Math.round(100 * share)}%`;
export const spaced = (name) => name.replaceAll("_", " ");
