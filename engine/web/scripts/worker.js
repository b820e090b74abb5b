// Holds the connections, away from the page's frames.

import { openLink, OtherVersion } from "./connect.js";
import { serverFolder } from "./describe.js";
import { Arrival, Command } from "./protocol.js";

/** @import { Bytes, Link, Target, ToPage, ToWorker } from "./protocol.js" */

const IDLE_TIMEOUT_MS = 10_000;
// The server takes any close for leaving, so an abandoned link is closed only once it can hold no seat any more.
const ABANDONED_MS = 90_000;
const TICK_MS = 16;

/** @type {Map<number, Connection>} */
const connections = new Map();
let tickTimer = 0;

/** @param {ToPage} message */
function post(message) {
  postMessage(message);
}

class Connection {
  /** @type {Link | undefined} */
  #link;
  #hasEnded = false;
  #idleTimer = 0;
  #id;

  /** @param {number} id */
  constructor(id) {
    this.#id = id;
  }

  /** @param {Target} target */
  async open(target) {
    try {
      const { link, kind, remark, hostKey } = await openLink(target, {
        onPacket: (kind, bytes) => this.#link && this.#report(kind, bytes),
        onEnd: () => this.#link && this.#end(Arrival.LOST, "the connection was lost"),
      });
      if (this.#hasEnded) return link.closeAtOnce();
      this.#link = link;
      if (hostKey)
        this.#report(Arrival.SEALING_KEYS, Uint8Array.of(...hostKey, ...crypto.getRandomValues(new Uint8Array(32))));
      const identity = hostKey ? Uint8Array.from(hostKey) : new TextEncoder().encode(serverFolder(target.page).href);
      this.#report(Arrival.IDENTITY, identity);
      this.#report(kind, new TextEncoder().encode(remark));
    } catch (error) {
      this.#end(error instanceof OtherVersion ? Arrival.CLOSED : Arrival.LOST, /** @type {Error} */ (error).message);
    }
  }

  /**
   * @param {number} command
   * @param {Bytes} bytes
   */
  handle(command, bytes) {
    if (command === Command.DATAGRAM) {
      this.#link?.sendDatagram(bytes);
    } else if (command === Command.MESSAGE) {
      this.#link?.sendMessage(bytes);
    } else if (command === Command.CLOSE) {
      this.#hasEnded = true;
      this.#link?.close();
    } else {
      this.#hasEnded = true;
      setTimeout(() => {
        this.leave();
        connections.delete(this.#id);
      }, ABANDONED_MS);
    }
  }

  leave() {
    this.#link?.closeAtOnce();
    this.#end(Arrival.CLOSED, "the page was left");
  }

  /**
   * @param {number} kind
   * @param {Bytes} bytes
   */
  #report(kind, bytes) {
    if (this.#hasEnded) return;
    post({ type: "arrival", id: this.#id, kind, bytes, time: performance.now() });
    clearTimeout(this.#idleTimer);
    const reason = `the connection was lost: nothing arrived for ${IDLE_TIMEOUT_MS / 1000} s`;
    this.#idleTimer = setTimeout(() => this.#end(Arrival.LOST, reason), IDLE_TIMEOUT_MS);
  }

  /**
   * @param {number} kind
   * @param {string} reason
   */
  #end(kind, reason) {
    this.#report(kind, new TextEncoder().encode(reason));
    this.#hasEnded = true;
  }
}

onmessage = (/** @type {MessageEvent<ToWorker>} */ { data }) => {
  if (data.type === "connect") {
    const connection = new Connection(data.id);
    connections.set(data.id, connection);
    connection.open(data.target);
  } else if (data.type === "send") {
    connections.get(data.id)?.handle(data.command, data.bytes);
  } else if (data.type === "leave") {
    connections.forEach((connection) => connection.leave());
  } else {
    clearTimeout(tickTimer);
    if (data.isOn) tickTimer = setTimeout(() => post({ type: "tick" }), TICK_MS);
  }
};
