// The game's packets over WebTransport: datagrams as datagrams, and messages on one stream, each after its length.

import { Arrival } from "./protocol.js";

/** @import { Bytes, Link, LinkHandlers } from "./protocol.js" */

// Blocked UDP gives no error, only silence. This allows for a lost packet or two on a slow link.
const TIMEOUT_MS = 3000;
const LAST_MESSAGES_TIMEOUT_MS = 1000;
const LENGTH_BYTES = 4;
const MAX_MESSAGE_BYTES = 16 * 1024;
// Chromium keeps one by default, and a tick may send 16.
const INCOMING_DATAGRAMS = 256;
const OUTGOING_DATAGRAMS = 16;
const OUTGOING_MAX_AGE_MS = 250;

const ignore = () => {};

/**
 * @param {string} url
 * @param {string[]} hashes
 * @param {LinkHandlers} handlers
 * @returns {Promise<Link>}
 */
export async function openWebTransport(url, hashes, handlers) {
  const serverCertificateHashes = hashes.map((hex) => ({
    algorithm: "sha-256",
    value: Uint8Array.from(hex.match(/../g) ?? [], (pair) => parseInt(pair, 16)),
  }));
  const transport = new WebTransport(url, { serverCertificateHashes, congestionControl: "low-latency" });
  transport.closed.catch(ignore);
  const closeAtOnce = () => {
    try {
      transport.close();
    } catch {
      // Firefox throws if it is still connecting.
    }
  };
  const { datagrams } = transport;
  // The specification has renamed the first two, and browsers know one name or the other.
  Object.assign(datagrams, {
    incomingHighWaterMark: INCOMING_DATAGRAMS,
    outgoingHighWaterMark: OUTGOING_DATAGRAMS,
    incomingMaxBufferedDatagrams: INCOMING_DATAGRAMS,
    outgoingMaxBufferedDatagrams: OUTGOING_DATAGRAMS,
    outgoingMaxAge: OUTGOING_MAX_AGE_MS,
  });
  /** @type {WebTransportBidirectionalStream} */
  const stream = await new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error("nothing answered over UDP")), TIMEOUT_MS);
    transport.ready.then(() => transport.createBidirectionalStream()).then(resolve, reject);
  }).catch((error) => {
    closeAtOnce();
    throw error;
  });

  const [datagramWriter, messageWriter] = [datagrams.writable.getWriter(), stream.writable.getWriter()];
  read(datagrams.readable, (bytes) => handlers.onPacket(Arrival.DATAGRAM, bytes.slice())).catch(ignore);
  const onChunk = deframer((message) => handlers.onPacket(Arrival.MESSAGE, message));
  read(stream.readable, onChunk).catch(ignore).finally(handlers.onEnd);
  return {
    sendDatagram(bytes) {
      if ((datagramWriter.desiredSize ?? -Infinity) > -OUTGOING_DATAGRAMS) datagramWriter.write(bytes).catch(ignore);
    },
    sendMessage(bytes) {
      const framed = new Uint8Array(LENGTH_BYTES + bytes.length);
      new DataView(framed.buffer).setUint32(0, bytes.length);
      framed.set(bytes, LENGTH_BYTES);
      messageWriter.write(framed).catch(ignore);
    },
    close() {
      // Closing the session discards what has not been acknowledged.
      messageWriter.close().then(closeAtOnce, closeAtOnce);
      setTimeout(closeAtOnce, LAST_MESSAGES_TIMEOUT_MS);
    },
    closeAtOnce,
  };
}

/**
 * @param {ReadableStream<Bytes>} stream
 * @param {(chunk: Bytes) => void} onChunk
 */
async function read(stream, onChunk) {
  const reader = stream.getReader();
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    onChunk(next.value);
  }
}

/**
 * Cuts a stream's chunks into messages.
 * @param {(message: Bytes) => void} onMessage
 */
function deframer(onMessage) {
  let rest = new Uint8Array();
  return (/** @type {Bytes} */ chunk) => {
    const joined = new Uint8Array(rest.length + chunk.length);
    joined.set(rest);
    joined.set(chunk, rest.length);
    for (rest = joined; rest.length >= LENGTH_BYTES;) {
      const length = new DataView(rest.buffer, rest.byteOffset).getUint32(0);
      if (length > MAX_MESSAGE_BYTES) throw new Error("a message is too long");
      if (rest.length < LENGTH_BYTES + length) break;
      onMessage(rest.slice(LENGTH_BYTES, LENGTH_BYTES + length));
      rest = rest.subarray(LENGTH_BYTES + length);
    }
  };
}
