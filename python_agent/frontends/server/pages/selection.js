// What the front page has chosen. It is kept in the address, so a refresh or a link brings it back.

const chosen = () => new URLSearchParams(location.hash.slice(1));

export const selected = (name) => chosen().get(name) ?? "";

// Nothing is redrawn until refresh().
export function select(changes) {
  const now = chosen();
  for (const [name, value] of Object.entries(changes)) value ? now.set(name, value) : now.delete(name);
  history.replaceState(null, "", `#${now}`);
}

export const refresh = () => dispatchEvent(new HashChangeEvent("hashchange"));

export function choose(changes) {
  select(changes);
  refresh();
}
