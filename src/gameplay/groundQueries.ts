import type { Ray } from "@babylonjs/core/Culling/ray.core.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { ExactSurface, LocalRay } from "../core/exactSurface.js";
import { TerrainError } from "../core/terrainError.js";
import type { Point } from "../core/tree/view.js";
import type { TerrainSpace } from "../rendering/terrainSpace.js";
import type { SoilLookup, TerrainHit } from "./terrainHit.js";

const point = (): Point => ({ x: 0.5, y: 0.5, z: 0.5 });

/** Questions about the exact surface, in world coordinates. */
export class GroundQueries implements SoilLookup {
    private readonly _local = point();
    private readonly _ray: LocalRay = { origin: point(), direction: point(), length: 0.5, normal: point() };

    public constructor(
        private readonly _surface: ExactSurface,
        private readonly _space: TerrainSpace,
        private readonly _soilNames: readonly string[],
    ) {}

    /** NaN where there is no exact ground. */
    public heightAt(x: number, z: number): number {
        this._space.refreshUpright();
        return this._heightAt(x, z);
    }

    public heightsAt(coordinates: ArrayLike<number>, result: Float32Array | Float64Array): void {
        checkRoom(result, coordinates.length / 2);
        this._space.refreshUpright();
        for (let index = 0; 2 * index < coordinates.length; index++)
            result[index] = this._heightAt(coordinates[2 * index], coordinates[2 * index + 1]);
    }

    public normalAt(x: number, z: number, result: Vector3): Vector3 | undefined {
        const local = this._under(x, z);
        return this._surface.normalAt(local.x, local.z, local) ? this._normalToWorld(local, result) : undefined;
    }

    public soilAt(x: number, z: number): string | undefined {
        const local = this._under(x, z);
        return Number.isNaN(this._surface.heightAt(local.x, local.z)) ? undefined : this.soilUnder(local.x, local.z);
    }

    public soilUnder(x: number, z: number): string | undefined {
        return this._soilNames[this._surface.soilAt(x, z)];
    }

    public isExactAt(x: number, z: number): boolean {
        const local = this._under(x, z);
        return this._surface.isExactAt(local.x, local.z);
    }

    public raycast(ray: Ray, hit: TerrainHit): boolean {
        this._space.refresh();
        return this._castWorld(ray) && this._describeHit(hit);
    }

    public raycastAll(rays: readonly Ray[], distances: Float32Array | Float64Array): void {
        checkRoom(distances, rays.length);
        this._space.refresh();
        for (let index = 0; index < rays.length; index++)
            distances[index] = this._castWorld(rays[index]) ? this._ray.length : Infinity;
    }

    /** For a ray in the terrain's own space, as Babylon's picking gives it. The hit is in the world all the same. */
    public raycastLocal({ origin, direction, length }: Ray, hit: TerrainHit): boolean {
        const ray = this._ray;
        this._space.refresh();
        const { x, y, z } = this._space.scale;
        const metres = Math.hypot(direction.x * x, direction.y * y, direction.z * z);
        Object.assign(ray.origin, { x: origin.x, y: origin.y, z: origin.z });
        Object.assign(ray.direction, { x: direction.x / metres, y: direction.y / metres, z: direction.z / metres });
        ray.length = length * metres;
        return this._surface.raycast(ray) && this._describeHit(hit);
    }

    /** The local direction is the image of a world metre, so the ray's length stays in world metres. */
    private _castWorld({ origin, direction, length }: Ray): boolean {
        const ray = this._ray;
        const size = Math.sqrt(direction.x * direction.x + direction.y * direction.y + direction.z * direction.z);
        this._space.pointToLocal(origin.x, origin.y, origin.z, ray.origin);
        this._space.vectorToLocal(direction.x / size, direction.y / size, direction.z / size, ray.direction);
        ray.length = length;
        return this._surface.raycast(ray);
    }

    private _describeHit(hit: TerrainHit): true {
        const { origin, direction, length, normal } = this._ray;
        const local = this._local;
        local.x = origin.x + direction.x * length;
        local.y = origin.y + direction.y * length;
        local.z = origin.z + direction.z * length;
        hit.distance = length;
        hit._setPlace(this, local);
        Vector3.TransformCoordinatesFromFloatsToRef(local.x, local.y, local.z, this._space.toWorld, hit.point);
        this._normalToWorld(normal, hit.normal);
        return true;
    }

    private _heightAt(x: number, z: number): number {
        const local = this._space.pointToLocal(x, 0, z, this._local);
        const { m } = this._space.toWorld;
        return this._surface.heightAt(local.x, local.z) * m[5] + m[13];
    }

    private _normalToWorld({ x, y, z }: Point, result: Vector3): Vector3 {
        return Vector3.TransformNormalFromFloatsToRef(x, y, z, this._space.normalMatrix, result).normalize();
    }

    private _under(x: number, z: number): Point {
        this._space.refreshUpright();
        return this._space.pointToLocal(x, 0, z, this._local);
    }
}

function checkRoom(result: ArrayLike<number>, count: number): void {
    if (!Number.isInteger(count)) throw new TerrainError("Coordinates come in pairs of x and z, and these are an odd number.");
    if (result.length < count) throw new TerrainError(`The result has room for ${result.length} values, and needs ${count}.`);
}
