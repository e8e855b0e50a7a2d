// What a worker needs to make one soil's textures.
import { describe } from "../core/settings.js";
import type { RgbaImage } from "../core/soil/soilImages.js";
import { TerrainError } from "../core/terrainError.js";
import { loadImageFileAsync } from "../network/loadBytes.js";
import type { ImageFile, SoilRecipe, SoilWorker } from "../workers/soil.worker.js";
import { IS_NODE } from "../workers/threads.js";
import type { WorkerPool } from "../workers/workerPool.js";
import { builtInOf, DEFAULT_ROUGHNESS, firstLookOf, type Soil } from "./soils.js";

/** Is told of each image that cannot be read, which is then left out. Only a save passes one: it must open all the same. */
export type OnMissing = (error: TerrainError) => void;

const IMAGES = ["albedo", "normal", "height", "roughness"] as const;

/** The default for each image that a soil lacks. */
function plainPartsOf(soil: Soil): { albedo: RgbaImage; normal?: undefined; height?: undefined; roughness: number } {
    const albedo = { data: Uint8Array.of(...firstLookOf(soil).color, 255), columns: 1, rows: 1 };
    return { albedo, roughness: DEFAULT_ROUGHNESS };
}

/** Fetches a soil's images. A server that opens a save reads none, since it draws nothing. */
export async function loadRecipeAsync(soil: Soil, signal: AbortSignal, onMissing?: OnMissing): Promise<SoilRecipe> {
    const builtIn = builtInOf(soil);
    if (builtIn && !soil.normal && !soil.height && soil.roughness === undefined) return { builtIn };
    const loadAsync = async (part: (typeof IMAGES)[number]): Promise<ImageFile | undefined> => {
        const url = soil[part];
        if (typeof url !== "string" || (part === "albedo" && builtIn) || (IS_NODE && onMissing)) return undefined;
        try {
            return await loadImageFileAsync(url, `the ${part} of soil ${describe(soil.name)}`, signal);
        } catch (error) {
            if (!onMissing || signal.aborted) throw error;
            onMissing(error as TerrainError);
            return undefined;
        }
    };
    const [albedo, normal, height, roughness] = await Promise.all(IMAGES.map(loadAsync));
    const plain = plainPartsOf(soil);
    const plainRoughness = typeof soil.roughness === "number" ? soil.roughness : builtIn ? undefined : plain.roughness;
    return {
        albedo: builtIn ?? albedo ?? plain.albedo,
        normal,
        height,
        roughness: roughness ?? plainRoughness,
        invertNormalY: soil.invertNormalY ?? false,
    };
}

/** Takes out of a recipe the images that cannot be decoded. Many hosts answer with a page of HTML for a file that they lack. */
export async function dropBadImagesAsync(
    recipe: SoilRecipe,
    soil: Soil,
    pool: WorkerPool<SoilWorker>,
    onMissing: OnMissing,
): Promise<void> {
    if ("builtIn" in recipe) return;
    for (const part of IMAGES) {
        const file = recipe[part];
        if (typeof file !== "object" || !("bytes" in file)) continue;
        // A fault of the pool itself says nothing of the image, and is passed on.
        const fault = await pool.runAsync((worker) =>
            worker.decode(file).then(
                () => undefined,
                (error: unknown) => error,
            ),
        );
        if (!fault) continue;
        onMissing(TerrainError.From(fault, `Could not decode ${file.label}`));
        Object.assign(recipe, { [part]: plainPartsOf(soil)[part] });
    }
}
