import type { Ray } from "@babylonjs/core/Culling/ray.core.js";
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { LocalRay, read, write, type ExactSurface, type Triple } from "../core/exactSurface.js";
import { readPoint } from "../core/readPoint.js";
import { describe } from "../core/settings.js";
import { TerrainError } from "../core/terrainError.js";
import type { Point } from "../core/point.js";
import type { TerrainSpace } from "../scene/terrainSpace.js";
import { TerrainHit, type SoilLookup } from "./terrainHit.js";

/** Queries of the exact surface, in world coordinates. */
export class GroundQueries implements SoilLookup {
    private readonly _point: Triple = new Float64Array(3);
    private readonly _ray = new LocalRay();

    public constructor(
        private readonly _surface: ExactSurface,
        private readonly _space: TerrainSpace,
        private readonly _soilNames: readonly string[],
    ) {}

    /** NaN where there is no exact ground. */
    public heightAt(x: number, z: number): number {
        this._space.refreshUpright();
        this._point[0] = x;
        this._point[2] = z;
        this._dropToWorld();
        return this._point[1];
    }

    public heightsAt(coordinates: ArrayLike<number>, result: Float32Array | Float64Array): void {
        checkRoom(result, lengthOf("coordinates", coordinates) / 2);
        this._space.refreshUpright();
        const point = this._point;
        for (let index = 0; 2 * index < coordinates.length; index++) {
            point[0] = coordinates[2 * index];
            point[2] = coordinates[2 * index + 1];
            this._dropToWorld();
            result[index] = point[1];
        }
    }

    public normalAt(x: number, z: number, result: Vector3): Vector3 | undefined {
        const point = this._toLocalPoint(x, z);
        return this._surface.readNormal(point) ? this._normalToWorld(point, result) : undefined;
    }

    public soilAt(x: number, z: number): string | undefined {
        const point = this._toLocalPoint(x, z);
        this._surface.readHeight(point);
        return Number.isNaN(point[1]) ? undefined : this.soilOn(point);
    }

    public soilOn(point: Triple): string | undefined {
        return this._soilNames[this._surface.soilAt(point[0], point[2], point[1])];
    }

    public isExactAt(x: number, z: number): boolean {
        const point = this._toLocalPoint(x, z);
        return this._surface.isExactAt(point[0], point[2]);
    }

    public raycast(ray: Ray, hit: TerrainHit): boolean {
        if (!(hit instanceof TerrainHit)) throw new TerrainError(`The result must be a TerrainHit; got ${describe(hit)}.`);
        this._space.refresh();
        return this._castWorld(ray) && this._describeHit(hit);
    }

    public raycastAll(rays: readonly Ray[], distances: Float32Array | Float64Array): void {
        checkRoom(distances, lengthOf("rays", rays));
        this._space.refresh();
        for (let index = 0; index < rays.length; index++) {
            distances[index] = Infinity;
            if (this._castWorld(rays[index])) distances[index] = this._ray.length;
        }
    }

    /** Casts a ray that is in the terrain's own space, as Babylon's picking gives it. The hit is still in world coordinates. */
    public raycastLocal({ origin, direction, length }: Ray, hit: TerrainHit): boolean {
        const ray = this._ray;
        this._space.refresh();
        const { direction: heading } = ray;
        read(direction, heading);
        transform(heading, this._space.toWorld.m, 0);
        const metres = Math.sqrt(heading[0] ** 2 + heading[1] ** 2 + heading[2] ** 2);
        read(origin, ray.origin);
        read(direction, heading);
        for (let axis = 0; axis < 3; axis++) heading[axis] /= metres;
        ray.length = length * metres;
        return this._surface.raycast(ray) && this._describeHit(hit);
    }

    /** The direction is normalised before it is transformed, so that distances along the ray stay in world metres. */
    private _castWorld(worldRay: Ray): boolean {
        if (!worldRay?.origin || !worldRay.direction) throw new TerrainError(`A ray must be a Ray; got ${describe(worldRay)}.`);
        const { origin, direction } = this._ray;
        read(readablePoint("A ray's origin", worldRay.origin), origin);
        read(readablePoint("A ray's direction", worldRay.direction), direction);
        const size = Math.sqrt(direction[0] * direction[0] + direction[1] * direction[1] + direction[2] * direction[2]);
        for (let axis = 0; axis < 3; axis++) direction[axis] /= size;
        this._space.toLocalPoint(origin);
        this._space.toLocalVector(direction);
        // JSON writes an infinite length as null.
        this._ray.length = worldRay.length ?? Number.MAX_VALUE;
        return this._surface.raycast(this._ray);
    }

    private _describeHit(hit: TerrainHit): true {
        const { origin, direction, length, normal } = this._ray;
        const point = this._point;
        for (let axis = 0; axis < 3; axis++) point[axis] = origin[axis] + direction[axis] * length;
        hit.distance = length;
        hit._setPlace(this, point);
        transform(point, this._space.toWorld.m, 1);
        write(point, hit.point);
        this._normalToWorld(normal, hit.normal);
        return true;
    }

    /** Takes a world x and z in `_point`, and leaves the world height in its y. */
    private _dropToWorld(): void {
        const point = this._point;
        const { m } = this._space.toWorld;
        point[1] = 0;
        this._space.toLocalPoint(point);
        this._surface.readHeight(point);
        point[1] = point[1] * m[5] + m[13];
    }

    private _normalToWorld(normal: Triple, result: Vector3): Vector3 {
        transform(normal, this._space.normalMatrix.m, 0);
        const size = Math.sqrt(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]);
        for (let axis = 0; axis < 3; axis++) normal[axis] /= size;
        return write(normal, result);
    }

    /** Converts a world x and z to the terrain's space. The result is `_point`, which the next query overwrites. */
    private _toLocalPoint(x: number, z: number): Triple {
        this._space.refreshUpright();
        this._point[0] = x;
        this._point[1] = 0;
        this._point[2] = z;
        this._space.toLocalPoint(this._point);
        return this._point;
    }
}

/** A Vector3 that went through JSON or a worker has no `x`, and is copied. Any other point is returned without allocating. */
function readablePoint(name: string, point: Point): Point {
    return "x" in point ? point : readPoint(name, point);
}

/** Transforms a vector in place. `w` is 1 for a point and 0 for a direction. */
function transform(vector: Triple, m: ArrayLike<number>, w: number): void {
    const x = vector[0];
    const y = vector[1];
    const z = vector[2];
    for (let axis = 0; axis < 3; axis++) vector[axis] = x * m[axis] + y * m[4 + axis] + z * m[8 + axis] + w * m[12 + axis];
}

function lengthOf(name: string, list: ArrayLike<unknown>): number {
    if (typeof list?.length !== "number") throw new TerrainError(`${name} must be an array; got ${describe(list)}.`);
    return list.length;
}

function checkRoom(result: ArrayLike<number>, count: number): void {
    if (!Number.isInteger(count)) throw new TerrainError("Coordinates come in pairs of x and z, and these are an odd number.");
    if (lengthOf("The result", result) < count)
        throw new TerrainError(`The result has room for ${result.length} values, and needs ${count}.`);
}
