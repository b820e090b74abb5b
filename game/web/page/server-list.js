// The Join page on a directory. Each server is a link to its own invitation, and its words go in only as text.

import { choose, showOnly } from "./dialogs.js";
import { element } from "./elements.js";
import { isInvitation, serverFolder } from "./engine/describe.js";

/**
 * @typedef {object} ListEntry
 * @property {string} code
 * @property {string} fingerprint
 * @property {string} name
 * @property {string} build
 * @property {string} map
 * @property {string[]} modes
 * @property {string} room
 * @property {number} players
 * @property {number} seats
 * @property {boolean} needs_password
 * @property {boolean} quick_match
 */

const REFRESH_MS = 10_000;
const TYPING_PAUSE_MS = 200;
const TIMEOUT_MS = 5000;

const directory = new URL(isInvitation(location.href) ? ".." : ".", serverFolder(location.href));
const section = element("servers", HTMLElement);
const filters = element("filters", HTMLFormElement);
const rows = element("server-rows", HTMLElement);
const statusLine = element("servers-status", HTMLElement);

let ownBuild = "";
let timer = 0;
let lastRequest = 0;
let shownJson = "";

/** @param {{build: string, modes: string[]}} game */
export function showServerList({ build, modes }) {
  ownBuild = build;
  const options = modes.map((mode) => new Option(capitalised(mode), mode));
  element("modes", HTMLSelectElement).replaceChildren(new Option("Any mode", ""), ...options);
  statusLine.textContent = "Looking for servers…";
  showOnly("servers");
  filters.querySelector("input")?.focus();
  refreshAfter(0);
}

/** @param {string} text */
function capitalised(text) {
  return text.replace(/^./u, (first) => first.toUpperCase());
}

/**
 * It fails with a message for the player.
 * @param {Record<string, string>} query
 * @returns {Promise<{servers: ListEntry[], total: number}>}
 */
async function fetchList(query) {
  const url = new URL(`servers.json?${new URLSearchParams(query)}`, directory);
  const response = await fetch(url, { signal: AbortSignal.timeout(TIMEOUT_MS) }).catch(() => null);
  if (response?.ok) return response.json();
  const isRefusal = response?.headers.has("x-cinderkeep-refusal");
  throw new Error(response && isRefusal ? capitalised(await response.text()) : "The directory does not answer");
}

function chosenFilters() {
  const form = new FormData(filters);
  const texts = ["search", "mode", "sort"].map((key) => [key, String(form.get(key))]);
  return Object.fromEntries([...texts, ...["empty", "full"].map((key) => [key, String(form.has(key))])]);
}

/** @param {number} delay */
function refreshAfter(delay) {
  clearTimeout(timer);
  timer = setTimeout(refresh, delay);
}

async function refresh() {
  if (!section.offsetParent) return;
  const request = ++lastRequest;
  refreshAfter(REFRESH_MS);
  try {
    const { servers, total } = await fetchList({ ...chosenFilters(), limit: "200" });
    if (request !== lastRequest) return;
    showRows(servers);
    const more = total > servers.length ? `The first ${servers.length} of ${total}. Search for others` : "";
    statusLine.textContent = total === 0 ? "No listed server matches" : more;
  } catch (error) {
    if (request === lastRequest) statusLine.textContent = /** @type {Error} */ (error).message;
  }
}

/** @param {ListEntry[]} servers */
function showRows(servers) {
  const json = JSON.stringify(servers);
  if (json === shownJson) return;
  shownJson = json;
  const focused = document.activeElement?.getAttribute("href");
  const links = servers.map(row);
  rows.replaceChildren(...links);
  links.find((it) => it.href === focused)?.focus();
}

/** @param {ListEntry} server */
function row(server) {
  const link = document.createElement("a");
  link.href = linkTo(server, {});
  const isFull = !server.quick_match && server.players >= server.seats;
  const name = server.name + (server.needs_password ? " (password)" : "");
  const details = [capitalised(server.map), capitalised(server.modes[0] ?? "")];
  const players = isFull ? "Full" : server.seats ? `${server.players}/${server.seats}` : "0";
  for (const text of [name, ...(server.build === ownBuild ? details : ["Other version", ""]), players]) {
    link.appendChild(document.createElement("span")).textContent = text;
  }
  return link;
}

/**
 * @param {ListEntry} server
 * @param {Record<string, string>} destination
 */
function linkTo(server, destination) {
  const url = new URL(encodeURIComponent(server.code), directory);
  const kept = [...new URLSearchParams(location.search)].filter(([key]) => !["room", "pool", "spectate"].includes(key));
  url.search = new URLSearchParams([...kept, ...Object.entries(destination)]).toString();
  url.hash = server.fingerprint;
  return url.href;
}

/** @param {string} url */
function open(url) {
  // A browser does not load a link again that differs from the page's own at most in its fragment.
  if (url.split("#")[0] === location.href.split("#")[0]) location.reload();
  else location.assign(url);
}

rows.onclick = (/** @type {MouseEvent} */ event) => {
  const link = event.target instanceof Element && event.target.closest("a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  open(link.href);
};

filters.oninput = () => refreshAfter(TYPING_PAUSE_MS);
filters.onsubmit = (/** @type {Event} */ event) => event.preventDefault();
element("servers-cancel", HTMLButtonElement).onclick = () => choose({ button: "" });

element("quick-match", HTMLButtonElement).onclick = async () => {
  try {
    const [best] = (await fetchList({ build: ownBuild, full: "false", password: "false", limit: "1" })).servers;
    if (!best) statusLine.textContent = "No listed server has a free seat without a password";
    else open(linkTo(best, best.room ? { room: best.room } : best.quick_match ? { pool: "" } : {}));
  } catch (error) {
    statusLine.textContent = /** @type {Error} */ (error).message;
  }
};
