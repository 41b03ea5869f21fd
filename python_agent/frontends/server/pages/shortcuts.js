// The rating page's keys. Words typed outside the note's field go into it, and set off no shortcut.

// A letter that another follows within this time is the start of a word.
const WORD_MILLISECONDS = 500;
const TURNS = { a: -10, d: 10 };

// `hold` is given a wait, for as long as a letter's meaning is open.
export function listenForShortcuts({ note, turn, hold }) {
  let letter = { text: "", at: -Infinity, cancel() {} };

  function beginNote(text) {
    letter.cancel();
    note.value += text;
    note.focus();
  }

  addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    if (event.target.matches("input")) return void (["enter", "escape"].includes(key) && event.target.blur());
    if (event.ctrlKey || event.metaKey || event.altKey || key === "shift") return;
    const button = [...document.querySelectorAll("[data-key]")].find((one) => one.dataset.key === key);
    const isLetter = /^\p{L}$/u.test(key);
    const followsALetter = event.timeStamp - letter.at < WORD_MILLISECONDS;
    const repeatsATurn = key in TURNS && letter.text.toLowerCase() in TURNS;
    if (followsALetter && !repeatsATurn && !event.repeat && (isLetter || key === " ")) return beginNote(letter.text);
    if (key === "n") note.focus();
    else if (key in TURNS) turn(TURNS[key]);
    else if (!button) return void (isLetter && beginNote(""));
    else if (!event.repeat && !isLetter) button.click();
    if (isLetter && key !== "n" && !event.repeat) {
      letter = { text: event.key, at: event.timeStamp, cancel() {} };
      const wait = new Promise((resolve) => {
        const timer = setTimeout(() => resolve(button?.click()), button ? WORD_MILLISECONDS : 0);
        letter.cancel = () => resolve(clearTimeout(timer));
      });
      hold(() => wait);
    }
    event.preventDefault();
  });
}
