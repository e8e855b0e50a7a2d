import { DEFAULT_SOILS, type TerrainOptions } from "../../src/index.js";
import { valueNoise } from "../../src/core/generation/valueNoise.js";
import { toPngUrl } from "../../src/inspector/pngUrl.js";
import { tilingNoise } from "./tilingNoise.js";

const TEXELS = 256;

function imageUrl(colorAt: (u: number, v: number) => number[]): string {
    const image = new Uint8ClampedArray(4 * TEXELS ** 2);
    for (let at = 0; at < TEXELS ** 2; at++)
        image.set([...colorAt((at % TEXELS) / TEXELS, Math.floor(at / TEXELS) / TEXELS), 255], 4 * at);
    return toPngUrl(new Uint8Array(image.buffer), TEXELS, TEXELS, TEXELS);
}

/** Thin, wavering beds over a rough face, from about -1 to 1. */
function relief(u: number, v: number): number {
    const bed = 2 * Math.PI * (v + 0.035 * tilingNoise(u, v, 0.4, 2));
    return 0.45 * valueNoise(4 * Math.cos(bed) + 9, 4 * Math.sin(bed) + 9, 3) + tilingNoise(u, v, 0.68, 6);
}

/** The built-in sand, gravel and dry grass, with a sandstone of the demo's own. */
export function desertSoils(): Pick<TerrainOptions, "soils" | "rules"> {
    const step = 1 / TEXELS;
    const sandstone = {
        name: "sandstone",
        tileSize: 10,
        albedo: imageUrl((u, v) => [198, 160, 128].map((byte) => byte * (1 + 0.17 * relief(u, v)))),
        normal: imageUrl((u, v) => {
            const here = relief(u, v);
            return [128 + 210 * (here - relief((u + step) % 1, v)), 128 - 210 * (here - relief(u, (v + step) % 1)), 255];
        }),
    };
    return {
        soils: [...["sand", "gravel", "dry grass"].map((name) => DEFAULT_SOILS.find((soil) => soil.name === name)!), sandstone],
        rules: [
            { soil: "dry grass", noise: [0.62, 1], noiseSize: 22, blend: { noise: 0.12 }, strength: 0.7 },
            { soil: "gravel", height: [-Infinity, -1.5], blend: { height: 1 }, ragged: 0.5 },
            { soil: "sandstone", slope: [38, 90], blend: { slope: 14 }, ragged: 0.6 },
        ],
    };
}
