import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { ExactSurface } from "../core/ground.js";
import { TerrainError } from "../core/terrainError.js";
import type { Point } from "../core/tree/view.js";
import type { TerrainSpace } from "../rendering/terrainSpace.js";

/** Questions about the exact surface, in world coordinates. */
export class GroundQueries {
    private readonly _local: Point = { x: 0.5, y: 0.5, z: 0.5 };

    public constructor(
        private readonly _surface: ExactSurface,
        private readonly _space: TerrainSpace,
    ) {}

    public heightAt(x: number, z: number): number | undefined {
        const local = this._under(x, z);
        const height = this._surface.heightAt(local.x, local.z);
        const { m } = this._space.toWorld;
        return Number.isNaN(height) ? undefined : height * m[5] + m[13];
    }

    public normalAt(x: number, z: number, result: Vector3): Vector3 | undefined {
        const local = this._under(x, z);
        if (!this._surface.normalAt(local.x, local.z, local)) return undefined;
        return Vector3.TransformNormalFromFloatsToRef(local.x, local.y, local.z, this._space.normalMatrix, result).normalize();
    }

    /** The soil's index, or -1. */
    public soilAt(x: number, z: number): number {
        const local = this._under(x, z);
        return this._surface.soilAt(local.x, local.z);
    }

    public isExactAt(x: number, z: number): boolean {
        const local = this._under(x, z);
        return this._surface.isExactAt(local.x, local.z);
    }

    private _under(x: number, z: number): Point {
        this._space.refresh();
        if (!this._space.isUpright)
            throw new TerrainError("The terrain is tilted. It can be queried only while it is rotated about Y alone.");
        return this._space.pointToLocal(x, 0, z, this._local);
    }
}
