// The lookup table over slope and height of Pintér's "Large-Scale Terrain Rendering for Outdoor Games" (GPU Pro 2). A cell holds
// the rules that can show there, not their result, so borders keep their exact place however coarse the table is.
import type { PlainRule } from "./rules.js";

const SLOPE_BINS = 30;
const HEIGHT_BINS = 64;
const [SLOPE, HEIGHT] = [0, 1];

export class RuleTable {
    private readonly _cells: PlainRule[][];
    private readonly _lowest: number;
    private readonly _binsPerMetre: number;

    public constructor(rules: readonly PlainRule[]) {
        const limits = rules
            .flatMap(({ tests }) => tests.filter(({ axis }) => axis === HEIGHT).flatMap(({ from, to }) => [from, to]))
            .filter(Number.isFinite);
        const [low, high] = limits.length > 0 ? [Math.min(...limits), Math.max(...limits)] : [0, 0];
        const margin = (high - low) / 4 + 2;
        this._lowest = low - margin;
        this._binsPerMetre = HEIGHT_BINS / (high - low + 2 * margin);
        const edge = (bin: number): number =>
            bin === 0 ? -Infinity : bin === HEIGHT_BINS ? Infinity : this._lowest + bin / this._binsPerMetre;
        this._cells = Array.from({ length: SLOPE_BINS * HEIGHT_BINS }, (_, cell) => {
            const [slope, height] = [cell % SLOPE_BINS, Math.floor(cell / SLOPE_BINS)];
            return rulesShowingIn(rules, [
                [(slope * 90) / SLOPE_BINS, ((slope + 1) * 90) / SLOPE_BINS],
                [edge(height), edge(height + 1)],
            ]);
        });
    }

    /** The rules that can show at this slope and height, topmost first. */
    public rulesAt(slope: number, height: number): readonly PlainRule[] {
        const column = Math.min(Math.floor((slope * SLOPE_BINS) / 90), SLOPE_BINS - 1);
        const row = Math.min(Math.max(Math.floor((height - this._lowest) * this._binsPerMetre), 0), HEIGHT_BINS - 1);
        return this._cells[row * SLOPE_BINS + column];
    }
}

function rulesShowingIn(rules: readonly PlainRule[], cell: number[][]): PlainRule[] {
    const showing: PlainRule[] = [];
    for (const rule of rules.toReversed()) {
        let [touches, covers] = [true, rule.strength === 1];
        for (const { axis, from, to, blend } of rule.tests) {
            const [low, high] = axis === SLOPE || axis === HEIGHT ? cell[axis] : [-Infinity, Infinity];
            const wander = blend * rule.ragged;
            touches &&= high >= from - blend - wander && low <= to + blend + wander;
            covers &&= low >= from + wander && high <= to - wander;
        }
        if (touches) showing.push(rule);
        if (covers) break;
    }
    return showing;
}
