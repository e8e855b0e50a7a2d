// A valley round each stream, wider and deeper as the stream grows. Where two valleys overlap, they leave a sharp ridge.
// Lengths are layout units.
import { detailWeight, ease, saturate } from "../arithmetic.js";
import { createRun } from "../gullies.js";
import { valueNoise } from "../valueNoise.js";
import type { Run } from "../world.js";
import type { Places } from "./places.js";
import { Reaches } from "./reaches.js";
import type { Reach, Streams } from "./streams.js";

/** About the distance from one valley to the next. */
const VALLEY_SPACING = 256;
const RAVINE_HALF_WIDTH = 26;
/** The size of a stream's bends, and how far they stray. */
const BEND_SIZE = 85;
const BEND_REACH = 32;
/** Valleys fade out under the sea, within this distance of the shore. */
const DROWNED_LENGTH = 120;
/** These means stand in for valleys that are too fine to sample. */
const MEAN_VALLEY = 0.205;
const MEAN_FLOOR = 0.45;

export class Valleys {
    private readonly _smallCells: Reaches;
    private readonly _largeCells: Reaches;
    /** For each point, where noise moves it to, which bends the straight reaches; and how fully its valley shows. */
    private readonly _bentX = createRun();
    private readonly _bentZ = createRun();
    private readonly _shown = createRun();

    public constructor(
        private readonly _run: Run,
        private readonly _places: Places,
        streams: Streams,
        private readonly _seed: number,
    ) {
        this._smallCells = new Reaches(streams, 80);
        this._largeCells = new Reaches(streams, 240);
    }

    /** Writes the places' valleys and ravines. */
    public measure(): void {
        const { count, step } = this._run;
        const cells = step < 12 ? this._smallCells : this._largeCells;
        const perSide = 1 / cells.side;
        this._bend();
        for (let at = 0; at < count; at++) {
            if (this._shown[at] === 0) {
                this._leaveOut(at);
                continue;
            }
            const column = Math.floor(this._bentX[at] * perSide);
            const row = Math.floor(this._bentZ[at] * perSide);
            this._measureAt(at, cells.inCell(column, row));
        }
        const ravineWeight = detailWeight(3 * RAVINE_HALF_WIDTH, step);
        for (let at = 0; at < count; at++) this._places.ravine[at] *= ravineWeight;
    }

    private _bend(): void {
        const { count, step, x, z } = this._run;
        const weight = detailWeight(VALLEY_SPACING, step);
        const reach = BEND_REACH * detailWeight(1.5 * BEND_SIZE, step);
        for (let at = 0; at < count; at++) {
            const shown = weight * ease(1 + this._places.inland[at] * (1 / DROWNED_LENGTH));
            const u = (0.8 * x[at] + 0.6 * z) * (1 / BEND_SIZE);
            const v = (0.8 * z - 0.6 * x[at]) * (1 / BEND_SIZE);
            this._shown[at] = shown;
            this._bentX[at] = x[at];
            this._bentZ[at] = z;
            if (shown * reach === 0) continue;
            this._bentX[at] += reach * valueNoise(u, v, this._seed);
            this._bentZ[at] += reach * valueNoise(u + 0.5, v + 0.5, this._seed + 1);
        }
    }

    private _leaveOut(at: number): void {
        const places = this._places;
        places.valley[at] = MEAN_VALLEY;
        places.valleySlopeX[at] = 0;
        places.valleySlopeZ[at] = 0;
        places.floor[at] = MEAN_FLOOR;
        places.ravine[at] = 0;
    }

    private _measureAt(at: number, reaches: readonly Reach[]): void {
        const x = this._bentX[at];
        const z = this._bentZ[at];
        let deepest = 0;
        let ravine = 0;
        let slopeX = 0;
        let slopeZ = 0;
        let floor = 0;
        let total = 1e-7;
        for (let index = 0; index < reaches.length; index++) {
            const reach = reaches[index];
            const fromX = x - reach.x;
            const fromZ = z - reach.z;
            const along = saturate((fromX * reach.runX + fromZ * reach.runZ) * reach.perSquare);
            const offX = fromX - along * reach.runX;
            const offZ = fromZ - along * reach.runZ;
            const halfWidth = reach.halfWidth + along * reach.widening;
            // The added constant rounds the stream's bed.
            const squared = offX * offX + offZ * offZ + 4;
            if (squared >= halfWidth * halfWidth) continue;
            const distance = Math.sqrt(squared);
            const perArea = 1 / (halfWidth * distance);
            const inside = 1 - squared * perArea;
            const fullDepth = reach.depth + along * reach.deepening;
            const depth = fullDepth * inside * inside * (1.9 - 0.9 * inside);
            if (depth > deepest) deepest = depth;
            if (distance < RAVINE_HALF_WIDTH) {
                const inRavine = 1 - distance * (1 / RAVINE_HALF_WIDTH);
                ravine = Math.max(ravine, fullDepth * inRavine * inRavine);
            }
            // The deepest valley has nearly all the weight, except close to a ridge.
            const weight = depth * depth * (depth * depth);
            const fall = weight * fullDepth * inside * (3.8 - 2.7 * inside) * perArea;
            slopeX -= fall * offX;
            slopeZ -= fall * offZ;
            floor += weight * inside;
            total += weight;
        }
        const places = this._places;
        const shown = this._shown[at];
        const share = shown / total;
        places.valley[at] = MEAN_VALLEY + shown * (deepest - MEAN_VALLEY);
        places.valleySlopeX[at] = slopeX * share;
        places.valleySlopeZ[at] = slopeZ * share;
        places.floor[at] = MEAN_FLOOR * (1 - shown) + floor * share;
        places.ravine[at] = shown * ravine;
    }
}
