import type { Patches, SolidPatch, Triangles } from "../../exactSurface.js";
import type { Extent } from "../../tree/box.js";
import type { Leaf } from "./leaf.js";
import { columnOver, type Leaves } from "./leaves.js";
import { BoxWalk } from "./walks.js";

/** A typical leaf has about 6,000 triangles, which leaves a few hundred to a tile. */
const TILES_ACROSS_LEAF = 5;
const MAX_REACH_TILES = 64;

/** Cuts pieces out of a mesh's exact surface, for colliders and navigation. */
export class MeshPatches implements Patches {
    public readonly tiling: Patches["tiling"];
    public readonly maxReach: number;
    private readonly _walk = new BoxWalk();

    public constructor(
        private readonly _leaves: Leaves,
        bounds: Extent,
    ) {
        const size = _leaves.typicalWidth / TILES_ACROSS_LEAF;
        const [maxX, maxZ] = [bounds.maxX - bounds.minX, bounds.maxZ - bounds.minZ].map((side) => Math.floor(side / size));
        this.tiling = {
            originX: bounds.minX,
            originZ: bounds.minZ,
            width: size,
            depth: size,
            minX: 0,
            minY: 0,
            minZ: 0,
            maxX,
            maxY: 0,
            maxZ,
        };
        this.maxReach = MAX_REACH_TILES * size;
    }

    public solidsOf(tileX: number, tileZ: number): SolidPatch[] | undefined {
        const { originX, originZ, width } = this.tiling;
        const triangles = this.trianglesIn(columnOver(originX + tileX * width, originZ + tileZ * width, width, width), false);
        return triangles && (triangles.indices.length > 0 ? [triangles] : []);
    }

    public countCellsIn(area: Extent): number {
        let count = 0;
        this._forEachIn(area, true, () => count++);
        return Math.ceil(count / 2);
    }

    public trianglesIn(area: Extent, skipInexact: boolean): Triangles | undefined {
        const positions: number[] = [];
        const indices: number[] = [];
        const known = new Map<number, number>();
        let last: Leaf | undefined;
        let [x, z] = [NaN, NaN];
        const isExact = this._forEachIn({ ...area, minY: -Infinity, maxY: Infinity }, skipInexact, (leaf, triangle) => {
            if (leaf !== last) known.clear();
            last = leaf;
            for (let corner = 0; corner < 3; corner++) {
                const at = 3 * leaf.indices[3 * triangle + corner];
                if (positions.length === 0) [x, z] = [leaf.positions[at], leaf.positions[at + 2]];
                if (!known.has(at)) {
                    known.set(at, positions.length / 3);
                    positions.push(leaf.positions[at] - x, leaf.positions[at + 1], leaf.positions[at + 2] - z);
                }
                indices.push(known.get(at)!);
            }
        });
        return isExact ? { x: x || 0, z: z || 0, positions: Float32Array.from(positions), indices } : undefined;
    }

    private _forEachIn(area: Extent, skipInexact: boolean, visit: (leaf: Leaf, triangle: number) => void): boolean {
        const touched = this._leaves.touching(area);
        if (!skipInexact && !touched.every((index) => this._leaves.isExact(index))) return false;
        const walk = this._walk.setBox(area);
        for (const index of touched) {
            const leaf = this._leaves.get(index);
            if (!leaf) continue;
            walk.start(leaf.bvh);
            for (let triangle; (triangle = walk.next()) >= 0;) visit(leaf, triangle);
        }
        return true;
    }
}
