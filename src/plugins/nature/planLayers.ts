// Fits the stands to one terrain and to the user's options, and gives the options of their scatter layers.
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import type { Range } from "../../core/soil/rules.js";
import type { TerrainContext } from "../../terrain/plugin.js";
import type { TerrainPreset } from "../../terrain/terrainPresets.js";
import type { Recipe } from "../models/recipe.js";
import { countInRange, type ScatterOptions } from "../scatter/scatterOptions.js";
import type { NatureTreeOptions, ScatteredPart } from "./natureOptions.js";
import { sharesFor, type SoilKind } from "./soilKinds.js";
import { MIXED_WOODS, OWN_WOODS, ROCKS, SIMPLE_ROCKS, SIMPLE_WOODS, woodsOf, type Stand } from "./stands.js";
import type { Survey } from "./survey.js";

/** What the stands are fitted to. */
export interface Site {
    survey: Survey;
    /** In the terrain's space. Undefined where there is no water. */
    seaLevel: number | undefined;
    preset: TerrainPreset;
    /** By the soil's name. Saves keep them, since the colour of a soil's image is known only where it is drawn. */
    soilKinds: [string, SoilKind][];
}

export interface PlannedLayer {
    name: string;
    /** Undefined where the model is the user's. */
    recipe: Recipe | undefined;
    preset: TerrainPreset;
    hasSmallViews: boolean;
    options: Omit<ScatterOptions, "mesh">;
}

const PRESETS = {
    // `candidates` is the most that one layer has in range of a camera, before the ground rules any out.
    default: { density: 1, reach: 1, impostor: 140, candidates: 220_000 },
    low: { density: 0.6, reach: 0.5, impostor: 60, candidates: 30_000 },
};
/** The tree line lies at this share of the relief, under the default snow. Land lower than `LEAST_RELIEF` has trees to its top. */
const TREE_LINE = 0.56;
const LEAST_RELIEF = 350;
/** Metres above the sea at which the first plants, and the first rocks, stand. */
const SHORE = { trees: 2.5, rocks: 0.2 };
const SLOPE_BLEND = 8;
/** The size of a wood, as a share of the terrain's width, and its bounds in metres. */
const WOOD_SHARE = 0.085;
const WOOD_SIZES = [20, 520];
const ENDLESS_WOOD_SIZE = 340;
/** A layer's range, as a multiple of the distance at which it starts to thin out. */
const RANGE_RATIO = 3;
/** Metres at which trees start to thin out: at most, and where the ground under each has to be downloaded. */
const FARTHEST_THINNING = 3500;
const STREAMED_THINNING = 300;
/** Far from those that `addScatter` gives out, so that the user's layers keep their places. */
const FIRST_SEEDS = { trees: 7000, rocks: 7016 };
const SEEDS_PER_SEED = 32;

export function planLayers(context: TerrainContext, site: Site, part: ScatteredPart, given: NatureTreeOptions): PlannedLayer[] {
    const { species, mesh, seed = 0, density, height, blend, ...overrides } = given;
    const stands = chooseStands(part, site.preset, species, mesh !== undefined);
    const thickest = Math.max(...stands.map((stand) => stand.density));
    const factor = density === undefined ? PRESETS[site.preset].density : density / thickest;
    const kinds = new Map(site.soilKinds);
    const { area } = context.ground;
    const woodSize = area ? clamp(WOOD_SHARE * Math.sqrt(area.width * area.depth), WOOD_SIZES) : ENDLESS_WOOD_SIZE;
    const distances = distancesFor(context, site.preset, factor * thickest, given);

    return stands.flatMap((stand, index) => {
        const soils = given.soils ?? sharesFor(kinds, stand.soils);
        const zone = fitZone(stand, site, part, height, blend?.height);
        if (!soils || !zone) return [];
        const { pattern, size, ...noise } = stand.clumps;
        const options: PlannedLayer["options"] = {
            seed: FIRST_SEEDS[part] + index + SEEDS_PER_SEED * seed,
            density: factor * stand.density,
            soils,
            slope: [0, stand.slope],
            height: zone.range,
            blend: { ...blend, height: zone.blend, slope: blend?.slope ?? (given.slope ? 0 : SLOPE_BLEND) },
            clumps: { ...noise, size: size * woodSize, seed: pattern + SEEDS_PER_SEED * seed },
            scale: stand.scale,
            tilt: stand.tilt,
            tint: [Color3.FromArray(stand.tint[0]), Color3.FromArray(stand.tint[1])],
            sway: stand.sway,
            ...overrides,
            ...distances(stand),
        };
        const hasSmallViews = site.preset === "low" || (stand.isSparse === true && given.impostor === undefined);
        return [
            { name: stand.name, preset: site.preset, hasSmallViews, recipe: mesh ? undefined : recipeOf(stand, seed), options },
        ];
    });
}

