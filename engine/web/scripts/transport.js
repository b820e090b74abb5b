// The page's side of cinderkeep-web. The connections are in a worker, which stamps each arrival even during a long frame.

import { Arrival, Command } from "./protocol.js";

/** @import { Bytes, ToPage, ToWorker } from "./protocol.js" */
/** @typedef {{kind: number, bytes: Bytes, time: number}} Packet */

// When frames stall, only the newest datagrams matter. Messages cannot be dropped, so too many end the connection.
const MAX_DATAGRAMS = 512;
const MAX_WAITING = MAX_DATAGRAMS + 1024;

const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
const encoder = new TextEncoder();
/** @type {Map<number, Packet[]>} */
const inboxes = new Map();
let lastId = 0;
// The page's clock minus the worker's, as the quickest delivery so far shows it.
let clockOffset = Infinity;
let hasWorkerFailed = false;
let onTick = () => {};

/** @param {ToWorker} message */
function post(message) {
  worker.postMessage(message);
}

worker.onmessage = (/** @type {MessageEvent<ToPage>} */ { data }) => {
  if (data.type === "tick") {
    onTick();
  } else {
    clockOffset = Math.min(clockOffset, performance.now() - data.time);
    deliver(data.id, { ...data, time: data.time + clockOffset });
  }
};

worker.onerror = () => {
  hasWorkerFailed = true;
  inboxes.forEach((_, id) => closeForWorker(id));
};

addEventListener("pagehide", () => post({ type: "leave" }));

/** @param {number} id */
function closeForWorker(id) {
  deliver(id, closing("a script of this page did not load: reload the page"));
}

/** @param {string} reason */
function closing(reason) {
  return { kind: Arrival.CLOSED, bytes: encoder.encode(reason), time: performance.now() };
}

/**
 * @param {number} id
 * @param {Packet} packet
 */
function deliver(id, packet) {
  const inbox = inboxes.get(id);
  if (!inbox || inbox.length > MAX_WAITING) return;
  const oldestDatagram = inbox.length >= MAX_DATAGRAMS ? inbox.findIndex((it) => it.kind === Arrival.DATAGRAM) : -1;
  if (oldestDatagram >= 0) inbox.splice(oldestDatagram, 1);
  if (inbox.length < MAX_WAITING) {
    inbox.push(packet);
  } else {
    inbox.push(closing("the game fell too far behind the server's messages"));
    post({ type: "send", id, command: Command.CLOSE, bytes: new Uint8Array() });
  }
}

/**
 * The functions to add to the WebAssembly module's `env` imports.
 * @param {() => WebAssembly.Memory} getMemory It is first called once the module runs.
 */
export function transportImports(getMemory) {
  const view = (/** @type {number} */ at, /** @type {number} */ length) =>
    new Uint8Array(getMemory().buffer, at >>> 0, length);
  const text = (/** @type {number} */ at, /** @type {number} */ length) => new TextDecoder().decode(view(at, length));
  const parameters = new URLSearchParams(location.search);
  let result = new Uint8Array();
  let arrivedAt = 0;
  return {
    cinderkeep_now_ms: () => performance.now(),

    /** @type {(at: number, length: number) => number} */
    cinderkeep_connect(at, length) {
      const id = ++lastId;
      const wantsWebSocket = parameters.get("transport") === "websocket";
      inboxes.set(id, []);
      post({
        type: "connect",
        id,
        target: { page: location.href, build: text(at, length), wantsWebSocket },
      });
      if (hasWorkerFailed) closeForWorker(id);
      return id;
    },

    /** @type {(id: number, command: number, at: number, length: number) => void} */
    cinderkeep_send(id, command, at, length) {
      if (command === Command.ABANDON) inboxes.delete(id);
      post({ type: "send", id, command, bytes: view(at, length).slice() });
    },

    /** @param {number} id */
    cinderkeep_receive(id) {
      const packet = inboxes.get(id)?.shift();
      if (!packet) return -1;
      [result, arrivedAt] = [packet.bytes, packet.time];
      return packet.kind;
    },

    cinderkeep_arrival_ms: () => arrivedAt,

    /** @type {(at: number, length: number) => boolean} */
    cinderkeep_url_parameter(at, length) {
      const value = parameters.get(text(at, length));
      result = encoder.encode(value ?? "");
      return value !== null;
    },

    cinderkeep_result_length: () => result.length,

    /** @type {(at: number, length: number) => void} */
    cinderkeep_read_result: (at, length) => view(at, length).set(result),
  };
}

/**
 * Calls `frame` about 60 times a second while the page is hidden. The browser gives such a page no animation frames and
 * one timer a second, so without this the server would take the player for gone.
 * @param {() => void} frame
 */
export function runWhileHidden(frame) {
  // Each tick is asked for after the last has run, so that slow frames do not pile up.
  const askForTick = () => post({ type: "tick", isOn: document.hidden });
  onTick = () => {
    askForTick();
    if (document.hidden) frame();
  };
  document.addEventListener("visibilitychange", askForTick);
  askForTick();
}

/** Closes every connection, which gives up the player's seat. For a game that has crashed. */
export function leave() {
  post({ type: "leave" });
}
