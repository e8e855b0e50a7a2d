import { ALL_READERS } from "../soil/layerReaders.js";
import { PointMixer } from "../soil/pointMixer.js";
import { MAX_SOILS, type SoilPlan } from "../soil/soilPlan.js";
import type { VertexPaint } from "./meshData.js";

const DEGREES = 180 / Math.PI;

/** Runs the soil mixer for points on a mesh. Queries and rendering both use it, so they agree. */
export class VertexSoils {
    public readonly mixer: PointMixer;

    public constructor(
        plan: SoilPlan,
        private readonly _paint: VertexPaint,
    ) {
        this.mixer = new PointMixer(plan, ALL_READERS);
    }

    /**
     * Mixes the soils at a point. `upward` is the y of the unit normal, and a ceiling counts as 90° steep. `spacing` is the
     * distance between the points that are sampled.
     */
    public mix(x: number, y: number, z: number, upward: number, spacing: number, colors?: Uint8Array, vertex = 0): void {
        const { mixer } = this;
        const { kind, soils } = this._paint;
        const { block } = mixer;
        block.moveTo(x, z, spacing);
        block.site[0].values[0] = Math.acos(Math.min(Math.max(upward, 0), 1)) * DEGREES;
        block.site[1].values[0] = y;
        block.site[0].measure(1);
        block.site[1].measure(1);
        mixer.start();
        const at = 4 * vertex;
        if (colors && kind === "weights") {
            let total = 0;
            for (let channel = 0; channel < 4; channel++) if (soils[channel] >= 0) total += colors[at + channel];
            // If the weights add up to less than 255, the rules fill the rest.
            for (let channel = 0, left = Math.max(total, 255); channel < 4; channel++) {
                if (soils[channel] < 0 || colors[at + channel] === 0) continue;
                mixer.cover(soils[channel], colors[at + channel] / left);
                left -= colors[at + channel];
            }
        } else if (colors && kind !== "ignore") {
            for (let channel = 0; channel < 3; channel++) mixer.tint[channel][0] *= colors[at + channel] / 255;
            if (kind === "tiles" && colors[at + 3] < Math.min(MAX_SOILS, mixer.plan.looks.length)) mixer.cover(colors[at + 3], 1);
        }
        mixer.finish();
    }
}
