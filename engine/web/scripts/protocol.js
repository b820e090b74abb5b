// What passes between the page and its worker. `src/imports.rs` has the same numbers.

export const Command = Object.freeze({ DATAGRAM: 0, MESSAGE: 1, CLOSE: 2, ABANDON: 3 });

export const Arrival = Object.freeze({
  DATAGRAM: 0,
  MESSAGE: 1,
  CLOSED: 2,
  LOST: 3,
  OPENED_WEBTRANSPORT: 4,
  OPENED_WEBSOCKET: 5,
  SEALING_KEYS: 6,
  IDENTITY: 7,
});

/** @typedef {Uint8Array<ArrayBuffer>} Bytes */

/**
 * @typedef {object} Target
 * @property {string} page The page's URL.
 * @property {string} build The game's version, which the server must share.
 * @property {boolean} wantsWebSocket Whether to skip WebTransport.
 */

/**
 * @typedef {{type: "connect", id: number, target: Target}
 *   | {type: "send", id: number, command: number, bytes: Bytes}
 *   | {type: "leave"}
 *   | {type: "tick", isOn: boolean}} ToWorker
 * @typedef {{type: "arrival", id: number, kind: number, bytes: Bytes, time: number} | {type: "tick"}} ToPage
 */

/**
 * An open connection.
 * @typedef {object} Link
 * @property {(bytes: Bytes) => void} sendDatagram It may drop it.
 * @property {(bytes: Bytes) => void} sendMessage
 * @property {() => void} close It lets the messages arrive first.
 * @property {() => void} closeAtOnce
 */

/**
 * @typedef {object} LinkHandlers
 * @property {(kind: number, bytes: Bytes) => void} onPacket
 * @property {() => void} onEnd
 */
