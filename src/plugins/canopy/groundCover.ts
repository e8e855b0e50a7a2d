import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";

/** Meshes that fade into the ground, as grass does. Woods shade and colour them as they do the ground, or a ring would show. */
export const groundCover = new WeakSet<AbstractMesh>();
