// What the canopy needs to know about a scatter layer. Lengths are metres in the terrain's space.
import type { PlacementRule } from "../../core/scatter/placement.js";
import type { Area } from "../../core/soil/soilPlan.js";
import type { TerrainPreset } from "../../terrain/terrainPresets.js";
import type { Crown } from "./crown.js";

/** The trees of one square of ground. */
export interface ForestTile {
    readonly area: Area;
    /** Rises when the square is given other trees. */
    readonly revision: number;
    /** Visits each tree's foot, with its scale and the distance up to which it is drawn. */
    forEachObject(visit: (x: number, y: number, z: number, scale: number, reach: number) => void): void;
}

export interface Forest {
    readonly rule: PlacementRule;
    readonly preset: TerrainPreset;
    readonly thinFrom: number;
    readonly range: number;
    readonly crown: Crown;
    /** The trees' mean albedo, in gamma space, from 0 to 1. Undefined until their impostor has been baked. */
    readonly color: readonly number[] | undefined;
    /** The tiles that are loaded, and a number that rises whenever they change. */
    readonly placed: { readonly tiles: readonly ForestTile[]; readonly revision: number };
    /** Whether more tiles are on their way. */
    isPlacing(): boolean;
}
