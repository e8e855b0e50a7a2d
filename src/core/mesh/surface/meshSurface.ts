import type { ExactSurface, Hold, LocalRay, Triple } from "../../exactSurface.js";
import type { Placed, PlacementRequest } from "../../scatter/placement.js";
import { placeOnMeshAsync } from "./placeOnMesh.js";
import type { Bvh } from "../bvh.js";
import type { VertexSoils } from "../vertexSoils.js";
import { reverse, type Leaf } from "./leaf.js";
import type { LeafSet } from "./leafSet.js";
import { MeshPatches } from "./meshPatches.js";
import { MeshRays } from "./meshRays.js";
import { distanceToTriangle, soilOnTriangle } from "./triangleSoil.js";
import { BoxTraversal } from "./traversal.js";

/** Both radii are in widths of a typical leaf. The widest hold has about 1,300 leaves, and takes 280 MB. */
const CAMERA_RADIUS = 0.5;
const MAX_HOLD_RADIUS = 20;
/** A point counts as on the surface within this share of the mesh's farthest coordinate, which allows for 32-bit floats. */
const ON_SURFACE = 1e-6;
/**
 * Where two triangles lie back to back, as with `Mesh.DOUBLESIDE`, the one that faces up is preferred by this fraction of that
 * tolerance.
 */
const FLOOR_BIAS = 1e-3;

/** Queries on a mesh. Heights are those of the topmost surface. */
export class MeshSurface implements ExactSurface {
    public readonly cameraRadius: number;
    public readonly maxHoldRadius: number;
    public readonly patches: MeshPatches;
    public readonly hold?: () => Hold;
    private readonly _leaves: LeafSet;
    private readonly _rays: MeshRays;
    private readonly _overLeaves = new BoxTraversal();
    private readonly _inLeaf = new BoxTraversal();
    private readonly _point: Triple = new Float64Array(3);
    private readonly _tolerance: number;
    private readonly _floorBias: number;
    private readonly _lifetime = new AbortController();
    private _soils!: VertexSoils;
    /** The leaf and the triangle that the last search found. */
    private _leaf: Leaf | undefined;
    private _triangle = 0;

    public constructor(leaves: LeafSet) {
        this._leaves = leaves;
        this._rays = new MeshRays(leaves);
        this._tolerance = ON_SURFACE * Math.max(...leaves.bvh.boxes.subarray(0, 6).map(Math.abs));
        this._floorBias = FLOOR_BIAS * this._tolerance;
        this.patches = new MeshPatches(leaves);
        this.cameraRadius = CAMERA_RADIUS * leaves.typicalWidth;
        const isLarge = leaves.held && leaves.count > Math.PI * MAX_HOLD_RADIUS ** 2;
        this.maxHoldRadius = isLarge ? Math.ceil(MAX_HOLD_RADIUS * leaves.typicalWidth) : Infinity;
        this.hold = leaves.held?.hold.bind(leaves.held);
    }

    public setSoils(soils: VertexSoils): void {
        this._soils = soils;
    }

    /** Call when sculpting has changed some leaves, given by number. A leaf without a BVH gets one when a query needs it. */
    public replaceLeaves(changed: Map<number, Bvh | undefined>): void {
        this._leaves.replace?.(changed);
        this.patches.coverBounds();
    }

    public heightAt(x: number, z: number): number {
        this.readHeight(this._pointAt(x, z));
        return this._point[1];
    }

    public readHeight(point: Triple): void {
        const { _overLeaves: overLeaves, _inLeaf: inLeaf } = this;
        let top = -Infinity;
        let best = -Infinity;
        this._leaf = undefined;
        inLeaf.setColumn(point);
        overLeaves.setColumn(point).start(this._leaves.bvh);
        for (let index = overLeaves.next(); index >= 0; index = overLeaves.next()) {
            const leaf = this._leaves.get(index);
            if (!leaf) {
                this._leaf = undefined;
                break;
            }
            inLeaf.start(leaf.bvh);
            for (let triangle = inLeaf.next(); triangle >= 0; triangle = inLeaf.next()) {
                if (!leaf.projectOnto(triangle, point)) continue;
                const rank = leaf.isCeiling(triangle) ? point[1] - this._floorBias : point[1];
                if (rank <= best) continue;
                top = point[1];
                best = rank;
                inLeaf.box[1] = rank;
                this._leaf = leaf;
                this._triangle = triangle;
            }
        }
        point[1] = this._leaf ? top : NaN;
    }

