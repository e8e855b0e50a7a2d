// What roads and sites share: their banks, their soil, and the measures in their warnings.
import { lengthOf } from "../../../core/generation/arithmetic.js";
import type { BedStyle } from "../../../core/heightfield/layers/heightLayer.js";
import type { Lattice } from "../../../core/heightfield/lattice.js";
import { checkNumber } from "../../../core/settings.js";
import { indexOfSoil } from "../../../core/soil/rules.js";
import type { FeatureFrame } from "../model/featureKind.js";
import type { BankOptions } from "../model/featureOptions.js";

export const BANK_OPTIONS = ["cutGrade", "fillGrade", "reach"];

/** A cut or a bank of more world metres than this gets a warning. */
export const DEEP_EARTHWORK = 10;

/** Unless the options say less, banks may reach this many world metres, and this many times as far as on level ground. */
const LEAST_REACH = 16;
const SPARE_REACH = 4;

/** In the terrain's space. */
export interface Banks extends Required<BankOptions> {
    /** The world metres for each of the terrain's own when the options were read. Warnings give lengths in the world's. */
    readonly levelScale: number;
    readonly heightScale: number;
}

export function readBanks({ cutGrade = 1, fillGrade = 0.67, reach = 150 }: BankOptions, frame: FeatureFrame): Banks {
    checkNumber("cutGrade", cutGrade, 0.05, 20);
    checkNumber("fillGrade", fillGrade, 0.05, 20);
    checkNumber("reach", reach, 1, 500);
    const { levelScale, heightScale } = frame;
    return {
        cutGrade: toLocalGrade(cutGrade, frame),
        fillGrade: toLocalGrade(fillGrade, frame),
        reach: reach / levelScale,
        levelScale,
        heightScale,
    };
}

export function describeBanks({ cutGrade, fillGrade, reach }: Banks, frame: FeatureFrame): Required<BankOptions> {
    return {
        cutGrade: toWorldGrade(cutGrade, frame),
        fillGrade: toWorldGrade(fillGrade, frame),
        reach: reach * frame.levelScale,
    };
}

/** For data from a save. */
export function areValidBanks({ cutGrade, fillGrade, reach, levelScale, heightScale }: Banks): boolean {
    return [cutGrade, fillGrade, reach, levelScale, heightScale].every(isPositive) && reach * levelScale < 501;
}

export function isPositive(value: unknown): boolean {
    return typeof value === "number" && value > 0 && value < Infinity;
}

export function toLocalGrade(grade: number, { levelScale, heightScale }: FeatureFrame): number {
    return grade * (levelScale / heightScale);
}

export function toWorldGrade(grade: number, { levelScale, heightScale }: Pick<Banks, "levelScale" | "heightScale">): number {
    return grade / (levelScale / heightScale);
}

/** Left out, the soil is the first of `usual` that the terrain has. */
export function readSoil(soil: unknown, usual: readonly string[], frame: FeatureFrame, user: string): string | null {
    if (soil === undefined) return usual.find((name) => frame.soilNames.includes(name)) ?? null;
    if (soil !== null) indexOfSoil(soil, frame.soilNames, user);
    return soil as string | null;
}

export function diagonalOf({ cellX, cellZ }: Lattice): number {
    return lengthOf(cellX, cellZ);
}

export function styleOf(banks: Banks, lattice: Lattice, yields: BedStyle["yields"]): BedStyle {
    const margin = diagonalOf(lattice);
    // A crease that is sharper than a cell would show as a row of teeth.
    const rounding = Math.max(margin, 1.5 / banks.levelScale);
    return { cut: banks.cutGrade, fill: banks.fillGrade, margin, rounding, isKept: true, yields };
}

/**
 * How far banks must reach to land at their own grades, with room to spare for ground that falls away or rises with them.
 * `cut` and `fill` are the depths at the bed's edge. A short reach makes a feature cheap to move.
 */
export function reachFor(banks: Banks, lattice: Lattice, cut: number, fill: number): number {
    const onLevelGround = Math.max(cut / banks.cutGrade, fill / banks.fillGrade, 0);
    return Math.min(LEAST_REACH / banks.levelScale + 3 * diagonalOf(lattice) + SPARE_REACH * onLevelGround, banks.reach);
}

/** A length for a message, such as "2.5 m". */
export function inMetres(length: number): string {
    return `${length < 100 ? Number(length.toPrecision(2)) : Math.round(length)} m`;
}

/** A level or a depth of water for a message, such as "13.3 m". Under a metre it has one more digit. */
export function inTenths(length: number): string {
    return `${length.toFixed(length < 1 ? 2 : 1)} m`;
}
