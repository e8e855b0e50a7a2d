// The shore and the sea bed of version 2. Lengths are layout units.
import { detailWeight, ease, smoothMax } from "../arithmetic.js";
import { shoreDistance } from "../coast.js";
import { valueNoise } from "../valueNoise.js";
import type { Run, World } from "../world.js";
import type { Places } from "./places.js";

/** How far inland the greatest valley draws the shore. */
const COVE = 110;
/** Farther inland than this, neither coves nor cliffs have any effect. */
export const HINTERLAND = 420;
/** The width of the shallows off a beach. Off a cliff they are a third as wide. */
const SHELF = 340;
/** Farther than this from the smooth shore, the sea bed is level. */
const OPEN_SEA = SHELF + 40;
/** The sea bed is level within this distance of the border. */
const LEVEL_RIM = 8;

export class Shore {
    public constructor(
        private readonly _run: Run,
        private readonly _places: Places,
        private readonly _world: World,
        private readonly _seed: number,
    ) {}

    /** Writes the places' distance from the shore, and the run's heights at sea. */
    public lay(): void {
        const { count, heights } = this._run;
        const { inland, shore } = this._places;
        for (let at = 0; at < count; at++) {
            shore[at] = inland[at];
            if (inland[at] >= HINTERLAND) continue;
            heights[at] = this._world.seaBed;
            if (inland[at] < -OPEN_SEA) continue;
            this._roughen(at);
            if (shore[at] < 0) this._raiseShelf(at);
        }
    }

    /** A valley ends in a cove with a beach, and the spur beside it in a headland with cliffs. */
    private _roughen(at: number): void {
        const { x, z, step } = this._run;
        const { inland, valley, cliffs, shore } = this._places;
        cliffs[at] *= 1 - ease(2.2 * valley[at] - 1);
        const cove = COVE * (valley[at] - 0.17) * ease((HINTERLAND - inland[at]) / 400);
        shore[at] = shoreDistance(x[at], z, step, inland[at] - cove, cliffs[at], this._seed);
        if (shore[at] > -40 && shore[at] < 80) this._addButtresses(at);
    }

    /** Creased noise makes buttresses that stand out from a cliff, with sharp clefts between them. */
    private _addButtresses(at: number): void {
        const { z, step } = this._run;
        const { cliffs, shore } = this._places;
        const x = this._run.x[at];
        const strength = this._world.ruggedness * cliffs[at] * ease(2 - Math.abs(shore[at] - 20) / 30);
        if (strength === 0) return;
        const large = Math.abs(valueNoise((0.8 * x - 0.6 * z) / 42, (0.8 * z + 0.6 * x) / 42, this._seed + 3)) - 0.36;
        const small = Math.abs(valueNoise((0.6 * x + 0.8 * z) / 13, (0.6 * z - 0.8 * x) / 13, this._seed + 4)) - 0.36;
        shore[at] += strength * (20 * large * detailWeight(56, step) + 5 * small * detailWeight(17, step));
    }

    /** Shallows with bars of sand come first, and then a drop to the level bed. The shelf narrows so as to end before the border. */
    private _raiseShelf(at: number): void {
        const { z, step, heights } = this._run;
        const x = this._run.x[at];
        const offshore = -this._places.shore[at];
        const toRim = this._world.halfWidth - LEVEL_RIM - Math.max(Math.abs(x), Math.abs(z));
        const width = -smoothMax(-SHELF * (1 - 0.66 * this._places.cliffs[at]), -offshore - toRim, 60);
        if (offshore >= width) return;
        const out = offshore / width;
        const bars = detailWeight(140, step) * valueNoise(offshore / 45, (x + z) / 170, this._seed + 5);
        heights[at] *= 0.2 * out * (2 - out) + 0.8 * ease(out) * ease(out) + 0.12 * bars * out * (1 - out) * (1 - out);
    }
}
