// Lays the soils of features, and measures the distances and areas that rules ask about.
import { saturate } from "../generation/arithmetic.js";
import { measureField } from "./markField.js";
import { BLOCK_PLACES, BlockValues, createValues } from "./placeBlock.js";
import type { SoilMixer } from "./soilMixer.js";
import { fill } from "./soilWeights.js";

/** The share of the greatest weight that the shader takes off all weights at a crisp edge, in 255ths. */
const SHARPNESS = 200;

export class MarkCover {
    /** From 0 to 1 at each place of the block: how far it is worn and dusty. That reaches a texel beyond a crisp edge. */
    public readonly wear = createValues();
    private readonly _values = createValues();
    private readonly _axes: BlockValues[] = [];
    /** The weights that the present block's features have taken, by soil. */
    private readonly _taken = new Map<number, Float64Array>();

    public constructor(private readonly _mixer: SoilMixer) {}

    /** Takes the features' share of what paint has left uncovered. */
    public start(): void {
        const { block, plan, uncovered, sharpness, hasSplat } = this._mixer;
        const marks = plan.markSource?.cutAround(plan, block.x, block.z) ?? plan.marks!;
        const { wear, _values: values } = this;
        this._taken.clear();
        sharpness?.fill(0);
        fill(wear, block.count, 0);
        block.site.length = 5;
        for (const field of marks.fields) {
            const { axis, soil } = field;
            if (axis) this._axes[axis] ??= new BlockValues();
            if (!measureField(marks.numbers, field, block, axis ? this._axes[axis].values : values)) continue;
            if (axis) {
                block.site[axis] = this._axes[axis];
                block.site[axis].measure(block.count);
                continue;
            }
            // A crisp edge is stored as a ramp two texels wide, which interpolates to a straight line that the shader sharpens.
            const isRamp = sharpness && field.isCrisp;
            const taken = this._taken.get(soil!) ?? createValues();
            this._taken.set(soil!, taken);
            for (let place = 0; place < block.count; place++) {
                const worn = field.isCrisp ? 1 - values[place] : 0.5 - values[place];
                wear[place] = Math.max(wear[place], uncovered[place] * saturate(worn));
                const share = saturate(0.5 - (isRamp ? values[place] / 2 : values[place]));
                if (share === 0) continue;
                if (isRamp)
                    sharpness[place] = Math.max(
                        sharpness[place],
                        SHARPNESS * uncovered[place] * saturate(8 * share * (1 - share)),
                    );
                // The ramp's weights are to be as they are when stored. Other shares are to be as they are when seen.
                const power = (isRamp ? 1 : 0.5) * (hasSplat ? 2 : 1);
                const weight = uncovered[place] / (1 + (1 / share - 1) ** power);
                taken[place] += weight;
                uncovered[place] -= weight;
            }
        }
    }

    /** A mix of soils shows less than one soil of the same weight. The features' weights are lowered to match what is beside them. */
    public finish(): void {
        const mixer = this._mixer;
        const { weights, count, block, sharpness, hasSplat } = mixer;
        for (const [soil, taken] of this._taken) {
            const start = mixer.startOf(soil);
            for (let place = 0; place < block.count; place++) {
                if (taken[place] === 0) continue;
                let sum = 0;
                let squares = 0;
                let greatest = 0;
                for (let index = 0; index < count; index++) {
                    const weight = weights[index * BLOCK_PLACES + place];
                    sum += weight;
                    squares += weight * weight;
                    greatest = Math.max(greatest, weight);
                }
                const shown = sharpness ? greatest : hasSplat ? sum : Math.sqrt(squares);
                weights[start + place] += taken[place] * (shown / sum || 1);
            }
        }
    }
}
