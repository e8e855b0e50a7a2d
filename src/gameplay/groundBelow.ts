import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { GroundBelow } from "../core/mesh/contact.js";
import type { TerrainSpace } from "../scene/terrainSpace.js";
import type { GroundQueries } from "./groundQueries.js";

/** Lets one terrain query the ground of another that it stands on. `queries` are the other's, and `space` is its own. */
export function groundOf(queries: GroundQueries, space: TerrainSpace): GroundBelow {
    const world = new Vector3();
    const normal = new Vector3();
    return (x, y, z, reach, result) => {
        space.refresh();
        Vector3.TransformCoordinatesFromFloatsToRef(x, y, z, space.toWorld, world);
        const clearance = world.y - queries.heightAt(world.x, world.z);
        if (!(Math.abs(clearance) < reach)) return Infinity;
        space.vectorToLocal(queries.normalAt(world.x, world.z, normal)!, result);
        return clearance;
    };
}
