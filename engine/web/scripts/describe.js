// Asks the server that served the page how to connect.

/**
 * @typedef {object} ServerDescription
 * @property {string} name
 * @property {string} build
 * @property {boolean} needs_password
 * @property {number} port WebTransport's.
 * @property {string} localhost The address to use in place of that name.
 * @property {string[]} certificate_hashes SHA-256 in hexadecimal, of WebTransport's certificate and of its next.
 * @property {{code: string, key: number[], fingerprint: string}} [host] The server, if a directory describes it.
 */

const TIMEOUT_MS = 5000;
const CODE_AT_END = /\/([2-9b-df-hjkmnp-tv-z]{4}-?){3}\/?$/i;

/** The host answers, but is not a game's server. */
export class NoServer extends Error {}

/** It is a directory, and the page's URL names none of its hosts. */
export class DirectoryOnly extends NoServer {}

/** @param {string} page */
export function isInvitation(page) {
  return CODE_AT_END.test(new URL(page).pathname);
}

/**
 * The folder of `server.json` and `play`. In an invitation it is named by the code.
 * @param {string} page
 */
export function serverFolder(page) {
  return new URL(isInvitation(page) ? new URL(page).pathname.replace(/\/?$/, "/") : ".", page);
}

/**
 * It fails with a message for the player.
 * @param {string} page The page's URL.
 * @returns {Promise<ServerDescription>}
 */
export async function describeServer(page) {
  const options = { cache: /** @type {const} */ ("no-store"), signal: AbortSignal.timeout(TIMEOUT_MS) };
  const response = await fetch(new URL("server.json", serverFolder(page)), options).catch(() => {
    throw new Error("the server does not answer");
  });
  if (response.ok) {
    const description = await response.json().catch(() => null);
    const fingerprint = new URL(page).hash.slice(1).toLowerCase();
    if (description?.is_directory) throw new DirectoryOnly("this is a directory: open a host's link");
    if (description?.host && fingerprint && fingerprint !== description.host.fingerprint) {
      throw new Error("the link's fingerprint, after the #, is not the host's, so copy all of the link again");
    }
    if (description?.certificate_hashes) return description;
  } else if (response.headers.has("x-cinderkeep-refusal")) {
    throw new Error((await response.text()).trim());
  }
  throw new NoServer("no server of the game answers at this address");
}
