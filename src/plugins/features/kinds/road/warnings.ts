import type { Lattice } from "../../../../core/heightfield/lattice.js";
import { DEEP_EARTHWORK, inMetres } from "../banks.js";
import type { RoadSpec } from "./road.js";

/** Collects a road's faults, and words the worst of each kind. */
export class RoadWarnings {
    private readonly _worst = new Map<Fault, { at: number; amount: number }>();

    public constructor(
        private readonly _spec: RoadSpec,
        private readonly _knots: readonly number[],
        private readonly _distances: Float64Array,
    ) {}

    /** Notes a fault at the station `at`. `amount` is a height in the terrain's space. A small one is ignored. */
    public note(fault: Fault, at: number, amount: number): void {
        const metres = amount * this._spec.heightScale;
        if (metres > (this._worst.get(fault)?.amount ?? FAULTS[fault].tolerated)) this._worst.set(fault, { at, amount: metres });
    }

    public list(lattice: Lattice, hasGround: boolean): string[] {
        const { width, levelScale } = this._spec;
        const warnings = [...this._worst].map(([fault, { at, amount }]) =>
            FAULTS[fault].words(this._where(at), inMetres(amount)),
        );
        const cell = Math.max(lattice.cellX, lattice.cellZ);
        if (width < 3 * cell * (1 - 1e-3))
            warnings.push(
                `The road is narrower than three of the ground's cells of ${inMetres(cell * levelScale)}, so much more ground is levelled than it covers. Widen it, or give the source a smaller cellSize.`,
            );
        if (!hasGround) warnings.push("The road lies wholly off the ground, so it changes nothing.");
        return warnings;
    }

    private _where(at: number): string {
        const offsets = this._knots.map((knot) => Math.abs(this._distances[knot] - this._distances[at]));
        const nearest = offsets.indexOf(offsets.reduce((least, offset) => Math.min(least, offset)));
        return `${Math.round(this._distances[at] * this._spec.levelScale)} m from its start, near points[${nearest}]`;
    }
}

type Fault = keyof typeof FAULTS;

/** The world metres of each fault that are tolerated, and its message. */
const FAULTS = {
    cut: {
        tolerated: DEEP_EARTHWORK,
        words: (where: string, depth: string): string =>
            `The road cuts ${depth} deep, ${where}. Add bends there, or raise maxGrade.`,
    },
    fill: {
        tolerated: DEEP_EARTHWORK,
        words: (where: string, height: string): string =>
            `The road stands on a bank ${height} high, ${where}. Add bends or a bridge there, or raise maxGrade.`,
    },
    steep: {
        tolerated: 0.02,
        words: (where: string): string =>
            `The road is steeper than maxGrade ${where}, to meet another road or a site. Make it longer there, or raise maxGrade.`,
    },
    bend: {
        tolerated: 0.02,
        words: (where: string): string =>
            `The road's edge is steeper than maxGrade ${where}, since the heights that it must meet leave no room to ease the grade. Make it longer there.`,
    },
    overlap: {
        tolerated: 0.02,
        words: (where: string, step: string): string =>
            `The road overlaps itself at different heights ${where}, and has a step of ${step}. Move its legs apart, leave out a y, or add a bridge.`,
    },
    clash: {
        tolerated: 0,
        words: (where: string): string =>
            `The road overlaps an earlier road or site at a different height ${where}, and has a step. Move it away, leave out a y, or add a bridge.`,
    },
    pin: {
        tolerated: 0.02,
        words: (where: string, offset: string): string =>
            `The road misses a point's y by ${offset}, ${where}, since it joins an earlier road or site there.`,
    },
    clearance: {
        tolerated: 0.05,
        words: (where: string, lack: string): string =>
            `The road's bridge lacks ${lack} of its clearance, ${where}. Raise the heights that it must meet.`,
    },
    hanging: {
        tolerated: 0.3,
        words: (where: string, height: string): string =>
            `The road's bridge ends ${height} above the ground, ${where}. Make it longer, or raise maxGrade.`,
    },
    buried: {
        tolerated: 1,
        words: (where: string, depth: string): string =>
            `The road's bridge lies ${depth} under the ground, ${where}. Raise its ends, or shorten it.`,
    },
};
