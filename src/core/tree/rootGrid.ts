import type { ChunkNode } from "./chunkNode.js";
import type { Point } from "../point.js";

/** As shares of a root's side: how far beyond the view distance roots are loaded, and how much farther they are kept. */
const LEAD = 0.125;
const LAG = 0.25;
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

/** The roots of a world that is wider than the view, which come and go round the viewers. */
export class RootGrid<Node extends ChunkNode> {
    /** A new array after each change. */
    public roots: readonly Node[] = [];
    /** The x and z index of each root. */
    private readonly _places: number[] = [];

    public constructor(
        private readonly _frame: RootFrame,
        private readonly _viewDistance: number,
        private readonly _create: (x: number, z: number) => Node,
    ) {}

    public around(viewers: readonly Point[]): readonly Node[] {
        if (viewers.length === 0) return this.roots.length > 0 ? this.roots : this.around(ORIGIN);
        const { originX, originZ, side, first, endX, endZ } = this._frame;
        const reach = this._viewDistance / side + LEAD;
        for (let index = 0; index < viewers.length; index++) {
            const x = (viewers[index].x - originX) / side;
            const z = (viewers[index].z - originZ) / side;
            // So far out that roots cannot be told apart, there are none.
            if (!(Math.abs(x) + Math.abs(z) < 2 ** 40)) continue;
            for (let row = Math.max(Math.floor(z - reach), first); row < Math.min(z + reach, endZ); row++) {
                for (let column = Math.max(Math.floor(x - reach), first); column < Math.min(x + reach, endX); column++)
                    this._require(column, row);
            }
        }
        for (let index = this.roots.length - 1; index >= 0; index--) {
            if (this._isNearAny(index, viewers, reach + LAG)) continue;
            this.roots = this.roots.toSpliced(index, 1);
            this._places.splice(2 * index, 2);
        }
        return this.roots;
    }

    private _require(column: number, row: number): void {
        const places = this._places;
        for (let at = 0; at < places.length; at += 2) if (places[at] === column && places[at + 1] === row) return;
        places.push(column, row);
        this.roots = [...this.roots, this._create(column, row)];
    }

    private _isNearAny(root: number, viewers: readonly Point[], reach: number): boolean {
        const { originX, originZ, side } = this._frame;
        for (let index = 0; index < viewers.length; index++) {
            const x = (viewers[index].x - originX) / side - this._places[2 * root] - 0.5;
            const z = (viewers[index].z - originZ) / side - this._places[2 * root + 1] - 0.5;
            if (Math.max(Math.abs(x), Math.abs(z)) < reach + 0.5) return true;
        }
        return false;
    }
}
