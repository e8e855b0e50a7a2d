import type { ExactSurface, Hold, LocalRay, Triple } from "../exactSurface.js";
import type { Point } from "../point.js";
import { BlockPatches } from "./blockPatches.js";
import type { PlainBlock } from "./blockTypes.js";
import type { ExactBlocks } from "./exactBlocks.js";
import { AIR } from "./volume.js";

/** Metres from a face within which a point is on it. */
const ON_FACE = 1e-4;
/** Blocks along a ray beyond which one more step might not add to its distance. */
const MAX_WALK = 2 ** 50;

/** Queries on the exact blocks. A preview is never read: to them it is not there yet. */
export class VoxelSurface implements ExactSurface {
    public readonly cameraRadius = 48;
    public readonly maxHoldRadius = 512;
    public readonly patches: BlockPatches;
    /** For the ray being walked, along each axis: its block, the distance to the next, and the distance between blocks. */
    private readonly _block = new Float64Array(3);
    private readonly _next = new Float64Array(3);
    private readonly _pitch = new Float64Array(3);

    public constructor(
        private readonly _blocks: ExactBlocks,
        private readonly _types: PlainBlock[],
    ) {
        this.patches = new BlockPatches(_blocks);
    }

    public heightAt(x: number, z: number): number {
        return this._blocks.topOf(Math.floor(x), Math.floor(z));
    }

    public readHeight(point: Triple): void {
        point[1] = this.heightAt(point[0], point[2]);
    }

    public readNormal(point: Triple): boolean {
        if (Number.isNaN(this.heightAt(point[0], point[2]))) return false;
        point.fill(0)[1] = 1;
        return true;
    }

    /** Tries the top of the block below, the bottom of the one above, and then the sides. */
    public soilAt(x: number, z: number, y: number): number {
        const at = (dx: number, dy: number, dz: number): number =>
            this._blocks.get(Math.floor(x + dx * ON_FACE), Math.floor(y + dy * ON_FACE), Math.floor(z + dz * ON_FACE)) ?? AIR;
        const below = at(0, -1, 0);
        const above = at(0, 1, 0);
        if ((below === AIR) !== (above === AIR))
            return below === AIR ? this._types[above - 1].soils[2] : this._types[below - 1].soils[0];
        // A point on the line between two blocks belongs to the greater, as a ray along that line does.
        return this._types[(at(1, 0, 1) || at(-1, 0, 1) || at(1, 0, -1) || at(-1, 0, -1) || 1) - 1].soils[1];
    }

    public isExactAt(x: number, z: number): boolean {
        return this._blocks.stackAt(Math.floor(x), Math.floor(z)) !== undefined;
    }

    /** Amanatides and Woo's walk through a grid. From inside the ground, it hits the face by which it leaves. */
    public raycast(ray: LocalRay): boolean {
        const { origin, direction } = ray;
        const { bounds } = this._blocks;
        const block = this._block;
        const next = this._next;
        const pitch = this._pitch;
        let distance = 0;
        let end = ray.length;
        for (let axis = 0; axis < 3; axis++) {
            // It starts outside, so that it finds the faces on the bounds too.
            const least = (axis === 0 ? bounds.minX : axis === 1 ? bounds.minY : bounds.minZ) - 0.5;
            const most = (axis === 0 ? bounds.maxX : axis === 1 ? bounds.maxY : bounds.maxZ) + 0.5;
            const near = ((direction[axis] < 0 ? most : least) - origin[axis]) / (direction[axis] + 0);
            const far = ((direction[axis] < 0 ? least : most) - origin[axis]) / (direction[axis] + 0);
            distance = Math.max(distance, near);
            end = Math.min(end, far);
        }
        const pace = Math.abs(direction[0]) + Math.abs(direction[1]) + Math.abs(direction[2]);
        if (!(distance <= end && end * pace < MAX_WALK)) return false;
        for (let axis = 0; axis < 3; axis++) {
            const start = origin[axis] + distance * direction[axis];
            // A ray that starts on a face counts as coming to it.
            block[axis] = direction[axis] > 0 ? Math.ceil(start) - 1 : Math.floor(start);
            pitch[axis] = Math.abs(1 / direction[axis]);
            next[axis] =
                direction[axis] === 0 ? Infinity : (block[axis] + (direction[axis] > 0 ? 1 : 0) - origin[axis]) / direction[axis];
        }
        for (let before = this._blocks.get(block[0], block[1], block[2]); ;) {
            const axis = next[0] < next[1] ? (next[0] < next[2] ? 0 : 2) : next[1] <= next[2] ? 1 : 2;
            distance = next[axis];
            if (distance > end) return false;
            const sign = direction[axis] > 0 ? 1 : -1;
            block[axis] += sign;
            next[axis] += pitch[axis];
            const id = this._blocks.get(block[0], block[1], block[2]);
            // The world has no underside: none is drawn, and none collides.
            const isUnderside = axis === 1 && block[1] === bounds.minY - (sign > 0 ? 0 : 1);
            if (id !== undefined && before !== undefined && (id === AIR) !== (before === AIR) && !isUnderside) {
                ray.length = distance + 0;
                ray.normal.fill(0)[axis] = id === AIR ? sign : -sign;
                return true;
            }
            before = id;
        }
    }

    public liftAt({ x, y, z }: Point, depth: number): number {
        let top = -Infinity;
        for (let level = Math.floor(y - depth / 2); level <= Math.max(y, top); level++) {
            if (this._blocks.get(Math.floor(x), level, Math.floor(z))) top = level + 1;
        }
        return Math.max(top + depth - y, 0);
    }

    public hold(): Hold {
        return this._blocks.hold();
    }
}
