// A field of the page that has the focus whenever one of the game's has, so that accents, input methods and on-screen
// keyboards work. The game is sent each change to it as keys and text.

import { isCovered } from "./dialogs.js";
import { element, gameCanvas } from "./elements.js";
import { pushEvent, pushKeyDown } from "./events.js";

// Invisible letters for Backspace to delete, since Android's keyboards report nothing in an empty field.
const PAD = "\u200b";
const PADDING = PAD.repeat(128);
// A field that gets the focus this soon after a touch was opened by it.
const TOUCH_MS = 1500;

const entry = element("text-entry", HTMLInputElement);
let sent = "";
let isWanted = false;
let touchedAt = -Infinity;

export function isEntryFocused() {
  return document.activeElement === entry;
}

function focusEntry() {
  if (isCovered()) return;
  entry.value = sent = PADDING;
  entry.focus({ preventScroll: true });
  entry.setSelectionRange(sent.length, sent.length);
}

/** @param {boolean} isOn */
export function setTextEntry(isOn) {
  isWanted = isOn;
  if (!isOn) {
    if (isEntryFocused()) gameCanvas.focus();
  } else if (!matchMedia("(pointer: coarse)").matches || performance.now() < touchedAt + TOUCH_MS) {
    focusEntry();
  }
}

/**
 * iOS shows its keyboard only for a focus that is given during a touch event.
 * @param {boolean} hasEnded
 */
export function noteTouch(hasEnded) {
  touchedAt = performance.now();
  if (hasEnded && isWanted) {
    entry.blur();
    focusEntry();
  }
}

/** @param {string} code */
function tap(code) {
  pushKeyDown(code);
  pushEvent({ keyUp: code });
}

// Composing and autocorrection rewrite the end of the text, so the difference is sent.
entry.addEventListener("input", () => {
  const count = (/** @type {string} */ text) => text.length - text.replaceAll(PAD, "").length;
  const [before, after] = [sent, entry.value].map((text) => [...text.replaceAll(PAD, "")]);
  // With nothing else left, each Backspace deletes from what the game's field already held.
  if (before.length === 0 && count(entry.value) === count(sent) - 1) tap("Backspace");
  let same = 0;
  while (same < before.length && before[same] === after[same]) same++;
  before.slice(same).forEach(() => tap("Backspace"));
  if (after.length > same) pushEvent({ text: after.slice(same).join("") });
  sent = entry.value;
});

// The page's key handler sends Backspace to the game instead of to this field.
entry.addEventListener("keydown", (event) => {
  if (event.key === "Backspace" && !event.isComposing && sent.length > PADDING.length) {
    entry.value = sent = [...sent].slice(0, -1).join("");
  }
});
