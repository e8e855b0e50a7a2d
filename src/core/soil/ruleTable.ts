// The lookup table over slope and height of Pintér's "Large-Scale Terrain Rendering for Outdoor Games" (GPU Pro 2). A cell holds
// the rules that can show there, not their result, so borders keep their exact place however coarse the table is.
import type { PlainRule } from "./rules.js";

const SLOPE_BINS = 30;
const HEIGHT_BINS = 64;
/**
 * A height limit beyond this many metres, such as `Number.MAX_VALUE`, counts as no limit. It would make the bins far too wide.
 */
const HIGHEST_LIMIT = 1e7;
const SLOPE = 0;
const HEIGHT = 1;

export class RuleTable {
    /** Each cell is filled when it is first read, since a page uses few of them. */
    private readonly _cells = new Array<number[] | undefined>(SLOPE_BINS * HEIGHT_BINS).fill(undefined);
    private readonly _lowest: number;
    private readonly _binsPerMetre: number;

    public constructor(private readonly _rules: readonly PlainRule[]) {
        const limits = _rules
            .flatMap(({ tests }) => tests.filter(({ axis }) => axis === HEIGHT).flatMap(({ from, to }) => [from, to]))
            .filter((limit) => Math.abs(limit) <= HIGHEST_LIMIT);
        const [low, high] = limits.length > 0 ? [Math.min(...limits), Math.max(...limits)] : [0, 0];
        const margin = (high - low) / 4 + 2;
        this._lowest = low - margin;
        this._binsPerMetre = HEIGHT_BINS / (high - low + 2 * margin);
    }

    /** The indices of the rules that can show at this slope and height, topmost first. */
    public rulesAt(slope: number, height: number): readonly number[] {
        const column = Math.min(slope * (SLOPE_BINS / 90), SLOPE_BINS - 1) | 0;
        const row = Math.min(Math.max((height - this._lowest) * this._binsPerMetre, 0), HEIGHT_BINS - 1) | 0;
        return this._cells[row * SLOPE_BINS + column] ?? this._fill(column, row);
    }

    private _fill(column: number, row: number): number[] {
        const edge = (bin: number): number =>
            bin === 0 ? -Infinity : bin === HEIGHT_BINS ? Infinity : this._lowest + bin / this._binsPerMetre;
        const showing = rulesShowingIn(this._rules, [
            [(column * 90) / SLOPE_BINS, ((column + 1) * 90) / SLOPE_BINS],
            [edge(row), edge(row + 1)],
        ]);
        this._cells[row * SLOPE_BINS + column] = showing;
        return showing;
    }
}

function rulesShowingIn(rules: readonly PlainRule[], cell: number[][]): number[] {
    const showing: number[] = [];
    for (let index = rules.length - 1; index >= 0; index--) {
        const rule = rules[index];
        let touches = true;
        let covers = rule.strength === 1;
        for (const { axis, from, to, blend } of rule.tests) {
            const [low, high] = axis === SLOPE || axis === HEIGHT ? cell[axis] : [-Infinity, Infinity];
            const wander = blend * rule.ragged;
            touches &&= high >= from - blend - wander && low <= to + blend + wander;
            covers &&= low >= from + wander && high <= to - wander;
        }
        if (touches) showing.push(index);
        if (covers) break;
    }
    return showing;
}
