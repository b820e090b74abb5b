// The globals of miniquad's gl.js that the pages use.

interface MiniquadImports {
  env: WebAssembly.ModuleImports;
}

interface MiniquadExports {
  memory: WebAssembly.Memory;
  main(): void;
  frame(): void;
  resize(width: number, height: number): void;
}

declare let gl: WebGL2RenderingContext | null;
declare let wasm_memory: WebAssembly.Memory;
declare let wasm_exports: MiniquadExports;
declare const importObject: MiniquadImports;
declare function load(url: string): void;
declare function miniquad_add_plugin(plugin: {
  name: string;
  version: number;
  register_plugin(imports: MiniquadImports): void;
  on_init(): void;
}): void;
