import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import { seesTerrain } from "./layers.js";
import type { Node } from "@babylonjs/core/node.js";

/**
 * The camera that the user sees a terrain through. With several cameras, `scene.activeCamera` is the last one drawn, which is
 * often a minimap's or a GUI's.
 */
export function viewerOf(terrain: Node): Camera | null {
    const { cameraToUseForPointers, activeCameras, activeCamera, frameGraph } = terrain.getScene();
    return (
        [cameraToUseForPointers, ...(activeCameras ?? [])].find((camera) => camera && seesTerrain(camera, terrain)) ??
        frameGraph?.findMainCamera() ??
        activeCamera
    );
}
