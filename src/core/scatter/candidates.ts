// One candidate lies at a random place in each cell of a grid. Of every 2 × 2 cells, one rises to tier 1; of every 2 × 2 of those,
// one rises to tier 2; and so on. Each tier is thus evenly spread, and can be listed without visiting those below it.
import { hash, HASH_TO_UNIT } from "../generation/arithmetic.js";
import type { PlacementRequest } from "./placement.js";

/** The random numbers that each candidate has. */
export const DRAW = { x: 0, z: 1, rank: 2, keep: 3, scale: 4, yaw: 5, shade: 6, promotion: 7 } as const;
const MAX_TIER = 20;

export class Candidate {
    public x = 0.5;
    public z = 0.5;
    public column = 0;
    public row = 0;

    public constructor(private readonly _key: number) {}

    /** From 0 to 1. It depends on the seed and the cell alone. */
    public random(draw: number): number {
        return this._bits(this.column, this.row, draw) * HASH_TO_UNIT + 0.5;
    }

    /** A candidate of tier `t` has a rank between a quarter of 4 to the power `-t` and all of it. */
    public get rank(): number {
        let share = 1;
        for (let tier = 0, column = this.column, row = this.row; tier < MAX_TIER && this.rises(column, row, tier); tier++) {
            share /= 4;
            column = Math.floor(column / 2);
            row = Math.floor(row / 2);
        }
        return share * (0.25 + 0.75 * this.random(DRAW.rank));
    }

    /** Whether the candidate that stands for this block of a tier also stands for the block above. */
    public rises(column: number, row: number, tier: number): boolean {
        return this._risingCorner(Math.floor(column / 2), Math.floor(row / 2), tier) === (column & 1) + 2 * (row & 1);
    }

    /** Becomes the candidate that stands for a block of a tier. */
    public moveTo(column: number, row: number, tier: number, pitch: number): void {
        for (let below = tier - 1; below >= 0; below--) {
            const corner = this._risingCorner(column, row, below);
            column = 2 * column + (corner & 1);
            row = 2 * row + (corner >> 1);
        }
        this.column = column;
        this.row = row;
        this.x = (column + this.random(DRAW.x)) * pitch;
        this.z = (row + this.random(DRAW.z)) * pitch;
    }

    private _risingCorner(column: number, row: number, tier: number): number {
        return this._bits(column, row, DRAW.promotion + tier) >>> 30;
    }

    private _bits(column: number, row: number, draw: number): number {
        return hash(hash(column, draw, this._key), hash(row, ~draw, this._key), this._key);
    }
}

/** The object that `visit` gets is reused. */
export function forEachCandidate({ rule, area, tier, isTop }: PlacementRequest, visit: (candidate: Candidate) => void): void {
    const pitch = 1 / Math.sqrt(rule.density);
    const block = pitch * 2 ** tier;
    const endX = area.x + area.width;
    const endZ = area.z + area.depth;
    const candidate = new Candidate(rule.key);
    for (let row = Math.floor(area.z / block); row * block < endZ; row++) {
        for (let column = Math.floor(area.x / block); column * block < endX; column++) {
            if (!isTop && candidate.rises(column, row, tier)) continue;
            candidate.moveTo(column, row, tier, pitch);
            if (candidate.x >= area.x && candidate.x < endX && candidate.z >= area.z && candidate.z < endZ) visit(candidate);
        }
    }
}
