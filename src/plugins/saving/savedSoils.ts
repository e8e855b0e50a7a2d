import { copyData } from "../../core/copyData.js";
import { describe } from "../../core/settings.js";
import { TerrainError } from "../../core/terrainError.js";
import { checkSoils, DEFAULT_SOILS, type Soil } from "../../material/soils.js";
import type { SavedDefaults, SoilOptions } from "../../material/terrainSoils.js";
import type { MeshPaintOptions } from "../../sources/meshGrounds.js";
import type { SavedSource } from "../../sources/terrainSource.js";
import type { SoilRule } from "../../core/soil/rules.js";
import { DEFAULT_RULES_VERSION, type SavedTerrain } from "./savedTerrain.js";

const IMAGES = ["albedo", "normal", "height", "roughness"] as const;

type Resolve = (url: string) => string;

function resolveSoil(soil: Soil, resolve: Resolve): Soil {
    const urls = IMAGES.flatMap((part) => (typeof soil[part] === "string" ? [[part, resolve(soil[part])]] : []));
    return { ...soil, ...Object.fromEntries(urls) };
}

/**
 * Merges the caller's soils into the saved ones, and resolves the maps' URLs. Paint and tile maps refer to soils by index, so a
 * supplied soil replaces the saved one of its name, or else goes at the end.
 */
export function readSoils(saved: SavedTerrain, supplied: readonly Soil[] | undefined, resolve: Resolve): SoilOptions {
    const { rules, tileMap } = saved;
    const splat = saved.splat && { ...saved.splat, maps: [saved.splat.maps].flat().map(resolve) };
    const { colorMap: colors } = saved;
    const colorMap = typeof colors === "object" ? { ...colors, url: resolve(colors?.url) } : colors && resolve(colors);
    const maps = { rules, colorMap, tileMap: tileMap && resolve(tileMap), splat };
    if (supplied === undefined || supplied?.length === 0)
        return { ...maps, soils: saved.soils?.map((soil) => resolveSoil(soil, resolve)) };
    checkSoils(supplied);
    const own = saved.soils ?? DEFAULT_SOILS;
    const names = own.map(({ name }) => name);
    const replaced = own.map((soil) => supplied.find(({ name }) => name === soil.name) ?? resolveSoil(soil, resolve));
    const added = supplied.filter(({ name }) => !names.includes(name));
    // By default a splat map's channels are the soils in order. Name the saved ones, so that an added soil gets no channel.
    return { ...maps, soils: copyData([...replaced, ...added]), splat: splat && { soils: names, ...splat } };
}

/** Makes the default rules of the version that a save names, unless that is the newest. */
export function savedDefaultRules({ defaultRules = 1 }: SavedTerrain): SavedDefaults["rulesFor"] {
    if (defaultRules === 1) return firstDefaultRulesAsync;
    if (defaultRules === DEFAULT_RULES_VERSION) return undefined;
    throw new TerrainError(
        `The save is for version ${describe(defaultRules)} of the default rules, and this library has version ${DEFAULT_RULES_VERSION}.`,
    );
}

/**
 * Vertex colours weight the first three soils by default. If fewer were saved, this names them, so that an added soil gets no
 * channel.
 */
export function withColorSoils({ source, soils = DEFAULT_SOILS }: SavedTerrain): SavedSource {
    const options = Object(source.options) as MeshPaintOptions;
    if (options.vertexColors !== "weights" || options.colorSoils || soils.length >= 3) return source;
    return { ...source, options: { ...options, colorSoils: soils.map(({ name }) => name) } } as SavedSource;
}

/** Only a save of version 1 needs these rules, so they are downloaded for it. */
export async function firstDefaultRulesAsync(sampledHeights: ArrayLike<number>): Promise<SoilRule[]> {
    const { firstDefaultRulesFor } = await import("./firstDefaultRules.js");
    return firstDefaultRulesFor(sampledHeights);
}
