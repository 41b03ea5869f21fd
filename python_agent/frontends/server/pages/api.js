// Requests to the server.

import { NoAnswer, setConnected } from "./messages.js";

const RETRY_MILLISECONDS = 1000;
const FIELDS = { like: "Picture", road_length: "Road length" };

export const path = (...parts) => "/" + parts.map(encodeURIComponent).join("/");
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
export const randomSeed = () => Math.floor(Math.random() * 1e6);

// The server takes requests with one `key` as one. `as` is how to read the answer.
export async function call(address, { method = "GET", body, key, as = "json" } = {}) {
  const headers = { "Content-Type": "application/json", ...(key && { "Idempotency-Key": key }) };
  let response, answer;
  try {
    // A page that was opened with a password in its address may not fetch relative ones.
    response = await fetch(location.origin + address, { method, headers, body: JSON.stringify(body) });
    // These come from a proxy whose server is away.
    if (response.status > 501) throw new NoAnswer();
    answer = await response[response.ok ? as : "text"]();
  } catch {
    setConnected(false);
    throw new NoAnswer();
  }
  setConnected(true);
  if (response.ok) return answer;
  const isJson = response.headers.get("Content-Type") === "application/json";
  throw new Error(readable(isJson ? JSON.parse(answer).detail : `The server failed (${response.status}). Its log says why.`));
}

// As call(), but it waits for a server that is away.
export async function insist(address, options = {}) {
  for (const key = options.method && newKey(); ; await pause(RETRY_MILLISECONDS)) {
    try {
      return await call(address, { ...options, key });
    } catch (error) {
      if (!(error instanceof NoAnswer)) throw error;
    }
  }
}

// The server names fields as a program does.
export function readable(words) {
  const named = words.replace(/(^|; )body\.?:? ?/g, "$1").replace(/^(like|road_length)\b/gm, (field) => FIELDS[field]);
  return named.replace(/^\w+(?=[ :])/, (word) => word[0].toUpperCase() + word.slice(1));
}
