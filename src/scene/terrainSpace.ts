import { Matrix, type Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { read, write, type Triple } from "../core/exactSurface.js";
import { TerrainError } from "../core/terrainError.js";
import type { Point } from "../core/point.js";
import { currentWorldMatrix, isWorldMatrixCurrent } from "../babylon/nodes.js";

const TILT_TOLERANCE = 1e-5;
/** Shear below this is only the rounding error of a rotation matrix in 32-bit floats. */
const SHEAR_TOLERANCE = 1e-6;
const scratch: Triple = new Float64Array(3);

/** The transform between a terrain's own space and the world, kept in the forms that its parts need. */
export class TerrainSpace {
    public readonly toWorld = Matrix.Identity();
    public readonly toLocal = Matrix.Identity();
    /** Transforms normals to the world. */
    public readonly normalMatrix = Matrix.Identity();
    /** The rotation alone, with no scaling or translation. */
    public readonly rotation = Matrix.Identity();
    /** World metres for each metre along the terrain's axes. */
    public readonly scale: Point = { x: 1, y: 1, z: 1 };
    /** The smallest scale in any horizontal direction: world metres for each metre of the terrain. */
    public leastLevelScale = 1;
    /** Whether the terrain's y axis points straight up. Queries by x and z need that. */
    public isUpright = true;
    /** Goes up by one whenever the transform changes. */
    public revision = 0;
    /**
     * The inverse of the 3 × 3 part, followed by the translation. They are doubles, since Babylon's 32-bit floats would be
     * millimetres off at a few kilometres.
     */
    private readonly _inverse = Float64Array.of(1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0);
    private _seenFlag = -1;

    public constructor(private readonly _node: TransformNode) {}

    public get isEnabled(): boolean {
        return this._node.isEnabled();
    }

    /** Reads the node's transform again if it has changed, even in the middle of a frame. */
    public refresh(): void {
        const node = this._node;
        if (!isWorldMatrixCurrent(node) || node.worldMatrixFromCache.updateFlag !== this._seenFlag) this._recompute();
    }

    private _recompute(): void {
        const world = currentWorldMatrix(this._node);
        this._seenFlag = world.updateFlag;
        if (world.equals(this.toWorld)) return;
        this.revision++;
        this.toWorld.copyFrom(world).invertToRef(this.toLocal);
        this.toLocal.transposeToRef(this.normalMatrix);
        const m = world.m;
        this._invert(m);
        const { scale } = this;
        scale.x = Math.hypot(m[0], m[1], m[2]);
        scale.y = Math.hypot(m[4], m[5], m[6]);
        scale.z = Math.hypot(m[8], m[9], m[10]);
        this.leastLevelScale = leastLevelScaleOf(m, scale);
        Matrix.ScalingToRef(1 / scale.x, 1 / scale.y, 1 / scale.z, this.rotation)
            .multiplyToRef(world, this.rotation)
            .setTranslationFromFloats(0, 0, 0);
        this.isUpright = m[5] > 0 && Math.abs(m[1] / scale.x) + Math.abs(m[9] / scale.z) < TILT_TOLERANCE;
    }

    /** Like `refresh`, but throws if the terrain is tilted. Queries by x and z call it. */
    public refreshUpright(): void {
        this.refresh();
        if (!this.isUpright)
            throw new TerrainError("The terrain is tilted. It can be queried only while it is rotated about Y alone.");
    }

    /**
     * Converts a point in place. The translation is subtracted first, so that a terrain far from the origin loses no precision.
     */
    public toLocalPoint(point: Triple): void {
        const m = this._inverse;
        point[0] -= m[9];
        point[1] -= m[10];
        point[2] -= m[11];
        this.toLocalVector(point);
    }

    public toLocalVector(vector: Triple): void {
        const m = this._inverse;
        const x = vector[0];
        const y = vector[1];
        const z = vector[2];
        vector[0] = x * m[0] + y * m[3] + z * m[6];
        vector[1] = x * m[1] + y * m[4] + z * m[7];
        vector[2] = x * m[2] + y * m[5] + z * m[8];
    }

    public pointToLocal(point: Readonly<Point>, result: Point): Point {
        read(point, scratch);
        this.toLocalPoint(scratch);
        return write(scratch, result);
    }

    public vectorToLocal(vector: Vector3, result: Point): Point {
        read(vector, scratch);
        this.toLocalVector(scratch);
        return write(scratch, result);
    }

    private _invert(m: ArrayLike<number>): void {
        const cofactor = (row: number, column: number): number => {
            const entry = (down: number, across: number): number => m[4 * ((row + down) % 3) + ((column + across) % 3)];
            return entry(1, 1) * entry(2, 2) - entry(1, 2) * entry(2, 1);
        };
        const determinant = m[0] * cofactor(0, 0) + m[1] * cofactor(0, 1) + m[2] * cofactor(0, 2);
        for (let at = 0; at < 9; at++) this._inverse[at] = cofactor(at % 3, Math.floor(at / 3)) / determinant;
        this._inverse.set([m[12], m[13], m[14]], 9);
    }
}

/** A non-uniformly scaled parent shears a rotated terrain, and the smallest scale is then along neither of its axes. */
function leastLevelScaleOf(m: ArrayLike<number>, { x, z }: Point): number {
    const shear = m[0] * m[8] + m[1] * m[9] + m[2] * m[10];
    if (Math.abs(shear) <= SHEAR_TOLERANCE * x * z) return Math.min(x, z);
    // The smaller singular value of the two axes.
    return Math.sqrt((x * x + z * z) / 2 - Math.hypot((x * x - z * z) / 2, shear));
}
