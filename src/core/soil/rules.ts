import { checkOptionNames } from "../optionNames.js";
import { describe } from "../settings.js";
import { TerrainError } from "../terrainError.js";

/** From and to, both included. Either may be infinite. */
export type Range = readonly [number, number];

/** What a rule can ask about a place. */
export interface Conditions<Value> {
    /** Degrees from level. */
    slope?: Value;
    /** Metres, in the terrain's own space. */
    height?: Value;
    /** Per metre: positive on ridges, negative in gullies. A crest with a radius of 20 m has 0.05. */
    curvature?: Value;
    /** From erosion, 0 to 1: how much water passes. */
    flow?: Value;
    /** From erosion, 0 to 1: how deep the deposits are. */
    sediment?: Value;
    /** A smooth pattern from 0 to 1, about half of it above 0.5, for patches. */
    noise?: Value;
}

/** Lays a soil where all the given conditions hold. Later rules lie over earlier ones. */
export interface SoilRule extends Conditions<Range> {
    soil: string;
    /** How far beyond each range the soil fades out. Defaults: 1°, 0.5 m, 0.005 for curvature, and 0.02 for the rest. */
    blend?: Conditions<number>;
    /** Moves the borders to and fro by noise, by about this many times their blend. Default 0. */
    ragged?: number;
    /** Metres across a patch of `noise`. Default 50. */
    noiseSize?: number;
    /** From 0 to 1: how fully the soil covers what is under it. Default 1. */
    strength?: number;
}

export const AXES = ["slope", "height", "curvature", "flow", "sediment", "noise"] as const;
const DEFAULT_BLEND = { slope: 1, height: 0.5, curvature: 0.005, flow: 0.02, sediment: 0.02, noise: 0.02 };
/** The full range of each bounded condition. A rule's range that reaches an end has no border there for `ragged` to move. */
const SCALES: Conditions<Range> = { slope: [0, 90], flow: [0, 1], sediment: [0, 1], noise: [0, 1] };
const OTHER_KEYS = ["soil", "blend", "ragged", "noiseSize", "strength"];
const MAX_RULES = 255;

/** A checked rule, as plain numbers. */
export interface PlainRule {
    soil: number;
    strength: number;
    ragged: number;
    noiseSize: number;
    /** In the order of `AXES`, so that noise, the costliest, comes last. */
    tests: { axis: number; from: number; to: number; blend: number }[];
}

export function indexOfSoil(name: unknown, soilNames: readonly string[], user: string): number {
    const index = soilNames.indexOf(name as string);
    if (index < 0)
        throw new TerrainError(
            `${user} names the unknown soil ${describe(name)}. The soils are ${soilNames.map(describe).join(", ")}.`,
        );
    return index;
}

export function checkRules(rules: readonly SoilRule[], soilNames: readonly string[]): PlainRule[] {
    if (!Array.isArray(rules) || rules.length > MAX_RULES)
        throw new TerrainError(`rules must be an array of at most ${MAX_RULES} rules.`);
    return rules.map((rule: SoilRule, index) => {
        const title = `Rule ${index}`;
        checkOptionNames(title, rule, [...AXES, ...OTHER_KEYS]);
        const soil = indexOfSoil(rule.soil, soilNames, title);
        const widths = rule.blend ?? {};
        if (typeof widths !== "object")
            throw new TerrainError(`${title}: blend must give a width for any of ${AXES.join(", ")}, such as { height: 5 }.`);
        checkOptionNames(`${title}: blend`, widths, AXES);
        const number = (name: string, value: unknown, least: number, most: number): number => {
            if (typeof value === "number" && value >= least && value <= most) return value;
            throw new TerrainError(`${title}: ${name} must be a number from ${least} to ${most}; got ${describe(value)}.`);
        };
        const tests = AXES.flatMap((name, axis) => {
            const range = rule[name];
            if (range === undefined) return [];
            const [from, to] = Array.isArray(range) && range.length === 2 ? range : [];
            if (typeof from !== "number" || typeof to !== "number" || !(from <= to)) {
                throw new TerrainError(
                    `${title}: ${name} must be [from, to], with from no greater than to; got ${describe(range)}.`,
                );
            }
            const [least, most] = SCALES[name] ?? [-Infinity, Infinity];
            return {
                axis,
                from: from <= least ? -Infinity : from,
                to: to >= most ? Infinity : to,
                blend: Math.max(number(`blend.${name}`, rule.blend?.[name] ?? DEFAULT_BLEND[name], 0, 1e6), 1e-6),
            };
        });
        return {
            soil,
            tests,
            strength: number("strength", rule.strength ?? 1, 0, 1),
            ragged: number("ragged", rule.ragged ?? 0, 0, 100),
            noiseSize: number("noiseSize", rule.noiseSize ?? 50, 0.01, 1e6),
        };
    });
}
