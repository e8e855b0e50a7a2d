import type { Scene } from "@babylonjs/core/scene.js";
import { IS_NODE } from "../workers/threads.js";

/** False in Node and on a NullEngine, where nothing is drawn. */
export function canDraw(scene: Scene): boolean {
    return !IS_NODE && Boolean(scene.getEngine().getRenderingCanvas());
}
