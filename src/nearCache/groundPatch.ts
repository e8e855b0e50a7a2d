// Sums up a chunk's triangles under each page, which is all that choosing pages needs to know of the ground's shape.
import { Box } from "../core/box.js";
import type { Point } from "../core/point.js";
import { FULL_SCALE, VERTEX_SIZE, type ChunkData } from "../core/tree/chunkData.js";
import { CACHE_TOP_LEVEL } from "../material/blocks/cacheReads.js";
import { pageMetres, type CachePage } from "./cachePage.js";

/** The slope along x or z, in the world, at which `projectionShares` begins to project textures from the side. */
export const STEEPEST_SLOPE = 0.9;

/** A triangle's bounds, and its plane: y = base + slopeX * x + slopeZ * z. */
interface Triangle {
    readonly box: Box;
    readonly base: number;
    readonly slopeX: number;
    readonly slopeZ: number;
}

/** The part of one chunk that lies under one page. Its numbers are in the terrain's own space. */
export class GroundPatch implements CachePage {
    public readonly box = new Box();
    /** Holds each triangle's slopes as x and z, and as y the height of its plane in the middle of `box`. */
    public readonly planes = new Box();
    /** Whether some triangles are too steep for the cache, and whether some are not. */
    public hasSteep = false;
    public hasGentle = false;
    /** Made when they are first needed, and dropped when they no longer are. */
    public children: GroundPatch[] | undefined;
    private readonly _triangles: Triangle[];

    public constructor(
        public readonly level: number,
        public readonly column: number,
        public readonly row: number,
        candidates: readonly Triangle[],
        private readonly _scale: Point,
    ) {
        const { box, planes } = this;
        const width = pageMetres(level) / _scale.x;
        const depth = pageMetres(level) / _scale.z;
        const left = column * width;
        const near = row * depth;
        this._triangles = candidates.filter(
            ({ box }) => box.minX < left + width && box.maxX > left && box.minZ < near + depth && box.maxZ > near,
        );
        for (const triangle of this._triangles) box.include(triangle.box);
        box.minX = Math.max(box.minX, left);
        box.maxX = Math.min(box.maxX, left + width);
        box.minZ = Math.max(box.minZ, near);
        box.maxZ = Math.min(box.maxZ, near + depth);

        let lowest = Infinity;
        let highest = -Infinity;
        for (const { base, slopeX, slopeZ } of this._triangles) {
            const middle = base + (slopeX * (box.minX + box.maxX) + slopeZ * (box.minZ + box.maxZ)) / 2;
            const rise = (Math.abs(slopeX) * (box.maxX - box.minX) + Math.abs(slopeZ) * (box.maxZ - box.minZ)) / 2;
            lowest = Math.min(lowest, middle - rise);
            highest = Math.max(highest, middle + rise);
            includePoint(planes, slopeX, middle, slopeZ);
            const slope = Math.max(Math.abs(slopeX) / _scale.x, Math.abs(slopeZ) / _scale.z) * _scale.y;
            if (slope > STEEPEST_SLOPE) this.hasSteep = true;
            else this.hasGentle = true;
        }
        box.minY = Math.max(box.minY, lowest);
        box.maxY = Math.min(box.maxY, highest);
    }

    /** The patches of the top level that cover a chunk. */
    public static Over(data: ChunkData, scale: Point): GroundPatch[] {
        const { minX, maxX, minZ, maxZ } = data.bounds;
        const side = pageMetres(CACHE_TOP_LEVEL);
        const triangles = trianglesOf(data);
        const patches: GroundPatch[] = [];
        for (let row = Math.floor((minZ * scale.z) / side); row * side < maxZ * scale.z; row++) {
            for (let column = Math.floor((minX * scale.x) / side); column * side < maxX * scale.x; column++)
                patches.push(new GroundPatch(CACHE_TOP_LEVEL, column, row, triangles, scale));
        }
        return patches.filter(hasGround);
    }

    public split(): GroundPatch[] {
        const { level, column, row, _triangles, _scale } = this;
        const childAt = (corner: number): GroundPatch =>
            new GroundPatch(level - 1, 2 * column + (corner & 1), 2 * row + (corner >> 1), _triangles, _scale);
        return [0, 1, 2, 3].map(childAt).filter(hasGround);
    }
}

function hasGround({ hasSteep, hasGentle }: GroundPatch): boolean {
    return hasSteep || hasGentle;
}

function includePoint(box: Box, x: number, y: number, z: number): void {
    box.include({ minX: x, minY: y, minZ: z, maxX: x, maxY: y, maxZ: z });
}

/** The triangles of a chunk's surface, without its skirts. */
function trianglesOf({ vertices, indices, origin, span, firstHemVertex }: ChunkData): Triangle[] {
    const coordinate = (index: number, axis: number): number =>
        origin[axis] + (span[axis] * vertices[VERTEX_SIZE * indices[index] + axis]) / FULL_SCALE;
    const corner = (index: number): Point => ({ x: coordinate(index, 0), y: coordinate(index, 1), z: coordinate(index, 2) });
    const triangles: Triangle[] = [];
    for (let at = 0; at < indices.length; at += 3) {
        if (Math.max(indices[at], indices[at + 1], indices[at + 2]) >= firstHemVertex) continue;
        const a = corner(at);
        const b = corner(at + 1);
        const c = corner(at + 2);
        const area = (b.x - a.x) * (c.z - a.z) - (c.x - a.x) * (b.z - a.z);
        if (area === 0) continue;
        const slopeX = ((b.y - a.y) * (c.z - a.z) - (c.y - a.y) * (b.z - a.z)) / area;
        const slopeZ = ((c.y - a.y) * (b.x - a.x) - (b.y - a.y) * (c.x - a.x)) / area;
        const box = new Box();
        for (const { x, y, z } of [a, b, c]) includePoint(box, x, y, z);
        triangles.push({ box, base: a.y - slopeX * a.x - slopeZ * a.z, slopeX, slopeZ });
    }
    return triangles;
}
