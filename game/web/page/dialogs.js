// All that the page shows over the game. Players' and servers' words go in only as text.

import { element, gameCanvas } from "./elements.js";

/** @typedef {{join: {name: string, password: string}} | {button: string} | {replay: {name: string, bytes: number}}} Choice */

const RELOAD = "Reload";
const PICK = "Choose a file";
const NOTICE_MS = 12_000;
// A player who is cut off in a fight is still pressing keys, and would dismiss the message.
const FOCUS_DELAY_MS = 800;

const cover = element("cover", HTMLElement);
const form = element("join", HTMLFormElement);
const nameField = element("name", HTMLInputElement);
const passwordField = element("password", HTMLInputElement);
const filePicker = element("replay-file", HTMLInputElement);
const notice = element("notice", HTMLElement);

/** @type {Choice | null} */
let choice = null;
let file = new Uint8Array();
let noticeTimer = 0;

/** @param {string} id */
export function showOnly(id) {
  cover.hidden = false;
  for (const dialog of cover.children) dialog.toggleAttribute("hidden", dialog.id !== id);
}

/**
 * @param {string} id
 * @param {string} text
 */
function setText(id, text) {
  element(id, HTMLElement).textContent = text;
}

/** @param {Choice} chosen */
export function choose(chosen) {
  choice = chosen;
  hideCover();
}

export function isCovered() {
  return !cover.hidden;
}

export function hideCover() {
  cover.hidden = true;
  gameCanvas.focus();
}

export function takeChoice() {
  const taken = choice;
  choice = null;
  return taken;
}

/** @param {number} share */
export function showProgress(share) {
  element("progress", HTMLProgressElement).value = share;
}

/**
 * @param {string} serverName
 * @param {{name: string, needsPassword: boolean, problem: string}} request
 */
export function askToJoin(serverName, { name, needsPassword, problem }) {
  setText("join-heading", serverName);
  setText("join-problem", problem);
  nameField.value = name;
  element("password-row", HTMLElement).hidden = !needsPassword;
  showOnly("join");
  (name && needsPassword ? passwordField : nameField).focus();
}

form.onsubmit = (/** @type {Event} */ event) => {
  event.preventDefault();
  choose({ join: { name: nameField.value, password: passwordField.value } });
  passwordField.value = "";
};

element("join-cancel", HTMLButtonElement).onclick = () => choose({ button: "" });

/**
 * @param {string} heading
 * @param {string} text
 * @param {string[]} labels
 */
export function showProblem(heading, text, labels) {
  setText("problem-heading", heading);
  setText("problem-text", text);
  const buttons = labels.map((label) => {
    const button = document.createElement("button");
    button.textContent = label;
    button.onclick = () => {
      if (label === RELOAD) location.reload();
      else if (label === PICK) filePicker.click();
      else choose({ button: label });
    };
    return button;
  });
  element("problem-buttons", HTMLElement).replaceChildren(...buttons);
  showOnly("problem");
  setTimeout(() => buttons[0].focus(), FOCUS_DELAY_MS);
}

/**
 * @param {string} heading
 * @param {string} text
 */
export function showFatal(heading, text) {
  showProblem(heading, text, [RELOAD]);
}

/** @param {string} text */
export function showNotice(text) {
  notice.textContent = text;
  notice.hidden = false;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => (notice.hidden = true), NOTICE_MS);
}

/** @param {number} maxBytes A larger file is chosen without being read. */
export function pickReplay(maxBytes) {
  filePicker.onchange = async () => {
    const picked = filePicker.files?.[0];
    if (!picked) return;
    try {
      if (picked.size <= maxBytes) file = new Uint8Array(await picked.arrayBuffer());
      choose({ replay: { name: picked.name, bytes: picked.size } });
    } catch (error) {
      showProblem("Could not open it", /** @type {Error} */ (error).message, ["Menu"]);
    }
    filePicker.value = "";
  };
  // A browser opens its picker only just after a click or a key, which a gamepad's button is not.
  if (navigator.userActivation?.isActive) filePicker.click();
  else showProblem("Open a replay", "Choose a .ckreplay file.", [PICK, "Menu"]);
}

export function takeFile() {
  const taken = file;
  file = new Uint8Array();
  return taken;
}
