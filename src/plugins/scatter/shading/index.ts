// What a layer loads if it has levels of detail, sway or impostors.
export { CrossFade } from "./crossFade.js";
export { patchMesh } from "./patchedMeshes.js";
export { patchShadows } from "./patchedShadows.js";
