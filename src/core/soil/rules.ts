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
    /** Metres from the edge of the nearest road, negative on it. A range from 0 takes in the road itself. */
    roadDistance?: Value;
    /** Likewise from the nearest lake or river. The sea does not count. */
    waterDistance?: Value;
}

/** What rules, scatter and grass can all ask about features. */
export interface MarkConditions extends Pick<Conditions<Range>, "roadDistance" | "waterDistance"> {
    /** Keeps to the area features of this name. While there is none, the condition holds nowhere. */
    area?: string;
}

/** Lays a soil where all the given conditions hold. Later rules lie over earlier ones. */
export interface SoilRule extends Conditions<Range>, MarkConditions {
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

export const AXES = ["slope", "height", "curvature", "flow", "sediment", "noise", "roadDistance", "waterDistance"] as const;
/** For each of `AXES`. */
const DEFAULT_BLENDS = [1, 0.5, 0.005, 0.02, 0.02, 0.02, 0.5, 0.5];
/** The full range of each bounded condition. A rule's range that reaches an end has no border there for `ragged` to move. */
const SCALES: Conditions<Range> = { slope: [0, 90], flow: [0, 1], sediment: [0, 1], noise: [0, 1] };
const OTHER_KEYS = ["soil", "area", "blend", "ragged", "noiseSize", "strength"];
const MAX_RULES = 255;
/** The greatest finite end of a range of distances, in metres. */
const MAX_DISTANCE = 1000;

/** A checked rule, as plain numbers. */
export interface PlainRule {
    soil: number;
    strength: number;
    ragged: number;
    noiseSize: number;
    area?: string;
    /**
     * In the order of `AXES`, so that the cheap ones come before noise. A test of the area comes last, on an axis beyond those.
     * A test's own `ragged` replaces the rule's.
     */
    tests: { axis: number; from: number; to: number; blend: number; ragged?: number }[];
}

export function indexOfSoil(name: unknown, soilNames: readonly string[], user: string): number {
    const index = soilNames.indexOf(name as string);
    if (index < 0)
        throw new TerrainError(
            `${user} names the unknown soil ${describe(name)}. The soils are ${soilNames.map(describe).join(", ")}.`,
        );
    return index;
}

export function checkRange(title: string, name: string, range: unknown): Range {
    const [from, to] = Array.isArray(range) && range.length === 2 ? range : [];
    const refuse = (expected: string): never => {
        throw new TerrainError(`${title}: ${name} must ${expected}; got ${describe(range)}.`);
    };
    if (typeof from !== "number" || typeof to !== "number" || !(from <= to))
        refuse("be [from, to], with from no greater than to");
    if (!name.endsWith("Distance")) return [from, to];
    if ([from, to].some((end) => Number.isFinite(end) && Math.abs(end) > MAX_DISTANCE))
        refuse(`have ends that are within ${MAX_DISTANCE} m or infinite`);
    return [from || -Infinity, to];
}

export function checkAreaName(title: string, area: unknown): string | undefined {
    if (area === undefined || typeof area === "string") return area;
    throw new TerrainError(`${title}: area must be a name; got ${describe(area)}.`);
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
            const [from, to] = checkRange(title, name, range);
            const [least, most] = SCALES[name] ?? [-Infinity, Infinity];
            return {
                axis,
                from: from <= least ? -Infinity : from,
                to: to >= most ? Infinity : to,
                blend: Math.max(number(`blend.${name}`, rule.blend?.[name] ?? DEFAULT_BLENDS[axis], 0, 1e6), 1e-6),
            };
        });
        const area = checkAreaName(title, rule.area);
        // An area fades out as its field goes from -0.5 to 0.5.
        if (area !== undefined) tests.push({ axis: AXES.length + index, from: -Infinity, to: -0.5, blend: 1 });
        return {
            soil,
            area,
            tests,
            strength: number("strength", rule.strength ?? 1, 0, 1),
            ragged: number("ragged", rule.ragged ?? 0, 0, 100),
            noiseSize: number("noiseSize", rule.noiseSize ?? 50, 0.01, 1e6),
        };
    });
}
