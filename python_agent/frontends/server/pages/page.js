// What both pages use. Text reaches a page only through append() and textContent, so it stays text.

export const byId = (id) => document.getElementById(id);
export const say = (text) => (byId("message").textContent = text);
export const path = (...parts) => "/" + parts.map(encodeURIComponent).join("/");

export async function call(address, method = "GET", body = undefined) {
  // A page that was opened with a password in its address may not fetch relative ones.
  const response = await fetch(location.origin + address, {
    method,
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.detail);
  return answer;
}

export function element(tag, attributes, ...children) {
  const drawn = ["svg", "polyline", "rect", "title"].includes(tag);
  const made = drawn ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") made.addEventListener(name, reporting(value));
    else made.setAttribute(name, value);
  }
  made.append(...children);
  return made;
}

export function reporting(action) {
  return async (...values) => {
    try {
      await action(...values);
    } catch (error) {
      say(error.message);
    }
  };
}

export function chart(caption, ...shapes) {
  const box = { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": caption };
  return element("figure", {}, element("svg", box, ...shapes), element("figcaption", {}, caption));
}
