// Asks the server that served the page how to connect.

/**
 * @typedef {object} ServerDescription
 * @property {string} name
 * @property {string} build
 * @property {boolean} needs_password
 * @property {number} port WebTransport's.
 * @property {string} localhost The address to use in place of that name.
 * @property {string[]} certificate_hashes SHA-256 in hexadecimal, of WebTransport's certificate and of its next.
 */

const TIMEOUT_MS = 5000;

/** The host answers, but is not a game's server. */
export class NoServer extends Error {}

/**
 * It fails with a message for the player.
 * @param {string} base The URL of the page's folder.
 * @returns {Promise<ServerDescription>}
 */
export async function describeServer(base) {
  const options = { cache: /** @type {const} */ ("no-store"), signal: AbortSignal.timeout(TIMEOUT_MS) };
  const response = await fetch(new URL("server.json", base), options).catch(() => {
    throw new Error("the server does not answer");
  });
  if (response.ok) {
    const description = await response.json().catch(() => null);
    if (description?.certificate_hashes) return description;
  } else if (response.headers.has("x-cinderkeep-refusal")) {
    throw new Error((await response.text()).trim());
  }
  throw new NoServer("no server of the game answers at this address");
}
