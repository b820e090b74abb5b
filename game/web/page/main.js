// Loads the game, and runs it.

import { pageImports } from "./calls.js";
import { hideCover, showFatal, showProgress } from "./dialogs.js";
import { gameCanvas } from "./elements.js";
import { describeServer, DirectoryOnly, isInvitation, NoServer } from "./engine/describe.js";
import { leave, runWhileHidden, transportImports } from "./engine/transport.js";
import { listenForInput } from "./input.js";
import { fitCanvas } from "./screen.js";

const NO_WEBGL =
  "The game needs WebGL 2, which this browser does not offer. Turn on hardware acceleration in its settings, or try Chrome or Firefox.";
const NO_WASM = "The game needs WebAssembly, which this browser does not offer. Turn it on, or try Chrome or Firefox.";
const NOT_LOADED =
  "The game did not load, perhaps because it has been updated. Check the connection, and reload the page.";
const GRAPHICS_LOST = "The browser has reset the game's graphics. Reload the page to go on.";

const LATE_FRAME_MS = 4;

let hasStopped = false;

/**
 * Only the first cause is shown, since a panic is followed by a trap.
 * @param {string} heading
 * @param {string} text
 */
function stop(heading, text) {
  if (hasStopped) return;
  hasStopped = true;
  leave();
  showFatal(heading, text);
}

/** @param {unknown} cause */
function crash(cause) {
  console.error(cause);
  stop("The game has crashed", `Reload the page to go on. If it happens again, report this: ${cause}`);
}

/** @param {() => void} step */
function runGame(step) {
  try {
    if (!hasStopped) step();
  } catch (error) {
    crash(error);
  }
}

function frame() {
  runGame(() => {
    if (fitCanvas()) wasm_exports.resize(gameCanvas.width, gameCanvas.height);
    wasm_exports.frame();
  });
}

const afterMessages = new MessageChannel();
afterMessages.port1.onmessage = frame;

/** @param {number} dueAt */
function animate(dueAt) {
  // A late frame has usually waited for the graphics card, and the packets that came meanwhile are queued behind it.
  if (performance.now() - dueAt > LATE_FRAME_MS) afterMessages.port2.postMessage(null);
  else frame();
  if (!hasStopped) requestAnimationFrame(animate);
}

async function downloadModule() {
  const response = await fetch(new URL("game.wasm", import.meta.url));
  if (!response.ok || !response.body) throw new Error(`game.wasm: status ${response.status}`);
  // The length in the headers is that of the compressed file.
  const total = Number(document.body.dataset.wasmBytes);
  let received = 0;
  const counter = new TransformStream({
    transform(chunk, output) {
      received += chunk.length;
      showProgress(received / total);
      output.enqueue(chunk);
    },
  });
  // Not every static host knows the media type that streaming needs.
  const headers = { "Content-Type": "application/wasm" };
  return WebAssembly.compileStreaming(new Response(response.body.pipeThrough(counter), { headers }));
}

/** A server that does not answer just now is still offered, so that joining it says what is wrong. */
async function findServer() {
  const hasDirectory = isInvitation(location.href);
  try {
    return { server: await describeServer(location.href), hasDirectory };
  } catch (error) {
    const server = error instanceof NoServer ? null : { name: location.host, needs_password: false };
    return { server, hasDirectory: hasDirectory || error instanceof DirectoryOnly };
  }
}

async function start() {
  if (typeof WebAssembly !== "object") return stop("The game cannot start", NO_WASM);
  const context = gameCanvas.getContext("webgl2", {
    alpha: false,
    antialias: false,
    powerPreference: "high-performance",
  });
  if (!context) return stop("The game cannot start", NO_WEBGL);
  gameCanvas.addEventListener("webglcontextlost", () => stop("The game has stopped", GRAPHICS_LOST));

  const [module, site] = await Promise.all([downloadModule(), findServer()]);
  const getMemory = () => wasm_memory;
  const env = {
    ...importObject.env,
    ...transportImports(getMemory),
    ...pageImports(getMemory, site, crash),
    // The page does these in miniquad's place. Its handlers would also take the keys and pastes of the page's own fields.
    init_webgl: () => (gl = context),
    setup_canvas_size: fitCanvas,
    run_animation_loop: () => {},
    sapp_set_cursor_grab: () => {},
    now: () => performance.now() / 1000,
  };
  // egui's binding can open links, which the game has none of.
  for (const { name } of WebAssembly.Module.imports(module)) {
    if (/^(quad_url|js)_/.test(name)) Object.assign(env, { [name]: () => 0 });
  }
  const { exports } = await WebAssembly.instantiate(module, { env });
  wasm_exports = /** @type {MiniquadExports} */ (/** @type {unknown} */ (exports));
  wasm_memory = wasm_exports.memory;
  if (hasStopped) return;
  hideCover();
  listenForInput();
  runGame(() => wasm_exports.main());
  runWhileHidden(frame);
  requestAnimationFrame(animate);
}

start().catch((error) => {
  console.error(error);
  stop("The game cannot start", NOT_LOADED);
});
