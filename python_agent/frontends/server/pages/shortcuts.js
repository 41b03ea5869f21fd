// The rating page's keys. Words typed outside the note's field go into it, and set off no shortcut.

// A letter that another follows within this time is the start of a word.
const WORD_MILLISECONDS = 500;
const TURNS = { a: -10, d: 10 };

// `hold` is given a wait, for as long as a letter's meaning is open.
export function listenForShortcuts({ note, turn, hold }) {
  let word = { text: "", at: -Infinity, cancel() {} };

  function beginNote(text) {
    word.cancel();
    word.at = -Infinity;
    note.value += text;
    note.focus();
  }

  addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    const isLetter = /^\p{L}$/u.test(key) && !event.ctrlKey && !event.metaKey && !event.altKey;
    const goesOn = event.timeStamp - word.at < WORD_MILLISECONDS && !event.repeat && (isLetter || key === " ");
    if (key === "shift") return;
    if (goesOn && !(key in TURNS && /^[ad]+$/i.test(word.text))) return beginNote(word.text);
    if (event.target.matches("input")) {
      word.at = -Infinity;
      return void (["enter", "escape"].includes(key) && event.target.blur());
    }
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const button = [...document.querySelectorAll("[data-key]")].find((one) => one.dataset.key === key);
    if (key === "n") note.focus();
    else if (key in TURNS) turn(TURNS[key]);
    else if (!button) return void (isLetter && beginNote(""));
    else if (!event.repeat && !isLetter) button.click();
    if (isLetter && key !== "n" && !event.repeat) {
      word = { text: (goesOn ? word.text : "") + event.key, at: event.timeStamp, cancel() {} };
      const wait = new Promise((resolve) => {
        const timer = setTimeout(() => resolve(button?.click()), button ? WORD_MILLISECONDS : 0);
        word.cancel = () => resolve(clearTimeout(timer));
      });
      hold(() => wait);
    }
    event.preventDefault();
  });
}
