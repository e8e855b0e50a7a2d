import { checkOptionNames } from "../core/optionNames.js";
import { reverseRows } from "../core/reverseRows.js";
import { describe } from "../core/settings.js";
import { indexOfSoil } from "../core/soil/rules.js";
import type { RgbaImage } from "../core/soil/soilImages.js";
import type { Area, SoilMap } from "../core/soil/soilPlan.js";
import { TerrainError } from "../core/terrainError.js";
import { loadImageFileAsync } from "../network/loadBytes.js";
import type { SoilWorker } from "../workers/soil.worker.js";
import { openPoolAsync, type PoolOwner } from "../workers/workerPool.js";
import { SPLAT_OPTION_NAMES, type SoilMapOptions, type SplatMaps } from "./soilMapOptions.js";

export { layMaps } from "../core/soil/mapCover.js";

/** A map that is not yet laid over an area. Its top row comes first. */
export type LoadedMap = Omit<SoilMap, keyof Area>;

/** Alpha from this up is opaque, and names no soil. */
const OPAQUE = 255;
/** Metres. An upright sheet has no depth to spread a map over. */
const THINNEST = 1e-3;

/** With `onMissing`, a map that cannot be read is reported to it, and left out. */
export async function loadSoilMapsAsync(
    { tileMap, splat }: SoilMapOptions,
    soilNames: readonly string[],
    owner: PoolOwner & { onMissing?(error: TerrainError): void },
): Promise<LoadedMap[]> {
    const wanted = [
        ...splatEntries(splat, soilNames),
        ...(tileMap === undefined ? [] : [{ url: tileMap, kind: "tiles" as const, soils: [] }]),
    ];
    if (wanted.length === 0) return [];
    const pool = await openPoolAsync<SoilWorker>("soil", owner);
    const maps = wanted.map(async ({ url, kind, soils }) => {
        const title = kind === "tiles" ? "the tile map" : "a splat map";
        if (typeof url !== "string") throw new TerrainError(`The URL of ${title} must be a string; got ${describe(url)}.`);
        const file = await loadImageFileAsync(url, title, owner.signal);
        const image = await pool.runAsync((worker) => worker.decode(file));
        if (kind === "tiles") checkIndices(image, soilNames.length);
        // An image with no alpha of its own would otherwise give its fourth soil a full share everywhere.
        if (kind === "weights" && image.alphas.length === 1 && image.alphas[0] === OPAQUE) soils[3] = -1;
        return { kind, soils, pixels: image.data, columns: image.columns, rows: image.rows };
    });
    const leaveOut = (error: unknown): undefined => {
        if (!owner.onMissing || owner.signal.aborted) throw error;
        owner.onMissing(TerrainError.From(error, "A soil map could not be read"));
    };
    const loaded = await Promise.all(maps.map((map) => map.catch(leaveOut))).finally(() => pool.dispose());
    return loaded.filter((map) => map !== undefined);
}

/** Lays a map over the terrain so that, seen from above, it looks like the image. It turns the rows in place. */
export function layMapOver(map: LoadedMap, area: Area | undefined, isRightHanded: boolean): SoilMap {
    const covered = areaForMap(area);
    if (!isRightHanded) reverseRows(map.pixels, map.rows);
    return { ...map, ...covered };
}

/** What a map covers, on a terrain of this area. */
export function areaForMap(area: Area | undefined): Area {
    if (!area) throw new TerrainError("A colour map, tile map or splat map covers the whole terrain, so it needs a finite one.");
    return { ...area, width: area.width || THINNEST, depth: area.depth || THINNEST };
}

function splatEntries(
    splat: SplatMaps | undefined,
    soilNames: readonly string[],
): { url: string; kind: SoilMap["kind"]; soils: number[] }[] {
    if (splat === undefined) return [];
    if (typeof splat === "object") checkOptionNames("splat", splat, SPLAT_OPTION_NAMES);
    const { maps = [], soils = soilNames, mode = "layers" } = Object(splat) as Partial<SplatMaps>;
    const urls = [maps].flat();
    if (urls.length === 0) throw new TerrainError(`splat must be { maps }, with the URL of one image or of several.`);
    if (!Array.isArray(soils)) throw new TerrainError(`splat.soils must be an array of soil names; got ${describe(soils)}.`);
    if (mode !== "layers" && mode !== "weights")
        throw new TerrainError(`splat.mode must be "layers" or "weights"; got ${describe(mode)}.`);
    const indices = soils.map((name) => (name === null ? -1 : indexOfSoil(name, soilNames, "splat.soils")));
    return urls.map((url, map) => ({ url, kind: mode, soils: [0, 1, 2, 3].map((channel) => indices[4 * map + channel] ?? -1) }));
}

function checkIndices({ alphas }: RgbaImage & { alphas: number[] }, count: number): void {
    const stray = alphas.find((alpha) => alpha >= count && alpha < OPAQUE);
    if (stray === undefined) return;
    throw new TerrainError(
        `The tile map has an alpha of ${stray}. Alpha is a soil's index, from 0 to ${count - 1}, or 255 for none.`,
    );
}
