import type { Color3 } from "@babylonjs/core/Maths/math.color.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { copyData } from "../../core/copyData.js";
import { createRandom } from "../../core/generation/arithmetic.js";
import { checkOptionNames } from "../../core/optionNames.js";
import { checkMarkOptions, type MarkOptions } from "../../core/scatter/markRule.js";
import type { Band, PlacementRule } from "../../core/scatter/placement.js";
import type { Appearance } from "./streaming/runs.js";
import { describe } from "../../core/settings.js";
import { checkRange, indexOfSoil, type Range } from "../../core/soil/rules.js";
import type { Area } from "../../core/soil/soilPlan.js";
import { TerrainError } from "../../core/terrainError.js";

/** The nodes of one object, with their descendants, as they stand in the world. The world's origin is put on the ground. */
export type ScatterMesh = TransformNode | readonly TransformNode[];

/** Lengths are metres in the terrain's own space, so objects scale with the terrain as its children would. */
export interface ScatterOptions extends MarkOptions {
    /** Its geometry is copied and its materials are shared. It is disabled until the layer is disposed. */
    mesh: ScatterMesh;
    /** Objects per square metre, where every condition holds. */
    density: number;
    /** The soils to stand on, or the fraction of the density, from 0 to 1, on each. Default: all. */
    soils?: readonly string[] | Readonly<Record<string, number>>;
    /** Degrees from level. */
    slope?: Range;
    height?: Range;
    /** How far beyond each range objects thin out to none. Default 0. */
    blend?: { slope?: number; height?: number; roadDistance?: number; waterDistance?: number };
    /** Keeps objects to patches. Layers with the same `size` and `seed` share one pattern. */
    clumps?: {
        /** Metres across a patch. */
        size: number;
        /**
         * Objects stand where a smooth noise is within this range. It runs from 0 to 1, with half above 0.5. Default [0.5, 1].
         */
        noise?: Range;
        /** How far beyond `noise` objects thin out to none. Default 0.05. */
        blend?: number;
        /** Default 0. */
        seed?: number;
    };
    /** Default: the smallest whole number that no other layer of the terrain has. */
    seed?: number;
    /** A scale factor, or the range from which each object's is drawn. Default 1. */
    scale?: number | Range;
    /** Degrees about the object's up axis, or the range from which they are drawn. Default [0, 360]. */
    yaw?: number | Range;
    /** From 0, upright, to 1, along the ground's normal. Default 0. */
    tilt?: number;
    /** Each object's colour is multiplied by one between these. */
    tint?: readonly [Color3, Color3];
    /** Distance from the nearest camera at which the last objects have shrunk away. Default 500. */
    range?: number;
    /** The distance beyond which objects thin out. Each doubling of it leaves a quarter of them. Default: a third of `range`. */
    thinFrom?: number;
    /** Simpler meshes, each for the objects beyond a distance, nearest first. */
    lods?: readonly { distance: number; mesh: ScatterMesh }[];
    /**
     * The distance beyond which each object is drawn as an impostor: a card that shows a baked view of the model, and is lit as
     * the model is. About ten times the model's height suits 1080p. It needs Standard or PBR materials. Default: none.
     */
    impostor?: number;
    /** How much the objects bend in `terrain.weather.wind`, from 0 to 10. A tree takes about 1, and reeds 4. Default 0. */
    sway?: number;
    /** Both need the terrain's `sun`. Default true. */
    castShadows?: boolean;
    receiveShadows?: boolean;
}

/** Checked options. */
export interface LayerPlan {
    /** A copy of the options as they were given. */
    options: ScatterOptions;
    seed: number;
    rule: PlacementRule;
    appearance: Omit<Appearance, "radius">;
    /** Nearest first. */
    meshes: ScatterMesh[];
    castShadows: boolean;
    receiveShadows: boolean;
}

/** The most objects that a layer may have in range of one camera, counted before soil, slope, height and clumps reject any. */
export const MAX_IN_RANGE = 500_000;
const MAX_LODS = 7;
const MAX_RANGE = 100_000;
export const SCATTER_OPTIONS =
    "mesh density soils slope height area roadDistance waterDistance avoid blend clumps seed scale yaw tilt tint range thinFrom lods impostor sway castShadows receiveShadows";
const ANY: Range = [-Infinity, Infinity];

