import type { Ray } from "@babylonjs/core/Culling/ray.js";
import type { TerrainHit } from "../../../gameplay/terrainHit.js";
import type { TerrainContext } from "../../../terrain/plugin.js";
import { sharersOf } from "../sharedPaint.js";

/** The nearest hit on a terrain, or on a rock that its paint covers. */
export function raycastPainted(context: TerrainContext, ray: Ray): TerrainHit | null {
    let nearest = context.node.raycast(ray);
    for (const { node } of sharersOf(context)) {
        const hit = node.isEnabled() ? node.raycast(ray) : null;
        if (hit && hit.distance < (nearest?.distance ?? Infinity)) nearest = hit;
    }
    return nearest;
}
