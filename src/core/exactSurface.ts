import type { Extent } from "./box.js";
import type { Point } from "./point.js";

/**
 * x, y and z in an array. The hottest calls use these, because a fractional number that is passed or returned is allocated on the
 * heap unless the call is inlined.
 */
export type Triple = Float64Array;

export function read(point: Readonly<Point>, result: Triple): void {
    result[0] = point.x;
    result[1] = point.y;
    result[2] = point.z;
}

export function write<Result extends Point>(triple: Triple, result: Result): Result {
    result.x = triple[0];
    result.y = triple[1];
    result.z = triple[2];
    return result;
}

/** A ray in the terrain's own space. Lengths are in multiples of `direction`. */
export class LocalRay {
    public readonly origin: Triple = new Float64Array(3);
    public readonly direction: Triple = new Float64Array(3);
    public length = Infinity;
    /** Written on a hit: the normal of the front, of any length. */
    public readonly normal: Triple = new Float64Array(3);
}

/** Positions are measured from (`x`, 0, `z`), which keeps them precise. Triangles are anticlockwise with x right and z up. */
export interface Triangles {
    x: number;
    z: number;
    positions: Float32Array;
    indices: number[];
}

/**
 * Part of a collider. Where the ground allows, it is a square of heights with row 0 at the least z. Otherwise it is triangles.
 */
export type SolidPatch =
    { heights: Float32Array; samples: number; x: number; z: number; width: number; depth: number } | Triangles;

/** Says that a tile has too many triangles for one collider, so its four quarters must be requested instead. */
export const CROWDED = "crowded";

/** Pieces of the exact surface. */
export interface Patches {
    /** The size and origin of the grid of collider tiles. The extent is the range of the tiles' indices. */
    readonly tiling: Extent & { originX: number; originZ: number; width: number; depth: number };
    /** The greatest radius, in metres, within which one body can have colliders. */
    readonly maxReach: number;
    /** Returns undefined while any of the tile is not exact. Each level has tiles of half the size, from the same origin. */
    solidsOf(tileX: number, tileZ: number, level: number): SolidPatch[] | typeof CROWDED | undefined;
    countTrianglesIn(area: Extent): number;
    /**
     * Returns all the triangles that touch a box, and maybe more. If some of the ground there is not exact, it is left out with
     * `skipInexact`, and otherwise the result is undefined.
     */
    trianglesIn(area: Extent, skipInexact: boolean): Triangles | undefined;
}

/** The true surface, which queries read. Coordinates are in the terrain's own space. */
export interface ExactSurface {
    /** NaN off the terrain, over a hole, or where the data is not exact yet. */
    heightAt(x: number, z: number): number;
    /** Like `heightAt`, but reads x and z from the point and writes the height into its y. */
    readHeight(point: Triple): void;
    /** Replaces a point by the upward normal there, of any length. Returns false where there is no height. */
    readNormal(point: Triple): boolean;
    /** Index of the soil with the most weight at a point on the ground. The y tells apart surfaces that lie above one another. */
    soilAt(x: number, z: number, y: number): number;
    isExactAt(x: number, z: number): boolean;
    /** Hits either side. On a hit, shortens the ray to it and writes the normal. */
    raycast(ray: LocalRay): boolean;
    /**
     * How far a buried body must rise to be clear of the ground. `depth` is the distance from the body's middle to its lowest
     * part. Only surfaces that can tell solid from air have this. On others, physics compares the body with the heights.
     */
    liftAt?(middle: Point, depth: number): number;
    /** Only where floors can lie above one another: the height of the floor that is nearest to y, or NaN if there is none. */
    floorNear?(x: number, z: number, y: number): number;
    readonly patches: Patches;
    /** Metres round a camera within which it is worth keeping the ground exact. */
    readonly cameraRadius: number;
    /** A hold reaches no farther than this, in metres. */
    readonly maxHoldRadius: number;
    /**
     * Creates a hold, which keeps the ground round a point exact until it is released. Absent if the ground is exact everywhere.
     */
    hold?(): Hold;
}

/** Keeps the exact ground within a radius of a point in memory. */
export interface Hold {
    moveTo(x: number, z: number, radius: number): void;
    /** Resolves when all within the radius is exact, or the hold is released. */
    whenReadyAsync(): Promise<void>;
    readonly isReady: boolean;
    release(): void;
}
