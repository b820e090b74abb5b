// Input on its way to the next frame. `platform/browser/input.rs` in the client has the events' shapes.

/** @type {object[]} */
const events = [];

/** @param {object} event */
export function pushEvent(event) {
  events.push(event);
}

/**
 * @param {string} code
 * @param {{letter?: string | null, shift?: boolean, command?: boolean, isRepeat?: boolean}} [details]
 */
export function pushKeyDown(code, details) {
  pushEvent({ keyDown: { code, letter: null, shift: false, command: false, isRepeat: false, ...details } });
}

export function takeEvents() {
  return events.splice(0);
}
