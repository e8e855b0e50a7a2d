// The trees that cast into one shadow level, packed for the GPU.
import { ease } from "../../core/generation/arithmetic.js";
import type { Point } from "../../core/point.js";
import type { Forest, ForestTile } from "./forest.js";

/**
 * A tree is four 16-bit fractions and four 8-bit ones: x, y, z and height; then the crown's radius, the height at which it is
 * widest, its roundness, and nothing. X and z span twice the level's width, since trees outside it cast into it.
 */
export const TREE_BYTES = 12;
/** The metres that y and the height span, and the multiple of the height that the radius spans. */
export const TREE_SPAN = { y: 16384, height: 512, radius: 4 };

const TREE_VALUES = TREE_BYTES / 2;
/** A tree shrinks to nothing over this last share of the distance at which it is seen, as scatter shrinks it. */
const FADE = 0.25;

export interface TreeSource {
    forest: Forest;
    tile: ForestTile;
    /** The tile's revision when it was listed. */
    revision: number;
}

/** A square of ground, by its middle and its width. */
export interface LevelFrame {
    x: number;
    z: number;
    width: number;
}

export class TreeList {
    public count = 0;
    private _values = new Uint16Array(1024 * TREE_VALUES);
    private _next = 0;

    public constructor(
        public readonly sources: readonly TreeSource[],
        public readonly frame: LevelFrame,
        /** Trees are thinned as they are for a camera here. */
        public readonly eye: Point,
        /** The height from which y is measured. */
        private readonly _baseHeight: number,
    ) {}

    public get isComplete(): boolean {
        return this._next === this.sources.length;
    }

    /** It is never empty, since a buffer cannot be. */
    public get values(): Uint16Array {
        return this._values.subarray(0, Math.max(this.count, 1) * TREE_VALUES);
    }

    /** Looks at about `budget` more trees, and returns what is left of the budget. */
    public pack(budget: number): number {
        let left = budget;
        while (left > 0 && !this.isComplete) left -= this._packTile(this.sources[this._next++]);
        return left;
    }

    /** Returns how many trees the tile has. */
    private _packTile({ forest: { crown }, tile }: TreeSource): number {
        const { frame, eye } = this;
        const toByte = (share: number): number => Math.round(255 * Math.min(share, 1));
        const outline = toByte(crown.radius / crown.height / TREE_SPAN.radius) | (toByte(crown.widestAt / crown.height) << 8);
        const roundness = toByte(crown.roundness);
        let visited = 0;
        tile.forEachObject((x, y, z, scale, reach) => {
            visited++;
            const across = (x - frame.x) / (2 * frame.width);
            const along = (z - frame.z) / (2 * frame.width);
            const above = (y - this._baseHeight) / TREE_SPAN.y;
            if (Math.max(Math.abs(across), Math.abs(along), Math.abs(above)) >= 0.5) return;
            const distance = Math.sqrt((x - eye.x) ** 2 + (y - eye.y) ** 2 + (z - eye.z) ** 2);
            if (distance >= reach) return;

            const height = crown.height * scale * ease((reach - distance) / (FADE * reach));
            const at = TREE_VALUES * this.count++;
            if (at === this._values.length) this._grow();
            const values = this._values;
            values[at] = 0xffff * (across + 0.5);
            values[at + 1] = 0xffff * (above + 0.5);
            values[at + 2] = 0xffff * (along + 0.5);
            values[at + 3] = 1 + 0xfffe * Math.min(height / TREE_SPAN.height, 1);
            values[at + 4] = outline;
            values[at + 5] = roundness;
        });
        return visited;
    }

    private _grow(): void {
        const old = this._values;
        this._values = new Uint16Array(2 * old.length);
        this._values.set(old);
    }
}
