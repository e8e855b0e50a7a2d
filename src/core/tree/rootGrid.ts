import type { ChunkNode } from "./chunkNode.js";
import type { Point } from "../point.js";

/** Roots are loaded this far beyond the view distance, as a fraction of a root's side. */
const LOAD_MARGIN = 0.125;
/** They are kept this much farther, so that a camera at the edge does not load and unload them by turns. */
const KEEP_MARGIN = 0.25;
const ORIGIN: readonly Point[] = [{ x: 0, y: 0, z: 0 }];

/** Square roots `side` metres wide, from an origin. Their indices start at `first`, and stay below the ends. */
export interface RootFrame {
    originX: number;
    originZ: number;
    side: number;
    first: number;
    endX: number;
    endZ: number;
}

/** The roots of a world that is wider than the view. They are added and removed as the viewers move. */
export class RootGrid<Node extends ChunkNode> {
    /** This is a new array after each change, so that callers can compare it by identity. */
    public roots: readonly Node[] = [];
    /** The column and row of each root, in pairs. */
    private readonly _indices: number[] = [];

    public constructor(
        private readonly _frame: RootFrame,
        private readonly _viewDistance: number,
        private readonly _create: (x: number, z: number) => Node,
    ) {}

    public around(viewers: readonly Point[]): readonly Node[] {
        if (viewers.length === 0) return this.roots.length > 0 ? this.roots : this.around(ORIGIN);
        const { originX, originZ, side, first, endX, endZ } = this._frame;
        const reach = this._viewDistance / side + LOAD_MARGIN;
        for (let index = 0; index < viewers.length; index++) {
            const x = (viewers[index].x - originX) / side;
            const z = (viewers[index].z - originZ) / side;
            // Skip a viewer at NaN, or so far out that neighbouring roots would round to one place.
            if (!(Math.abs(x) + Math.abs(z) < 2 ** 40)) continue;
            for (let row = Math.max(Math.floor(z - reach), first); row < Math.min(z + reach, endZ); row++) {
                for (let column = Math.max(Math.floor(x - reach), first); column < Math.min(x + reach, endX); column++)
                    this._addIfMissing(column, row);
            }
        }
        for (let index = this.roots.length - 1; index >= 0; index--) {
            if (this._isNearAny(index, viewers, reach + KEEP_MARGIN)) continue;
            this.roots = this.roots.toSpliced(index, 1);
            this._indices.splice(2 * index, 2);
        }
        return this.roots;
    }

    private _addIfMissing(column: number, row: number): void {
        const indices = this._indices;
        for (let at = 0; at < indices.length; at += 2) if (indices[at] === column && indices[at + 1] === row) return;
        indices.push(column, row);
        this.roots = [...this.roots, this._create(column, row)];
    }

    private _isNearAny(root: number, viewers: readonly Point[], reach: number): boolean {
        const { originX, originZ, side } = this._frame;
        for (let index = 0; index < viewers.length; index++) {
            const x = (viewers[index].x - originX) / side - this._indices[2 * root] - 0.5;
            const z = (viewers[index].z - originZ) / side - this._indices[2 * root + 1] - 0.5;
            if (Math.max(Math.abs(x), Math.abs(z)) < reach + 0.5) return true;
        }
        return false;
    }
}
