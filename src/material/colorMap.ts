// Loads a colour map.
import { checkOptionNames } from "../core/optionNames.js";
import { describe } from "../core/settings.js";
import type { Area, MapImage } from "../core/soil/soilPlan.js";
import { TerrainError } from "../core/terrainError.js";
import { loadImageFileAsync } from "../network/loadBytes.js";
import type { SoilWorker } from "../workers/soil.worker.js";
import { runOnceAsync, type PoolOwner } from "../workers/workerPool.js";
import type { RgbaImage } from "../core/soil/soilImages.js";
import type { ColorMap } from "./soilMapOptions.js";
import { areaForMap } from "./soilMaps.js";

function readOption(colorMap: string | ColorMap): Required<ColorMap> {
    if (typeof colorMap === "object" && colorMap) checkOptionNames("colorMap", colorMap, ["url", "strength"]);
    const { url, strength = 1 } = typeof colorMap === "string" ? { url: colorMap } : (Object(colorMap) as ColorMap);
    if (typeof url !== "string")
        throw new TerrainError(`colorMap must be the URL of an image, or { url, strength }; got ${describe(url ?? colorMap)}.`);
    if (typeof strength !== "number" || !(strength >= 0 && strength <= 1))
        throw new TerrainError(`colorMap.strength must be a number from 0 to 1; got ${describe(strength)}.`);
    return { url, strength };
}

/** Resolves to the map's levels, the finest first. With `onMissing`, a map that cannot be read is reported to it, and left out. */
export async function loadColorMapAsync(
    colorMap: string | ColorMap,
    opening: Promise<{ area: Area | undefined }>,
    owner: PoolOwner & { isRightHanded: boolean; onMissing?(error: TerrainError): void },
): Promise<MapImage[] | undefined> {
    const { url, strength } = readOption(colorMap);
    let levels: RgbaImage[];
    try {
        const file = await loadImageFileAsync(url, "the colour map", owner.signal);
        levels = await runOnceAsync<SoilWorker, RgbaImage[]>("soil", owner, (worker) =>
            worker.decodeColorMap(file, strength, !owner.isRightHanded),
        );
    } catch (error) {
        if (!owner.onMissing || owner.signal.aborted) throw error;
        owner.onMissing(TerrainError.From(error, "The colour map could not be read"));
        return undefined;
    }
    const { x, z, width, depth } = areaForMap((await opening).area);
    const pixelX = width / levels[0].columns;
    const pixelZ = depth / levels[0].rows;
    // A level whose size was rounded up reaches a little beyond the terrain.
    return levels.map(({ data, columns, rows }, level) => {
        const scale = 2 ** level;
        return { pixels: data, columns, rows, x, z, width: columns * scale * pixelX, depth: rows * scale * pixelZ };
    });
}
