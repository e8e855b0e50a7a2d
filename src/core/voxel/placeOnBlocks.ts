import type { PlacementRequest } from "../scatter/placement.js";
import { placeObjects } from "../scatter/placeObjects.js";
import { BlockEdits, BRICK, indexInBrick, UNEDITED, type Brick } from "./blockEdits.js";
import { AIR, type ColumnGenerator, type Layers } from "./volume.js";

export interface BlockPlacementJob {
    request: PlacementRequest;
    layers: Layers;
    bricks: Brick[];
    /** The soil on top of each id, or -1 where nothing may stand on it. */
    topSoils: number[];
}

/** Stands objects on the topmost block of their columns. */
export function placeOnBlocks(
    { request, layers, bricks, topSoils }: BlockPlacementJob,
    generator: ColumnGenerator,
): Float32Array {
    const column = new Uint8Array(layers.maxY - layers.minY);
    const edited = new Map(bricks.map((brick) => [BlockEdits.KeyOf(brick), brick.ids]));
    let top = 0;
    return placeObjects(request, {
        heightAt(worldX, worldZ) {
            const x = Math.floor(worldX);
            const z = Math.floor(worldZ);
            generator(x, layers.minY, z, 1, column.fill(AIR));
            for (let y = layers.minY & -BRICK; y < layers.maxY && edited.size > 0; y += BRICK) {
                const ids = edited.get(BlockEdits.KeyOf({ x: x - (x & (BRICK - 1)), y, z: z - (z & (BRICK - 1)) }));
                for (let level = y; ids && level < y + BRICK; level++) {
                    if (ids[indexInBrick(x, level, z)] !== UNEDITED) column[level - layers.minY] = ids[indexInBrick(x, level, z)];
                }
            }
            for (top = column.length; top > 0 && column[top - 1] === AIR;) top--;
            return top > 0 && topSoils[column[top - 1] - 1] >= 0 ? layers.minY + top : NaN;
        },
        normalAt: (_x, _z, result) => Boolean(Object.assign(result, { x: 0, y: 1, z: 0 })),
        soilAt: () => topSoils[column[top - 1] - 1],
    });
}
