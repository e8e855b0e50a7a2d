// What dist/babylon.terrain.js puts on the global BABYLON_TERRAIN.
export * from "./index.js";
export * from "./inspector/global.js";
