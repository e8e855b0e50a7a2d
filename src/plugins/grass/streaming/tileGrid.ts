import type { Ground } from "../../../core/ground/ground.js";
import type { Point } from "../../../core/point.js";
import type { Area } from "../../../core/soil/soilPlan.js";
import { TILE_CELLS } from "../baking/tileLayout.js";

/** The side of a cell, in world metres, is at most this and more than half of it. */
const LARGEST_CELL = 0.8;
const MOST_OBLONG = 2;

/** The power of two that brings a length to the size of a cell. */
function factorFor(metres: number): number {
    return 2 ** Math.floor(Math.log2(LARGEST_CELL / metres));
}

/**
 * Where the tiles lie, in the terrain's own space. A cell is the ground's own, halved or doubled until it has the right size, so
 * that the two grids line up.
 */
export class TileGrid {
    public readonly originX: number;
    public readonly originZ: number;
    /** The size of a tile. */
    public readonly width: number;
    public readonly depth: number;
    /** World metres for each unit along the terrain's axes. */
    public readonly scale: Readonly<Point>;

    public constructor({ heights, cellSize }: Ground, scale: Readonly<Point>) {
        const cellX = cellSize?.x ?? 1;
        const cellZ = cellSize?.z ?? 1;
        const metresX = cellX * scale.x;
        const metresZ = cellZ * scale.z;
        // Only cells that are divided alike along both axes keep their diagonals, so all but very oblong ones are.
        const isOblong = Math.max(metresX / metresZ, metresZ / metresX) > MOST_OBLONG;
        const mean = Math.sqrt(metresX * metresZ);
        this.scale = { ...scale };
        this.originX = heights?.lattice.originX ?? 0;
        this.originZ = heights?.lattice.originZ ?? 0;
        this.width = TILE_CELLS * cellX * factorFor(isOblong ? metresX : mean);
        this.depth = TILE_CELLS * cellZ * factorFor(isOblong ? metresZ : mean);
    }

    public columnAt(x: number): number {
        return Math.floor((x - this.originX) / this.width);
    }

    public rowAt(z: number): number {
        return Math.floor((z - this.originZ) / this.depth);
    }

    public areaOf(column: number, row: number): Area {
        const { width, depth } = this;
        return { x: this.originX + column * width, z: this.originZ + row * depth, width, depth };
    }

    /** World metres from a point to a tile, seen from above. */
    public distanceTo(column: number, row: number, point: Readonly<Point>): number {
        const x = Math.abs(this.originX + (column + 0.5) * this.width - point.x) - this.width / 2;
        const z = Math.abs(this.originZ + (row + 0.5) * this.depth - point.z) - this.depth / 2;
        const across = Math.max(x, 0) * this.scale.x;
        const along = Math.max(z, 0) * this.scale.z;
        return Math.sqrt(across * across + along * along);
    }
}
