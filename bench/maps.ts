import { decode } from "fast-png";
import { ridgedHeights } from "./ridged.js";

/** A square heightmap in metres. */
export interface BenchMap {
    heights: Float32Array;
    samples: number;
    width: number;
}

export type MapName = "ridged" | "ridged 1025" | "ridged 4097" | "ridged 8193" | "topology" | "puget";
export type ViewName = "ground" | "corner" | "high";

const TEN_SQUARE_KILOMETRES = 3162;
const USUAL_SAMPLES = 2049;
const FULL_SCALE = 600;
/** Heights in one entry. Chromium refuses the largest map in one piece. */
const CACHE_ENTRY = 2 ** 22;

/** The usual map, for a page that should store nothing. */
export function createRidgedMap(): BenchMap {
    return {
        heights: ridgedHeights(USUAL_SAMPLES, TEN_SQUARE_KILOMETRES, 1),
        samples: USUAL_SAMPLES,
        width: TEN_SQUARE_KILOMETRES,
    };
}

/** Generating takes a while, so each page after the first reads the browser's cache. */
async function ridgedAsync(samples: number, width: number): Promise<BenchMap> {
    const cache = await caches.open("maps");
    const keyOf = (start: number): string => `/ridged-${samples}-${start}`;
    const isStored = await cache.match(keyOf(0));
    const heights = isStored ? new Float32Array(samples * samples) : ridgedHeights(samples, width, 1);
    for (let start = 0; start < heights.length; start += CACHE_ENTRY) {
        if (isStored) heights.set(new Float32Array(await (await cache.match(keyOf(start)))!.arrayBuffer()), start);
        else await cache.put(keyOf(start), new Response(heights.slice(start, start + CACHE_ENTRY)));
    }
    return { heights, samples, width };
}

export async function loadMapAsync(name: MapName): Promise<BenchMap> {
    if (name === "ridged 8193") return ridgedAsync(8193, 16000);
    if (name.startsWith("ridged")) return ridgedAsync(Number(name.split(" ")[1] ?? USUAL_SAMPLES), TEN_SQUARE_KILOMETRES);
    const bytes = await (
        await fetch(`data/heightmaps/${name === "puget" ? "puget-sound-1025.png" : "topology-1024.raw"}`)
    ).arrayBuffer();
    const values = name === "puget" ? decode(bytes).data : new Uint16Array(bytes);
    return {
        heights: Float32Array.from(values, (value) => (value / 65535) * FULL_SCALE),
        samples: Math.sqrt(values.length),
        width: TEN_SQUARE_KILOMETRES,
    };
}

/** The nearest sample. */
export function heightNear({ heights, samples, width }: BenchMap, x: number, z: number): number {
    return heights[Math.round((0.5 - z / width) * (samples - 1)) * samples + Math.round((0.5 + x / width) * (samples - 1))];
}

/** Position and target: eye height looking across the map, 60 m over a corner looking along the diagonal, and the whole map from above. */
export function viewOf(map: BenchMap, name: ViewName): [number[], number[]] {
    const { width } = map;
    if (name === "high")
        return [
            [0, 0.4 * width, -0.5 * width],
            [0, 0, 0],
        ];
    const [x, z, lift] = name === "corner" ? [-0.48 * width, -0.48 * width, 60] : [-0.21 * width, -0.17 * width, 2];
    const y = heightNear(map, x, z) + lift;
    return [[x, y, z], name === "corner" ? [0, 150, 0] : [0.3 * width, y, 0.4 * width]];
}
