import type { Patches, SolidPatch, Triangles } from "../exactSurface.js";
import { Box, type Extent } from "../box.js";
import type { ExactBlocks } from "./exactBlocks.js";
import { GreedyMesher } from "./greedyQuads.js";
import { BIT_AXIS, isRowsFirst, QUAD, readCorner, ROW_AXIS } from "./quads.js";
import { AIR, Volume } from "./volume.js";

/** Blocks along the side of a collider's tile. */
const TILE = 16;
/** For a region's limit: about as many as rough ground has. */
const TRIANGLES_PER_COLUMN = 8;

/** The faces of the exact blocks, for colliders and navigation. */
export class BlockPatches implements Patches {
    public readonly maxReach = 256;
    public readonly tiling = {
        ...new Box(-Infinity, 0, -Infinity, Infinity, 0, Infinity),
        originX: 0,
        originZ: 0,
        width: TILE,
        depth: TILE,
    };

    public constructor(private readonly _blocks: ExactBlocks) {}

    public solidsOf(tileX: number, tileZ: number): SolidPatch[] | undefined {
        const triangles = this.trianglesIn(
            new Box(tileX * TILE, -Infinity, tileZ * TILE, (tileX + 1) * TILE, Infinity, (tileZ + 1) * TILE),
            false,
        );
        return triangles && (triangles.indices.length > 0 ? [triangles] : []);
    }

    public countTrianglesIn({ minX, maxX, minZ, maxZ }: Extent): number {
        return Math.ceil((maxX - minX) * (maxZ - minZ) * TRIANGLES_PER_COLUMN);
    }

    public trianglesIn(area: Extent, skipInexact: boolean): Triangles | undefined {
        const { minY, maxY } = this._blocks.layers;
        const x = Math.floor(area.minX);
        const z = Math.floor(area.minZ);
        const box = new Box(
            x,
            Math.max(Math.floor(area.minY) - 1, minY),
            z,
            Math.ceil(area.maxX),
            Math.min(Math.ceil(area.maxY) + 1, maxY),
            Math.ceil(area.maxZ),
        );
        const positions: number[] = [];
        const indices: number[] = [];
        const corner = new Int32Array(3);
        for (let near = z; near < box.maxZ && box.minY < box.maxY; near += TILE) {
            for (let left = x; left < box.maxX; left += TILE) {
                const volume = this._read(
                    new Box(left, box.minY, near, Math.min(left + TILE, box.maxX), box.maxY, Math.min(near + TILE, box.maxZ)),
                    skipInexact,
                );
                if (!volume) return undefined;
                const { values, length } = new GreedyMesher(volume).surface(false);
                for (let at = 0; at < length; at += QUAD.size) {
                    const first = positions.length / 3;
                    readCorner(values, at, corner);
                    for (let side = 0; side < 4; side++) {
                        positions.push(left - x + corner[0], box.minY + corner[1], near - z + corner[2]);
                        corner[(side & 1 ? BIT_AXIS : ROW_AXIS)[values[at] >> 1]] +=
                            (side < 2 ? 1 : -1) * values[at + (side & 1 ? QUAD.bits : QUAD.rows)];
                    }
                    for (const index of isRowsFirst(values[at]) ? [0, 1, 2, 0, 2, 3] : [0, 2, 1, 0, 3, 2])
                        indices.push(first + index);
                }
            }
        }
        return { x, z, positions: Float32Array.from(positions), indices };
    }

    /** A margin that is not exact counts as air, so that a wall never lacks its face. */
    private _read({ minX, minY, minZ, maxX, maxY, maxZ }: Extent, skipInexact: boolean): Volume | undefined {
        const blocks = this._blocks;
        const volume = new Volume({ x: maxX - minX, y: maxY - minY, z: maxZ - minZ });
        for (let z = minZ - 1; z <= maxZ; z++) {
            for (let x = minX - 1; x <= maxX; x++) {
                const isInside = x >= minX && x < maxX && z >= minZ && z < maxZ;
                if (isInside && !skipInexact && !blocks.stackAt(x, z)) return undefined;
                const end = Math.min(maxY + 1, blocks.topOf(x, z));
                for (let y = minY - 1, at = volume.indexOf(x - minX, -1, z - minZ); y < end; y++, at++) {
                    volume.cells[at] = blocks.get(x, Math.max(y, blocks.layers.minY), z) ?? AIR;
                }
            }
        }
        return volume;
    }
}
