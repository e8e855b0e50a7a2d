import { Tools } from "@babylonjs/core/Misc/tools.js";
import type { TerrainSystem } from "../terrain/terrainSystem.js";

/** Has the browser save a file, named after the terrain. */
export function download(terrain: TerrainSystem, suffix: string, content: Uint8Array | string): void {
    Tools.Download(new Blob([content as BlobPart]), `${terrain.name}${suffix}`);
}