function chooseStands(
    part: ScatteredPart,
    preset: TerrainPreset,
    species: NatureTreeOptions["species"],
    hasOwnModel: boolean,
): readonly Stand[] {
    if (part === "rocks") return preset === "low" ? SIMPLE_ROCKS : ROCKS;
    if (hasOwnModel) return OWN_WOODS;
    if (species) return woodsOf([species].flat());
    return preset === "low" ? SIMPLE_WOODS : MIXED_WOODS;
}

function recipeOf({ model, variant = 0 }: Stand, seed: number): Recipe {
    return model === "rock" ? { kind: "rock", seed: seed + variant } : { kind: "tree", species: model, seed: seed + variant };
}

function clamp(value: number, [least, most]: number[]): number {
    return Math.min(Math.max(value, least), most);
}

/** A stand's heights, with all of its blend inside its zone. Undefined if that lies under the sea. */
function fitZone(
    { zone }: Stand,
    { survey, seaLevel }: Site,
    part: ScatteredPart,
    given: Range | undefined,
    givenBlend: number | undefined,
): { range: Range; blend: number } | undefined {
    const bottom = Math.max(given?.[0] ?? -Infinity, seaLevel === undefined ? -Infinity : seaLevel + SHORE[part]);
    const treeLine = survey.floor + TREE_LINE * Math.max(survey.summit - survey.floor, LEAST_RELIEF);
    // A high sea lifts the tree line with it.
    const land = Math.max(bottom, survey.floor);
    const top = given?.[1] ?? (part === "trees" ? Math.max(treeLine, land + TREE_LINE * (survey.summit - land)) : Infinity);
    if (top < bottom) return undefined;
    if (zone.range[1] === Infinity) return blendWithin(bottom, top, givenBlend ?? 0);

    // Zones are shared out between finite heights, and the outermost then reach on to the open ends.
    const from = Math.min(land, top);
    const to = Math.min(top, Math.max(survey.summit, treeLine, from));
    const [low, high] = zone.range;
    const start = low === 0 ? bottom : from + low * (to - from);
    const end = high === 1 ? top : from + high * (to - from);
    return blendWithin(start, end, givenBlend ?? zone.blend * (to - from));
}

/** Scatter blends beyond a range, so the range is narrowed by the blend. */
function blendWithin(start: number, end: number, wanted: number): { range: Range; blend: number } {
    const blend = end > start ? Math.min(wanted, (end - start) / 2) : 0;
    return { range: [start + blend, Math.max(end - blend, start + blend)], blend };
}

/** All trees thin out at one distance, as far off as the thickest stand can afford, so that woods keep their mix. */
function distancesFor(
    { ground, generator }: TerrainContext,
    preset: TerrainPreset,
    thickest: number,
    given: NatureTreeOptions,
): (stand: Stand) => Pick<ScatterOptions, "thinFrom" | "range" | "impostor"> {
    const { reach, impostor, candidates } = PRESETS[preset];
    const { area, heights, surface, chunks } = ground;
    const isAllAffordable = area !== undefined && thickest * area.width * area.depth <= candidates;
    const affordable = isAllAffordable ? Infinity : Math.sqrt(candidates / countInRange(thickest, 1, RANGE_RATIO));
    const isStreamed = !generator && (heights ? !heights.readWindow : surface.hold !== undefined);
    const farthest = Math.min(isStreamed ? STREAMED_THINNING : reach * FARTHEST_THINNING, affordable);
    return (stand) => {
        const usual = Math.min(stand.thinFrom ? reach * stand.thinFrom : Infinity, farthest);
        const range = given.range ?? clamp(RANGE_RATIO * (given.thinFrom ?? usual), [1, chunks.viewDistance]);
        const thinFrom = given.thinFrom ?? Math.min(usual, given.range ? range / 2 : range);
        const usualImpostor = stand.thinFrom ? undefined : impostor * (stand.isSparse ? 2 : 1);
        return { range, thinFrom, impostor: given.impostor ?? usualImpostor };
    };
}
