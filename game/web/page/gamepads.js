// Turns the state of the gamepads, which a page can only poll, into events.

import { showNotice } from "./dialogs.js";
import { pushEvent } from "./events.js";

/** @type {Map<number, {buttons: boolean[], axes: number[]}>} */
const known = new Map();
let hasWarned = false;

/**
 * Chromium writes `… Vendor: 054c …`, and Firefox `054c-09cc-…`.
 * @param {string} id
 */
function vendorOf(id) {
  return parseInt(id.match(/(?:Vendor: |^)([0-9a-f]{3,4})\b/i)?.[1] ?? "0", 16);
}

export function pollGamepads() {
  // Some browsers offer none to a page on plain HTTP, or in a frame.
  let pads;
  try {
    pads = navigator.getGamepads().filter((it) => it !== null);
  } catch {
    return;
  }
  // Its triggers may be numbered as a stick, and would then hold the aim.
  if (!hasWarned && pads.some((it) => it.mapping === "")) {
    hasWarned = true;
    showNotice("This browser does not know your gamepad's layout. Try another browser, or the desktop game.");
  }
  pads = pads.filter((it) => it.mapping !== "");
  for (const pad of known.keys()) {
    if (!pads.some((it) => it.index === pad)) {
      known.delete(pad);
      pushEvent({ padDisconnected: pad });
    }
  }
  for (const { index: pad, id, buttons, axes } of pads) {
    if (!known.has(pad)) pushEvent({ padConnected: { pad, vendor: vendorOf(id) } });
    const before = known.get(pad) ?? { buttons: [], axes: [0, 0, 0, 0] };
    const now = { buttons: buttons.map((it) => it.pressed), axes: [0, 1, 2, 3].map((axis) => axes[axis] || 0) };
    now.buttons.forEach((isDown, index) => {
      if (isDown !== Boolean(before.buttons[index])) pushEvent({ padButton: { pad, index, isDown } });
    });
    for (const x of [0, 2]) {
      if (now.axes[x] !== before.axes[x] || now.axes[x + 1] !== before.axes[x + 1]) {
        pushEvent({ padStick: { pad, isLeft: x === 0, position: now.axes.slice(x, x + 2) } });
      }
    }
    known.set(pad, now);
  }
}
