// Passes the keyboard, the mouse and touches to the game, and keeps the browser from acting on them too.

import { startAudio } from "./audio.js";
import { isCovered } from "./dialogs.js";
import { gameCanvas } from "./elements.js";
import { pushEvent, pushKeyDown } from "./events.js";
import { retryFullScreen, toCanvas } from "./screen.js";
import { isEntryFocused, noteTouch } from "./text-entry.js";

// Reloading, full screen and the developer tools stay the browser's.
const BROWSER_KEYS = new Set(["F5", "F11", "F12"]);
// With Ctrl, these edit text in the game. Other shortcuts stay the browser's, unless a player would hit them by accident.
const EDITING_KEYS = /^(Key[ACXZY]|Arrow|Backspace|Delete|Home|End)/;
const MOVEMENT_KEYS = /^(Key[WASDE]|Digit[1-9]|Space)/;
// A touchpad's small steps add up to a notch. After a pause any step is one.
const NOTCH_PIXELS = 100;
const WHEEL_PAUSE_MS = 150;

const wheel = { sum: 0, at: -Infinity };

/** @param {KeyboardEvent} event */
function onKeyDown(event) {
  if (isCovered() || event.isComposing || BROWSER_KEYS.has(event.code)) return;
  // On-screen keyboards name no physical key.
  const code = event.code || event.key;
  const command = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
  const isPaste = command ? event.key === "v" || code === "KeyV" : event.shiftKey && code === "Insert";
  if (isPaste) return;
  const isLetter = [...event.key].length === 1 && !command;
  const letter = isLetter && !event.shiftKey && !event.altKey && !event.getModifierState("AltGraph") ? event.key : null;
  pushKeyDown(code, { letter, shift: event.shiftKey, command, isRepeat: event.repeat });
  // macOS reports no release of a key while Cmd is down.
  if (event.metaKey) pushEvent({ keyUp: code });
  if (command) {
    if (EDITING_KEYS.test(code) || MOVEMENT_KEYS.test(code)) event.preventDefault();
  } else if (isEntryFocused() && (isLetter || ["Dead", "Process", "Unidentified"].includes(event.key))) {
    // The browser types it into the entry, with any accent or input method.
  } else {
    if (isLetter) pushEvent({ text: event.key });
    event.preventDefault();
  }
}

/** @param {MouseEvent} event */
function onMouseButton(event) {
  const isDown = event.type === "mousedown";
  if (isDown && event.target !== gameCanvas) return;
  // This also keeps the side buttons from leaving the page, and the focus in the text entry.
  if (event.target === gameCanvas) event.preventDefault();
  if (isDown) focus();
  pushEvent({ pointerMoved: toCanvas(event) });
  pushEvent({ button: { index: event.button, isDown } });
}

/** @param {WheelEvent} event */
function onWheel(event) {
  event.preventDefault();
  if (event.deltaY === 0) return;
  const isNotch = event.deltaMode !== WheelEvent.DOM_DELTA_PIXEL || event.timeStamp > wheel.at + WHEEL_PAUSE_MS;
  wheel.sum = wheel.sum * event.deltaY < 0 ? event.deltaY : wheel.sum + event.deltaY;
  wheel.at = event.timeStamp;
  if (isNotch || Math.abs(wheel.sum) >= NOTCH_PIXELS) {
    pushEvent({ wheel: { isUp: event.deltaY < 0 } });
    wheel.sum = 0;
  }
}

/**
 * @param {TouchEvent} event
 * @param {"Start" | "Move" | "End"} phase
 */
function onTouch(event, phase) {
  // Otherwise the browser would zoom, and send mouse events too.
  if (event.cancelable) event.preventDefault();
  for (const touch of event.changedTouches) {
    pushEvent({ touch: { finger: touch.identifier >>> 0, phase, position: toCanvas(touch) } });
  }
  if (phase !== "Move") noteTouch(phase === "End");
}

export function listenForInput() {
  addEventListener("keydown", onKeyDown);
  addEventListener("keyup", (event) => {
    pushEvent({ keyUp: event.code || event.key });
    // Firefox would show its menu bar.
    if (event.key === "Alt") event.preventDefault();
  });
  addEventListener("paste", (event) => {
    if (isCovered()) return;
    event.preventDefault();
    // Every field has one line, and what is copied from a terminal or a chat often ends in a line break.
    const text = (event.clipboardData?.getData("text") ?? "").slice(0, 4096).replace(/^[\r\n]+|[\r\n]+$|\r/g, "");
    pushEvent({ text: text.replace(/\p{Control}/gu, " ") });
  });
  // On the window, so that a button that is released outside it counts.
  addEventListener("mousedown", onMouseButton);
  addEventListener("mouseup", onMouseButton);
  addEventListener("mousemove", (event) => pushEvent({ pointerMoved: toCanvas(event) }));
  gameCanvas.addEventListener("wheel", onWheel, { passive: false });
  gameCanvas.addEventListener("contextmenu", (event) => event.preventDefault());
  gameCanvas.addEventListener("touchstart", (event) => onTouch(event, "Start"), { passive: false });
  gameCanvas.addEventListener("touchmove", (event) => onTouch(event, "Move"), { passive: false });
  gameCanvas.addEventListener("touchend", (event) => onTouch(event, "End"));
  gameCanvas.addEventListener("touchcancel", (event) => onTouch(event, "End"));
  addEventListener("focus", () => pushEvent({ focus: true }));
  addEventListener("blur", () => pushEvent({ focus: false }));
  document.addEventListener("visibilitychange", () => pushEvent({ focus: !document.hidden }));
  // A file that is dropped on the page would replace it.
  for (const type of ["dragover", "drop"]) addEventListener(type, (event) => event.preventDefault());
  // A browser allows sound and full screen only during such an event.
  for (const type of ["keydown", "mousedown", "touchend"]) {
    addEventListener(type, () => {
      startAudio();
      retryFullScreen();
    });
  }
}
