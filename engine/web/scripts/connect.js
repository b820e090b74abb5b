// Chooses the transport: WebTransport where it can be had, and otherwise WebSocket.

import { describeServer, serverFolder } from "./describe.js";
import { Arrival } from "./protocol.js";
import { openWebSocket } from "./websocket.js";
import { openWebTransport } from "./webtransport.js";

/** @import { Link, LinkHandlers, Target } from "./protocol.js" */

export class OtherVersion extends Error {}

// Safari's WebTransport stalls after about 16 MiB (WebKit bug 319818), and every browser on iOS is Safari inside.
const isSafari = /AppleWebKit/.test(navigator.userAgent) && !/Chrome\//.test(navigator.userAgent);

// Set once WebSocket has worked where WebTransport did not, so that reconnections do not wait for it again.
let webTransportFailure = "";

/**
 * It fails with a message for the player.
 * @param {Target} target
 * @param {LinkHandlers} handlers
 * @returns {Promise<{link: Link, kind: number, remark: string, hostKey?: number[]}>}
 */
export async function openLink(target, handlers) {
  const server = await describeServer(target.page);
  const [base, hostKey] = [serverFolder(target.page), server.host?.key];
  if (server.build !== target.build) {
    throw new OtherVersion(
      `the server runs another version of the game: reload the page, and if that does not help, ${
        server.host ? "the host and the directory need the same version" : "ask the host to update its web folder"
      }`,
    );
  }
  let failure = webTransportFailure;
  // A page on plain HTTP has no WebTransport, unless it is on localhost.
  if ("WebTransport" in globalThis && !isSafari && !target.wantsWebSocket && !failure) {
    const { hostname } = base;
    const url = `https://${hostname === "localhost" ? server.localhost : hostname}:${server.port}/${server.host?.code ?? ""}`;
    try {
      const link = await openWebTransport(url, server.certificate_hashes, handlers);
      return { link, kind: Arrival.OPENED_WEBTRANSPORT, remark: "", hostKey };
    } catch (error) {
      failure = String(error);
    }
  }
  const link = await openWebSocket(new URL("play", base).href.replace(/^http/, "ws"), handlers);
  webTransportFailure = failure;
  return { link, kind: Arrival.OPENED_WEBSOCKET, remark: failure, hostKey };
}
