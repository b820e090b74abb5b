// The canvas's size, and full screen.

import { gameCanvas } from "./elements.js";

// What the game's menus need, in its own pixels. A phone's canvas has just that, which makes them as large as they can
// be and spares its battery.
const LEAST_SIZE = [800, 600];

let wantsFullScreen = false;
let hasLeft = false;

/** Returns whether the size has changed. */
export function fitCanvas() {
  const [width, height] = [gameCanvas.clientWidth || 1, gameCanvas.clientHeight || 1];
  const scaleToFit = Math.max(LEAST_SIZE[0] / width, LEAST_SIZE[1] / height);
  const scale = scaleToFit > 1 ? Math.min(scaleToFit, 3) : devicePixelRatio;
  const size = [Math.round(width * scale), Math.round(height * scale)];
  const hasChanged = gameCanvas.width !== size[0] || gameCanvas.height !== size[1];
  if (hasChanged) [gameCanvas.width, gameCanvas.height] = size;
  return hasChanged;
}

/**
 * A point of the page, in the canvas's pixels.
 * @param {{clientX: number, clientY: number}} point
 */
export function toCanvas({ clientX, clientY }) {
  const scale = gameCanvas.width / (gameCanvas.clientWidth || 1);
  return [clientX * scale, clientY * scale];
}

/** @param {boolean} isOn */
export function setFullScreen(isOn) {
  wantsFullScreen = isOn;
  if (isOn) retryFullScreen();
  else if (document.fullscreenElement) document.exitFullscreen();
}

/** It is refused unless the player has just clicked or pressed a key. An iPhone has no full screen at all. */
export function retryFullScreen() {
  if (wantsFullScreen && !document.fullscreenElement) {
    document.documentElement.requestFullscreen?.({ navigationUI: "hide" }).catch(() => {});
  }
}

export function hasLeftFullScreen() {
  const answer = hasLeft;
  hasLeft = false;
  return answer;
}

document.addEventListener("fullscreenchange", () => {
  if (document.fullscreenElement) {
    // In Chromium this lets Esc open the menu, and keeps Ctrl+W from closing the tab. Holding Esc still leaves.
    const { keyboard } = /** @type {{keyboard?: {lock(keys: string[]): Promise<void>}}} */ (navigator);
    keyboard?.lock(["Escape", "KeyW"]).catch(() => {});
  } else if (wantsFullScreen) {
    [wantsFullScreen, hasLeft] = [false, true];
  }
});
