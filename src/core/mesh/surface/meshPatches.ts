import { CROWDED, type Patches, type SolidPatch, type Triangles } from "../../exactSurface.js";
import { Box, type Extent } from "../../box.js";
import type { MeshNode } from "../meshData.js";
import { clipPolygon } from "./clip.js";
import type { Leaf } from "./leaf.js";
import { columnOver, type Leaves } from "./leaves.js";
import { BoxWalk } from "./walks.js";

/** Havok takes a few milliseconds to make a shape of this many. */
const TILE_TRIANGLES = 400;
const MAX_TILE_LEVEL = 16;
/** Metres. Havok rounds a shape's vertices to a share of its size. */
const WIDEST_TILE = 128;
const MAX_REACH_TILES = 64;
/** Triangles are cut off this far beyond an area, as a share of its shorter side. Nothing within the area meets the cut. */
const OVERLAP = 1 / 4;

/** Cuts pieces out of a mesh's exact surface, for colliders and navigation. */
export class MeshPatches implements Patches {
    public readonly tiling: Patches["tiling"];
    public readonly maxReach: number;
    private readonly _walk = new BoxWalk();
    /** Of the triangle that is being visited. */
    private readonly _box = new Box();

    public constructor(private readonly _leaves: Leaves) {
        const { minX, minZ, maxX, maxZ } = _leaves.bounds;
        const size = Math.min(commonWidth(_leaves.nodes) / 2, WIDEST_TILE);
        const indices = new Box(0, 0, 0, Math.floor((maxX - minX) / size), 0, Math.floor((maxZ - minZ) / size));
        this.tiling = { ...indices, originX: minX, originZ: minZ, width: size, depth: size };
        this.maxReach = MAX_REACH_TILES * size;
    }

    public solidsOf(tileX: number, tileZ: number, level: number): SolidPatch[] | typeof CROWDED | undefined {
        const { originX, originZ, width } = this.tiling;
        const size = width / 2 ** level;
        const area = columnOver(originX + tileX * size, originZ + tileZ * size, size, size);
        if (level < MAX_TILE_LEVEL && this._isCrowded(area, size)) return CROWDED;
        const triangles = this.trianglesIn(area, false);
        return triangles && (triangles.indices.length > 0 ? [triangles] : []);
    }

    public countTrianglesIn(area: Extent): number {
        let count = 0;
        this._forEachIn(area, () => ++count > 0);
        return count;
    }

    public trianglesIn(area: Extent, skipInexact: boolean): Triangles | undefined {
        if (!skipInexact && !this._leaves.touching(area).every((index) => this._leaves.isExact(index))) return undefined;
        const margin = OVERLAP * Math.min(area.maxX - area.minX, area.maxZ - area.minZ);
        const limits = new Box(area.minX - margin, 0, area.minZ - margin, area.maxX + margin, 0, area.maxZ + margin);
        const box = this._box;
        const list = new TriangleList();
        this._forEachIn(area, (leaf, triangle) => {
            const isWithin =
                box.minX >= limits.minX && box.maxX <= limits.maxX && box.minZ >= limits.minZ && box.maxZ <= limits.maxZ;
            if (isWithin) list.addWhole(leaf, triangle);
            else list.addPolygon(clipPolygon(cornersOf(leaf, triangle), limits));
            return true;
        });
        return list.finish();
    }

    /** Triangles that are as large as the quarters would be in all of them, so they are no reason to split. */
    private _isCrowded(area: Extent, size: number): boolean {
        const box = this._box;
        let count = 0;
        this._forEachIn(area, () => Math.max(box.maxX - box.minX, box.maxZ - box.minZ) > size / 4 || ++count <= TILE_TRIANGLES);
        return count > TILE_TRIANGLES;
    }

    /** Visits the exact triangles whose boxes touch an area, for as long as `visit` returns true. */
    private _forEachIn(area: Extent, visit: (leaf: Leaf, triangle: number) => boolean): void {
        const box = this._box;
        const walk = this._walk.setBox(area);
        for (const index of this._leaves.touching(area)) {
            const leaf = this._leaves.get(index);
            if (!leaf) continue;
            walk.start(leaf.bvh);
            for (let triangle; (triangle = walk.next()) >= 0;) {
                leaf.readBox(triangle, box);
                if (box.touchesFromAbove(area) && box.minY <= area.maxY && box.maxY >= area.minY && !visit(leaf, triangle))
                    return;
            }
        }
    }
}

/** Half of the ground, by area, is in leaves that are at least this wide. So a dense spot has no say, however many leaves it has. */
function commonWidth(leaves: MeshNode[]): number {
    const areas = leaves
        .map(({ bounds }) => ((bounds.maxX - bounds.minX + bounds.maxZ - bounds.minZ) / 2) ** 2)
        .sort((a, b) => b - a);
    let left = areas.reduce((sum, area) => sum + area) / 2;
    return Math.sqrt(areas.find((area) => (left -= area) <= 0) || 1);
}

function cornersOf({ positions, indices }: Leaf, triangle: number): number[][] {
    return [0, 1, 2].map((corner) => [0, 1, 2].map((axis) => positions[3 * indices[3 * triangle + corner] + axis]));
}

/** Gathers triangles, a leaf at a time. They are measured from the first vertex. */
class TriangleList {
    private readonly _positions: number[] = [];
    private readonly _indices: number[] = [];
    /** The number here of each vertex of the present leaf. */
    private readonly _numbers = new Map<number, number>();
    private _leaf: Leaf | undefined;

    public addWhole(leaf: Leaf, triangle: number): void {
        if (leaf !== this._leaf) this._numbers.clear();
        const { positions, indices } = (this._leaf = leaf);
        for (let corner = 0; corner < 3; corner++) {
            const at = 3 * indices[3 * triangle + corner];
            let number = this._numbers.get(at);
            if (number === undefined) {
                this._numbers.set(at, (number = this._positions.length / 3));
                this._positions.push(positions[at], positions[at + 1], positions[at + 2]);
            }
            this._indices.push(number);
        }
    }

    public addPolygon(corners: number[][]): void {
        if (corners.length < 3) return;
        const first = this._positions.length / 3;
        for (const corner of corners) this._positions.push(...corner);
        for (let corner = 2; corner < corners.length; corner++) this._indices.push(first, first + corner - 1, first + corner);
    }

    public finish(): Triangles {
        const positions = this._positions;
        const [x = 0, , z = 0] = positions;
        for (let at = 0; at < positions.length; at += 3) {
            positions[at] -= x;
            positions[at + 2] -= z;
        }
        return { x, z, positions: new Float32Array(positions), indices: this._indices };
    }
}
