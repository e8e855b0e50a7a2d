import { TerrainSystem } from "./terrainSystem.js";

/** Adds a plugin's methods and getters to every terrain, as Babylon's optional modules add theirs to `Mesh` and `Scene`. */
export function extendTerrain(members: Partial<TerrainSystem> & ThisType<TerrainSystem>): void {
    for (const [name, descriptor] of Object.entries(Object.getOwnPropertyDescriptors(members)))
        Object.defineProperty(TerrainSystem.prototype, name, { ...descriptor, enumerable: false });
}
