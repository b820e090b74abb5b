// Answers the game's calls, which `platform/browser/page.rs` in the client lists.

import { framesWanted, play } from "./audio.js";
import { askToJoin, pickReplay, showNotice, showProblem, takeChoice, takeFile } from "./dialogs.js";
import { takeEvents } from "./events.js";
import { pollGamepads } from "./gamepads.js";
import { hasLeftFullScreen, setFullScreen } from "./screen.js";
import { showServerList } from "./server-list.js";
import { setTextEntry } from "./text-entry.js";

// A browser may first ask where to save it.
const DOWNLOAD_LIFETIME_MS = 600_000;

/**
 * As Rust's `Result`. Storage can be turned off, or full.
 * @param {() => string | null | void} work
 */
function attempt(work) {
  try {
    return { Ok: work() ?? null };
  } catch (error) {
    return { Err: /** @type {Error} */ (error).message };
  }
}

/**
 * The functions to add to the module's `env` imports.
 * @param {() => WebAssembly.Memory} getMemory
 * @param {{server: {name: string} | null, hasDirectory: boolean}} site
 * @param {(message: string) => void} onPanic
 */
export function pageImports(getMemory, { server, hasDirectory }, onPanic) {
  /** @type {Record<string, (request: any) => unknown>} */
  const calls = {
    inputEvents() {
      pollGamepads();
      return takeEvents();
    },
    isVisible: () => !document.hidden,
    hasLeftFullScreen,
    setFullScreen: ({ isOn }) => setFullScreen(isOn),
    setTextEntry: ({ isOn }) => setTextEntry(isOn),
    // A page on plain HTTP has no clipboard to write to.
    copy: ({ text }) => void navigator.clipboard?.writeText(text).catch(console.warn),
    randomWords: () => [...crypto.getRandomValues(new Uint32Array(2))],
    now: () => Date.now(),
    audioFramesWanted: framesWanted,
    readStored: ({ key }) => attempt(() => localStorage.getItem(key)),
    writeStored: ({ key, text }) => attempt(() => localStorage.setItem(key, text)),
    log: ({ line }) => console.log("%s", line),
    panic: ({ message }) => onPanic(message),
    server: () => server,
    hasDirectory: () => hasDirectory,
    showServerList,
    askToJoin: (request) => askToJoin(server?.name ?? "", request),
    showProblem: ({ heading, text, buttons }) => showProblem(heading, text, buttons),
    showNotice: ({ text }) => showNotice(text),
    pickReplay: ({ maxBytes }) => pickReplay(maxBytes),
    choice: takeChoice,
    takeFile,
  };
  const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];
  /** @type {Uint8Array} */
  let reply = new Uint8Array();
  return {
    /** @type {(at: number, length: number) => number} */
    page_call(at, length) {
      const request = JSON.parse(decoder.decode(new Uint8Array(getMemory().buffer, at >>> 0, length)));
      const answer = calls[request.call](request) ?? null;
      reply = answer instanceof Uint8Array ? answer : encoder.encode(JSON.stringify(answer, wellFormed));
      return reply.length;
    },
    /** @type {(at: number, length: number) => void} */
    page_read_reply(at, length) {
      new Uint8Array(getMemory().buffer, at >>> 0, length).set(reply);
      reply = new Uint8Array();
    },
    /** @type {(nameAt: number, nameLength: number, at: number, length: number) => void} */
    page_save_file(nameAt, nameLength, at, length) {
      const memory = getMemory().buffer;
      const download = decoder.decode(new Uint8Array(memory, nameAt >>> 0, nameLength));
      const href = URL.createObjectURL(new Blob([new Uint8Array(memory, at >>> 0, length)]));
      Object.assign(document.createElement("a"), { href, download }).click();
      setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_LIFETIME_MS);
    },
    /** @type {(at: number, count: number) => void} */
    page_play: (at, count) => play(new Float32Array(getMemory().buffer, at >>> 0, count)),
  };
}

/**
 * Rust refuses half of a surrogate pair, which a cut or pasted text may have.
 * @param {string} _key
 * @param {unknown} value
 */
function wellFormed(_key, value) {
  return typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\ufffd") : value;
}
