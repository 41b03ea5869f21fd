// The two notices of a page: what came of the last action, and that the server is out of reach.

export class NoAnswer extends Error {}

let isAboutTheConnection = false;

export function say(text) {
  isAboutTheConnection = false;
  document.getElementById("message").textContent = text;
}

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