export function planLayer(
    options: ScatterOptions,
    soilNames: readonly string[],
    area: Area | undefined,
    freeSeed: number,
): LayerPlan {
    checkOptionNames("addScatter", options, SCATTER_OPTIONS.split(" "));
    const { seed = freeSeed, blend = {}, clumps, lods = [], tint, castShadows = true, receiveShadows = true } = options;
    checkOptionNames("Scatter: blend", blend, ["slope", "height", "roadDistance", "waterDistance"]);
    const density = number("density", options.density, 1e-9, 1e4);
    const range = number("range", options.range ?? 500, 1, MAX_RANGE);
    const thinFrom = Math.min(number("thinFrom", options.thinFrom ?? range / 3, 0.1, Infinity), range);
    const count = Math.min(countInRange(density, thinFrom, range), area ? density * area.width * area.depth : Infinity);
    const { impostor, sway = 0 } = options;
    if (impostor !== undefined) number("impostor", impostor, 1, MAX_RANGE);
    number("sway", sway, 0, 10);
    // Impostors are much lighter than meshes, so a layer can have four times as many.
    const meshCount = Math.min(count, density * Math.PI * (impostor ?? Infinity) ** 2);
    const most = meshCount > MAX_IN_RANGE ? MAX_IN_RANGE : 4 * MAX_IN_RANGE;
    if (count > most) {
        throw new TerrainError(
            `Scatter: about ${Math.round(count)} objects would be in range of a camera, and a layer can have ${most}: lower density, thinFrom or range.`,
        );
    }
    if (!Array.isArray(lods) || lods.length > MAX_LODS) refuse("lods", `an array of at most ${MAX_LODS} entries`, lods);
    lods.forEach((lod, index) => checkOptionNames(`Scatter: lods[${index}]`, lod, ["distance", "mesh"]));
    const swaps = lods.map((lod, index) =>
        number(`lods[${index}].distance`, lod.distance, lods[index - 1]?.distance ?? 0, MAX_RANGE),
    );
    const channels = Array.isArray(tint) ? tint.flatMap((color) => [color?.r, color?.g, color?.b]) : undefined;
    if (tint !== undefined && !(channels?.length === 6 && channels.every(Number.isFinite))) refuse("tint", "two Color3s", tint);
    for (const [name, value] of Object.entries({ castShadows, receiveShadows })) {
        if (typeof value !== "boolean") refuse(name, "true or false", value);
    }
    const [minYaw, maxYaw] = spread("yaw", options.yaw ?? [0, 360], -1e4, 1e4);
    const rule: PlacementRule = {
        key: keyOf("seed", seed),
        density,
        soilShares: options.soils === undefined ? undefined : sharesOf(options.soils, soilNames),
        slope: band("slope", options.slope ?? ANY, "blend.slope", blend.slope ?? 0),
        height: band("height", options.height ?? ANY, "blend.height", blend.height ?? 0),
        clumps: clumps === undefined ? undefined : clumpsOf(clumps),
        marks: checkMarkOptions("Scatter", options),
        scale: spread("scale", options.scale ?? 1, 1e-6, 1e6),
        yaw: [(minYaw * Math.PI) / 180, (maxYaw * Math.PI) / 180],
        tilt: number("tilt", options.tilt ?? 0, 0, 1),
    };
    return {
        options: copyOf(options),
        seed,
        rule,
        appearance: { range, thinFrom, swaps, tint: channels },
        meshes: [options.mesh, ...lods.map((lod) => lod.mesh)],
        castShadows,
        receiveShadows,
    };
}

/** How many candidate objects are in range of one camera, on endless flat ground. */
export function countInRange(density: number, thinFrom: number, range: number): number {
    return density * Math.PI * thinFrom ** 2 * (1 + 2 * Math.log(range / thinFrom));
}

function copyOf({ mesh, lods, tint, ...plain }: ScatterOptions): ScatterOptions {
    return {
        ...copyData(plain),
        mesh: [mesh].flat(),
        lods: lods?.map(({ distance, mesh }) => ({ distance, mesh: [mesh].flat() })),
        tint: tint?.map(({ r, g, b }) => ({ r, g, b })) as ScatterOptions["tint"],
    };
}

export function refuse(name: string, expected: string, value: unknown): never {
    throw new TerrainError(`Scatter: ${name} must be ${expected}; got ${describe(value)}.`);
}

function number(name: string, value: unknown, min: number, max: number): number {
    if (typeof value === "number" && value >= min && value <= max) return value;
    return refuse(name, `a number from ${min} to ${max}`, value);
}

function spread(name: string, value: number | Range, min: number, max: number): Range {
    const [from, to] = typeof value === "number" ? [value, value] : checkRange("Scatter", name, value);
    return [number(name, from, min, max), number(name, to, min, max)];
}

function band(name: string, range: Range, blendName: string, blend: number): Band {
    return { range: checkRange("Scatter", name, range), blend: number(blendName, blend, 0, 1e6) };
}

function keyOf(name: string, seed: number): number {
    if (!Number.isFinite(seed)) refuse(name, "a number", seed);
    return (createRandom(seed)() * 2 ** 32) | 0;
}

function clumpsOf(clumps: NonNullable<ScatterOptions["clumps"]>): PlacementRule["clumps"] {
    checkOptionNames("Scatter: clumps", clumps, ["size", "noise", "blend", "seed"]);
    return {
        ...band("clumps.noise", clumps.noise ?? [0.5, 1], "clumps.blend", clumps.blend ?? 0.05),
        size: number("clumps.size", clumps.size, 0.01, 1e6),
        key: keyOf("clumps.seed", clumps.seed ?? 0),
    };
}

function sharesOf(soils: NonNullable<ScatterOptions["soils"]>, soilNames: readonly string[]): number[] {
    if (typeof soils !== "object" || soils === null) refuse("soils", "an array of names, or a share for each name", soils);
    const shares = soilNames.map(() => 0);
    for (const [name, share] of Array.isArray(soils) ? soils.map((name) => [name, 1]) : Object.entries(soils)) {
        shares[indexOfSoil(name, soilNames, "Scatter")] = number(`soils[${describe(name)}]`, share, 0, 1);
    }
    return shares;
}
