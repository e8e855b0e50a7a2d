// Layers that are made by hand, and a terrain to lay them on.
import { Box } from "../../src/core/box.js";
import { bedPieces } from "../../src/core/heightfield/layers/bedPieces.js";
import { centredLattice } from "../../src/core/heightfield/lattice.js";
import { TerrainSystem } from "../../src/index.js";
import { LayerStack } from "../../src/plugins/features/stack/layerStack.js";
import { PLAIN } from "../editing/support.js";
import { contextOf } from "../support/context.js";

/** A straight, level bed. */
export function bed([x1, z1], [x2, z2], y, { halfWidth = 4, reach = 20, slope = 1 } = {}) {
    const count = Math.ceil(Math.hypot(x2 - x1, z2 - z1) / 8);
    const stations = Array.from({ length: count + 1 }, (_, step) => ({
        x: x1 + ((x2 - x1) * step) / count,
        z: z1 + ((z2 - z1) * step) / count,
        y,
        halfWidth,
        reach,
    }));
    return bedPieces(stations, { cut: slope, fill: slope, margin: 1.5, rounding: 1 });
}

/** A square that raises the ground by `rise`. */
export function mound(x, z, side, rise): any[] {
    const image = { lattice: centredLattice(2, 2, side, side), range: { left: 0, right: 1, near: 0, far: 1 } };
    const box = new Box(x - side / 2, Infinity, z - side / 2, x + side / 2, -Infinity, z + side / 2);
    const place = { center: { x, y: 0, z }, toImage: [1, 0, 0, 1], heightScale: 1, box };
    return [{ kind: "stamp", mode: "add", hardness: 0.5, ...image, ...place, heights: new Float32Array(4).fill(rise) }];
}

export async function openStackAsync(scene, source, options = {}) {
    const terrain = await TerrainSystem.CreateAsync("terrain", { source, ...PLAIN, ...options }, scene);
    const context = contextOf(terrain);
    const stack = new LayerStack(context);
    const setAsync = (...changes) => context.edits.runAsync(() => stack.setLayersAsync(changes));
    return { terrain, context, stack, setAsync, field: context.ground.heights };
}

export const without = (feature) => ({ ...feature, layers: [] });
