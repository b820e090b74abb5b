// Starts a macroquad game with miniquad's own loader.

import { runWhileHidden, transportImports } from "./engine/transport.js";

miniquad_add_plugin({
  name: "cinderkeep_web",
  version: 1,
  register_plugin: (imports) =>
    Object.assign(
      imports.env,
      transportImports(() => wasm_memory),
    ),
  on_init: () => runWhileHidden(() => wasm_exports.frame()),
});
load(new URL("game.wasm", import.meta.url).href);