    public floorNear(x: number, z: number, y: number): number {
        const { _overLeaves: overLeaves, _inLeaf: inLeaf } = this;
        const point = this._pointAt(x, z);
        let nearest = NaN;
        inLeaf.setColumn(point);
        overLeaves.setColumn(point).start(this._leaves.bvh);
        for (let index = overLeaves.next(); index >= 0; index = overLeaves.next()) {
            const leaf = this._leaves.get(index);
            if (!leaf) return NaN;
            inLeaf.start(leaf.bvh);
            for (let triangle = inLeaf.next(); triangle >= 0; triangle = inLeaf.next()) {
                const isFloor = !leaf.isCeiling(triangle) || leaf.isDoubleSided(triangle);
                if (!isFloor || !leaf.projectOnto(triangle, point)) continue;
                if (Number.isNaN(nearest) || Math.abs(point[1] - y) < Math.abs(nearest - y)) nearest = point[1];
            }
        }
        return nearest;
    }

    public readNormal(point: Triple): boolean {
        this.readHeight(point);
        if (!this._leaf) return false;
        this._leaf.readNormal(this._triangle, point);
        if (point[1] < 0) reverse(point);
        return true;
    }

    /** For a point that is on no surface, returns the soil of the topmost surface. */
    public soilAt(x: number, z: number, y: number): number {
        const point = this._pointAt(x, z);
        point[1] = y;
        if (!this._findNearest(point)) this.readHeight(point);
        return this._leaf ? soilOnTriangle(this._leaf, this._triangle, point, this._soils) : 0;
    }

    /** A point outside the mesh counts as exact, since there is nothing to wait for. */
    public isExactAt(x: number, z: number): boolean {
        const traversal = this._overLeaves.setColumn(this._pointAt(x, z));
        traversal.start(this._leaves.bvh);
        for (let index = traversal.next(); index >= 0; index = traversal.next()) if (!this._leaves.isExact(index)) return false;
        return true;
    }

    public raycast(ray: LocalRay): boolean {
        return this._rays.cast(ray);
    }

    public placeAsync(request: PlacementRequest, signal: AbortSignal): Promise<Placed> {
        return placeOnMeshAsync(request, this._leaves, this._soils, [signal, this._lifetime.signal]);
    }

    public dispose(): void {
        this._lifetime.abort();
        this._leaves.dispose();
        this._leaf = undefined;
    }

    private _pointAt(x: number, z: number): Triple {
        this._point[0] = x;
        this._point[2] = z;
        return this._point;
    }

    private _findNearest(point: Triple): boolean {
        const { _overLeaves: overLeaves, _inLeaf: inLeaf } = this;
        for (let at = 0; at < 6; at++) inLeaf.box[at] = point[at % 3] + (at < 3 ? -1 : 1) * this._tolerance;
        overLeaves.box.set(inLeaf.box);
        let least = Infinity;
        overLeaves.start(this._leaves.bvh);
        for (let index = overLeaves.next(); index >= 0; index = overLeaves.next()) {
            const leaf = this._leaves.get(index);
            if (!leaf) continue;
            inLeaf.start(leaf.bvh);
            for (let triangle = inLeaf.next(); triangle >= 0; triangle = inLeaf.next()) {
                const distance = distanceToTriangle(leaf, triangle, point) + (leaf.isCeiling(triangle) ? this._floorBias : 0);
                if (distance >= least) continue;
                least = distance;
                this._leaf = leaf;
                this._triangle = triangle;
            }
        }
        return least < Infinity;
    }
}
