// The game's packets over a WebSocket. Each is one binary message: a byte for its kind, and then the payload.

import { Arrival, Command } from "./protocol.js";

/** @import { Bytes, Link, LinkHandlers } from "./protocol.js" */

const TIMEOUT_MS = 5000;
// With more than this waiting, an input would arrive late. The next one repeats it anyway.
const MAX_BUFFERED_BYTES = 2048;

/**
 * @param {string} url
 * @param {LinkHandlers} handlers
 * @returns {Promise<Link>}
 */
export async function openWebSocket(url, handlers) {
  const socket = new WebSocket(url);
  socket.binaryType = "arraybuffer";
  const timer = setTimeout(() => socket.close(), TIMEOUT_MS);
  await new Promise((resolve, reject) => {
    socket.onopen = resolve;
    const hint = url.startsWith("ws:")
      ? "across the internet, open the link with https://"
      : "a firewall or a proxy may be in the way, or the browser may not accept its certificate";
    socket.onclose = () => reject(new Error(`the server's WebSocket cannot be reached: ${hint}`));
  }).finally(() => clearTimeout(timer));

  socket.onclose = handlers.onEnd;
  socket.onmessage = ({ data }) => {
    const bytes = new Uint8Array(data);
    handlers.onPacket(bytes[0] === Arrival.MESSAGE ? Arrival.MESSAGE : Arrival.DATAGRAM, bytes.slice(1));
  };
  const send = (/** @type {number} */ kind, /** @type {Bytes} */ payload) => {
    if (socket.readyState === WebSocket.OPEN) socket.send(Uint8Array.of(kind, ...payload));
  };
  // A WebSocket sends what is buffered before it closes.
  const close = () => socket.close(1000);
  return {
    sendDatagram: (bytes) => socket.bufferedAmount > MAX_BUFFERED_BYTES || send(Command.DATAGRAM, bytes),
    sendMessage: (bytes) => send(Command.MESSAGE, bytes),
    close,
    closeAtOnce: close,
  };
}
