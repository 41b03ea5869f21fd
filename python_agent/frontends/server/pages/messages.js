// The two notices of a page: what came of the last action, and that the server is out of reach.

export class NoAnswer extends Error {}

const NEWS_MILLISECONDS = 8000;
const message = document.getElementById("message");
let isAboutTheConnection = false;
let fading;

// It stays until it is clicked, or the next action begins.
export function say(text) {
  isAboutTheConnection = false;
  clearTimeout(fading);
  message.textContent = text;
}

// For good news, which goes by itself.
export function tell(text) {
  say(text);
  fading = setTimeout(say, NEWS_MILLISECONDS, "");
}

message.onclick = () => say("");

export function setConnected(isConnected) {
  document.getElementById("offline").hidden = isConnected;
  if (isConnected && isAboutTheConnection) say("");
}

export function reporting(action) {
  return async (...values) => {
    try {
      await action(...values);
    } catch (error) {
      say(error instanceof NoAnswer ? "That got no answer. Once the server is back, it is safe to try again." : error.message);
      isAboutTheConnection = error instanceof NoAnswer;
    }
  };
}
