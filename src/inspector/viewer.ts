import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import { seesTerrain } from "../scene/layers.js";
import type { TerrainSystem } from "../terrain/terrainSystem.js";

/** The camera that the user sees a terrain through. Of several, Babylon leaves the last active, which is a minimap's or a GUI's. */
export function viewerOf(terrain: TerrainSystem): Camera | null {
    const { cameraToUseForPointers, activeCameras, activeCamera, frameGraph } = terrain.getScene();
    return (
        [cameraToUseForPointers, ...(activeCameras ?? [])].find((camera) => camera && seesTerrain(camera, terrain)) ??
        frameGraph?.findMainCamera() ??
        activeCamera
    );
}
