import type { PaintReader } from "../edit/paintReader.js";
import type { LayerReaders } from "./layerReaders.js";
import type { MarkCover } from "./markCover.js";
import { PatchNoise } from "./patchNoise.js";
import { BLOCK_PLACES, createValues, PlaceBlock } from "./placeBlock.js";
import { NOISE_TOLERANCE, RuleCover } from "./ruleCover.js";
import type { SoilPlan } from "./soilPlan.js";
import { fill, SoilWeights } from "./soilWeights.js";

/** Metres across the largest bends of a ragged border. */
const RAGGED_SIZE = 60;

/** Combines paint, features, maps and rules into the soils' weights. Set `block` before each `mix`; one instance serves every block. */
export class SoilMixer extends SoilWeights {
    /** After `mix`, what paint and maps multiply red, green and blue by at each place, if `isTinted`. */
    public readonly tint = [0, 1, 2].map(createValues);
    public isTinted = false;
    /** Whether the weights are a splat map's, which are the shares to be seen. Others are squared first, as the shader does. */
    public readonly hasSplat: boolean;
    /** Whether some soil's grain depends on the slope. */
    public readonly followsSlope: boolean;
    /** For each of `AXES`, whether the result or its appearance depends on it. The others need not be set in `block`. */
    public readonly needs: boolean[] = [];
    /** A soil page sets this array. `mix` then writes, for each place, how much the shader is to sharpen the weights. */
    public sharpness: Float64Array | undefined;
    /** Is called while the tint is that of paint alone, and only paint and features have covered the ground. */
    public afterPaint: (() => void) | undefined;
    /** Undefined if no feature is near. */
    public readonly marks: MarkCover | undefined;
    private readonly _hasTiles: boolean;
    private readonly _covers: RuleCover[];
    private readonly _allRules: number[];
    private _paint: PaintReader | undefined;

    public constructor(
        public readonly plan: SoilPlan,
        private readonly _readers: LayerReaders,
    ) {
        super(new PlaceBlock(), plan.looks.length);
        const mostRagged = Math.max(2, ...plan.rules.map(({ ragged }) => ragged));
        const raggedness = new PatchNoise(RAGGED_SIZE, 0, NOISE_TOLERANCE / mostRagged);
        this._covers = plan.rules.map((rule) => new RuleCover(rule, raggedness));
        if (plan.marks ?? plan.markSource) this.marks = new _readers.MarkCover!(this);
        this._allRules = [...plan.rules.keys()].reverse();
        this.hasSplat = plan.maps.some(({ kind }) => kind !== "tiles");
        this._hasTiles = plan.maps.some(({ kind }) => kind === "tiles");
        this.followsSlope = plan.looks.some(({ variation, cragginess }) => variation > 0 && cragginess === undefined);
        this.needs[0] = this.followsSlope;
        this.needs[1] = plan.paint !== undefined;
        this.needs[2] = plan.looks.some(({ variation }) => variation > 0);
        for (const { tests } of plan.rules) for (const { axis } of tests) this.needs[axis] = true;
    }

    /** Applies the layers from the top down, and stops once the ground is fully covered. */
    public mix(): void {
        this.start();
        this.finish();
    }

    /**
     * The first half of `mix`. Before calling `finish`, the caller may add soils, and multiply the tint of a single place. Its
     * soils lie under the paint, and over the maps and rules.
     */
    public start(): void {
        this.clear();
        const hasPaint = Boolean(this.plan.paint?.dabs.length);
        this.isTinted = hasPaint || this._hasTiles || this.block.count === 1;
        if (this.isTinted) for (const channel of this.tint) fill(channel, this.block.count, 1);
        if (hasPaint) this._layPaint();
        this.marks?.start();
        this.afterPaint?.();
    }

    public finish(): void {
        if (this.plan.maps.length > 0) this._readers.layMaps!(this.plan.maps, this, this.tint);
        const rules = this._candidates();
        for (let index = 0; index < rules.length && this.uncoveredPlaces > 0; index++) this._covers[rules[index]].layOn(this);
        this.cover(0, 1);
        this.marks?.finish();
    }

    /** The indices of the rules to try, topmost first. A block's ranges rule most of them out at little cost for each place. */
    protected _candidates(): readonly number[] {
        return this._allRules;
    }

    private _layPaint(): void {
        const { block, uncovered, tint } = this;
        this._paint ??= new this._readers.PaintReader!(this.plan.paint!);
        let at = 0;
        const target = {
            tint: Float64Array.of(1, 1, 1),
            lay: (soil: number, weight: number): void => {
                this.weights[this.startOf(soil) + at] += weight;
                uncovered[at] = Math.max(uncovered[at] - weight, 0);
            },
        };
        for (let row = 0; row < block.rows; row++) {
            for (let column = 0; column < block.columns; column++, at++) {
                this._paint.read(block.x + column * block.stepX, block.site[1].values[at], block.z + row * block.stepZ, target);
                for (let channel = 0; channel < 3; channel++) {
                    tint[channel][at] = target.tint[channel];
                    target.tint[channel] = 1;
                }
            }
        }
    }
}

/**
 * Adds `amount` times the weights that the shader needs at a place to `target`, which has an entry for each id from `start` on.
 * The shader squares them, so those of a splat map are replaced by their square roots. They add up to 1.
 * Returns a bit for each soil that has some weight.
 */
export function addWeights(mixer: SoilMixer, place: number, target: Float32Array | Float64Array, start = 0, amount = 1): number {
    const { ids, weights, count, hasSplat } = mixer;
    let present = 0;
    let total = 0;
    for (let index = 0; index < count && hasSplat; index++) total += Math.sqrt(weights[index * BLOCK_PLACES + place]);
    for (let index = 0; index < count; index++) {
        const weight = weights[index * BLOCK_PLACES + place];
        if (weight === 0) continue;
        present |= 1 << ids[index];
        target[start + ids[index]] += amount * (hasSplat ? Math.sqrt(weight) / total : weight);
    }
    return present;
}
