import type { SoilOptions } from "../material/terrainSoils.js";
import { loadBytesAsync } from "../network/loadBytes.js";

/** The names of the options that are URLs, or that hold URLs further down. */
const URL_KEYS = ["input", "options", "offsets", "url", "tileMap", "maps", "albedo", "normal", "height", "roughness"];

/** Reads the files behind the options' blob URLs. Such a URL can be revoked at any time, and a later save needs its file. */
export async function readBlobsAsync(
    { source, soils, colorMap, tileMap, splat }: SoilOptions & { source?: object },
    signal: AbortSignal,
): Promise<Map<string, Uint8Array>> {
    const urls = new Set<string>();
    const collect = (value: unknown, depth: number): void => {
        if (typeof value === "string" && value.startsWith("blob:")) urls.add(value);
        else if (typeof value === "object" && value && depth > 0)
            for (const key of Array.isArray(value) ? value.slice(0, 64).keys() : URL_KEYS)
                collect((value as never)[key], depth - 1);
    };
    collect([source, soils, colorMap, tileMap, splat], 4);
    return new Map(await Promise.all([...urls].map(async (url) => [url, await loadBytesAsync(url, signal)] as const)));
}
