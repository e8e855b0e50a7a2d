// Reads a `MarkRule` at a place.
import { ease, saturate } from "../generation/arithmetic.js";
import type { GroundChange } from "../groundChange.js";
import { FAR, measureField, type MarkFields } from "../soil/markField.js";
import { PlaceBlock } from "../soil/placeBlock.js";
import type { MarkRule } from "./markRule.js";
import type { Band } from "./placement.js";

/** The axes of the fields that are cut for a rule. The first covers what the rule avoids. */
export const PLANT_AXIS = { obstacles: 0, road: 1, water: 2, area: 3 } as const;
/** No feature is seen from farther than this many metres. */
export const MAX_REACH = 2000;

/** Metres from a feature beyond which a band cannot tell distances apart. */
export function reachOfBand({ range, blend }: Band): number {
    return Math.min(Math.max(0, ...range.filter(Number.isFinite).map(Math.abs)) + blend + 1, MAX_REACH);
}

/** Metres beyond a change's boxes within which it can alter what a rule keeps. */
export function reachOfChange({ isOfMarks }: GroundChange, rule: MarkRule | undefined): number {
    if (!isOfMarks || !rule) return 0;
    const { road, water, clearance = 0 } = rule;
    return Math.max(clearance, road ? reachOfBand(road) : 0, water ? reachOfBand(water) : 0);
}

export class MarkShares {
    private readonly _block = new PlaceBlock();
    private readonly _value = new Float64Array(1);
    private readonly _values = new Float64Array(4);

    /** `texel` is the spacing of the places that will be read, if they are to be interpolated. Borders are no sharper than that. */
    public constructor(
        private readonly _rule: MarkRule,
        private readonly _marks: MarkFields | undefined,
        private readonly _texel = 0,
    ) {}

    /** The share of plants that the rule keeps at a place. */
    public at(x: number, z: number): number {
        const { area, road, water } = this._rule;
        if (!this._marks && area === undefined && !road && !water) return 1;
        const values = this._values.fill(FAR);
        this._block.moveTo(x, z, 0);
        for (const field of this._marks?.fields ?? []) {
            if (measureField(this._marks!.numbers, field, this._block, this._value)) values[field.axis!] = this._value[0];
        }
        let share = saturate(0.5 + values[PLANT_AXIS.obstacles]);
        if (area !== undefined) share *= ease(0.5 - values[PLANT_AXIS.area]);
        if (road) share *= this._shareIn(road, values[PLANT_AXIS.road]);
        if (water) share *= this._shareIn(water, values[PLANT_AXIS.water]);
        return share;
    }

    private _shareIn({ range: [from, to], blend }: Band, distance: number): number {
        const beyond = Math.max(from - distance, distance - to);
        const fade = Math.max(blend, this._texel);
        if (fade === 0) return Number(beyond <= 0);
        const strength = Math.min((to - from + blend) / fade, 1);
        return strength * ease(0.5 - (beyond - blend / 2) / fade);
    }
}
