import { CROWDED, type Patches, type SolidPatch, type Triangles } from "../../exactSurface.js";
import { Box, type Extent } from "../../box.js";
import { clipPolygon } from "./clip.js";
import type { Leaf } from "./leaf.js";
import { columnOver, type LeafSet } from "./leafSet.js";
import { BoxTraversal } from "./traversal.js";

/** The most triangles that a collider tile should have. Havok takes a few milliseconds to make a shape of this many. */
const TILE_TRIANGLES = 400;
const MAX_TILE_LEVEL = 16;
/** The greatest width of a tile, in metres. Havok quantises a shape's vertices, so a larger shape is less precise. */
const WIDEST_TILE = 128;
const MAX_REACH_TILES = 64;
/** Triangles are clipped this far outside an area, as a fraction of its shorter side, so that nothing inside touches the cut. */
const OVERLAP = 1 / 4;

/** Cuts pieces out of a mesh's exact surface, for colliders and navigation. */
export class MeshPatches implements Patches {
    public readonly tiling: Patches["tiling"];
    public readonly maxReach: number;
    private readonly _traversal = new BoxTraversal();
    /** The bounds of the triangle that is being visited. */
    private readonly _box = new Box();

    public constructor(private readonly _leaves: LeafSet) {
        const { minX, minZ, maxX, maxZ } = _leaves.bounds;
        const size = Math.min(_leaves.tileWidth, WIDEST_TILE);
        const indices = new Box(0, 0, 0, Math.floor((maxX - minX) / size), 0, Math.floor((maxZ - minZ) / size));
        this.tiling = { ...indices, originX: minX, originZ: minZ, width: size, depth: size };
        this.maxReach = MAX_REACH_TILES * size;
    }

    /** Adds tiles, or drops them, where sculpting has moved the mesh's outline. The others keep their numbers. */
    public coverBounds(): void {
        const { minX, minZ, maxX, maxZ } = this._leaves.bounds;
        const { originX, originZ, width } = this.tiling;
        Object.assign(this.tiling, {
            minX: Math.floor((minX - originX) / width),
            minZ: Math.floor((minZ - originZ) / width),
            maxX: Math.floor((maxX - originX) / width),
            maxZ: Math.floor((maxZ - originZ) / width),
        });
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

    /**
     * Whether a tile has too many triangles. Large ones do not count, since splitting would only repeat them in every quarter.
     */
    private _isCrowded(area: Extent, size: number): boolean {
        const box = this._box;
        let count = 0;
        this._forEachIn(area, () => Math.max(box.maxX - box.minX, box.maxZ - box.minZ) > size / 4 || ++count <= TILE_TRIANGLES);
        return count > TILE_TRIANGLES;
    }

    /** Visits the exact triangles whose boxes touch an area, for as long as `visit` returns true. */
    private _forEachIn(area: Extent, visit: (leaf: Leaf, triangle: number) => boolean): void {
        const box = this._box;
        const traversal = this._traversal.setBox(area);
        for (const index of this._leaves.touching(area)) {
            const leaf = this._leaves.get(index);
            if (!leaf) continue;
            traversal.start(leaf.bvh);
            for (let triangle = traversal.next(); triangle >= 0; triangle = traversal.next()) {
                leaf.readBox(triangle, box);
                if (box.touchesFromAbove(area) && box.minY <= area.maxY && box.maxY >= area.minY && !visit(leaf, triangle))
                    return;
            }
        }
    }
}

function cornersOf({ positions, indices }: Leaf, triangle: number): number[][] {
    return [0, 1, 2].map((corner) => [0, 1, 2].map((axis) => positions[3 * indices[3 * triangle + corner] + axis]));
}

/** Collects triangles, one leaf at a time. The resulting x and z are relative to the first vertex. */
class TriangleList {
    private readonly _positions: number[] = [];
    private readonly _indices: number[] = [];
    /** Maps each vertex of the current leaf to its index in this list. */
    private readonly _numbers = new Map<number, number>();
    private _leaf: Leaf | undefined;

    public addWhole(leaf: Leaf, triangle: number): void {
        if (leaf !== this._leaf) this._numbers.clear();
        this._leaf = leaf;
        const { positions, indices } = leaf;
        for (let corner = 0; corner < 3; corner++) {
            const at = 3 * indices[3 * triangle + corner];
            let number = this._numbers.get(at);
            if (number === undefined) {
                number = this._positions.length / 3;
                this._numbers.set(at, number);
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
