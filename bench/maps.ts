import { decode } from "fast-png";
import { ridgedHeights } from "./ridged.js";

/** A square heightmap in metres. */
export interface BenchMap {
    heights: Float32Array;
    samples: number;
    width: number;
}

/** A ridged map's name may go on with its samples along a side, and then with its seed. */
export type MapName = "ridged" | `ridged ${string}` | "topology" | "puget" | "puget, true scale";
export type ViewName = "ground" | "corner" | "high";

const TEN_SQUARE_KILOMETRES = 3162;
const USUAL_SAMPLES = 2049;
const FULL_SCALE = 600;
/** Puget Sound has cells of 160 m, and 0.1 m for each level. */
const PUGET = { width: 160 * 1024, fullScale: 6553.5 };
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
async function ridgedAsync(samples: number, width: number, seed: number): Promise<BenchMap> {
    const cache = await caches.open("maps");
    const keyOf = (start: number): string => `/ridged-${samples}-${seed}-${start}`;
    const isStored = await cache.match(keyOf(0));
    const heights = isStored ? new Float32Array(samples * samples) : ridgedHeights(samples, width, seed);
    for (let start = 0; start < heights.length; start += CACHE_ENTRY) {
        if (isStored) heights.set(new Float32Array(await (await cache.match(keyOf(start)))!.arrayBuffer()), start);
        else await cache.put(keyOf(start), new Response(heights.slice(start, start + CACHE_ENTRY)));
    }
    return { heights, samples, width };
}

export async function loadMapAsync(name: MapName): Promise<BenchMap> {
    if (name.startsWith("ridged")) {
        const [samples = USUAL_SAMPLES, seed = 1] = name.split(" ").slice(1).map(Number);
        return ridgedAsync(samples, samples === 8193 ? 16000 : TEN_SQUARE_KILOMETRES, seed);
    }
    const isPuget = name.startsWith("puget");
    const response = await fetch(`data/heightmaps/${isPuget ? "puget-sound-1025.png" : "topology-1024.raw"}`);
    const bytes = await response.arrayBuffer();
    const values = isPuget ? decode(bytes).data : new Uint16Array(bytes);
    const { width, fullScale } = name === "puget, true scale" ? PUGET : { width: TEN_SQUARE_KILOMETRES, fullScale: FULL_SCALE };
    return {
        heights: Float32Array.from(values, (value) => (value / 65535) * fullScale),
        samples: Math.sqrt(values.length),
        width,
    };
}

/** The nearest sample. */
export function heightNear({ heights, samples, width }: BenchMap, x: number, z: number): number {
    return heights[Math.round((0.5 - z / width) * (samples - 1)) * samples + Math.round((0.5 + x / width) * (samples - 1))];
}

/** The highest of the four samples round a place. */
function highestCorner(map: BenchMap, x: number, z: number): number {
    const half = map.width / (map.samples - 1) / 2;
    return Math.max(...[-half, half].flatMap((right) => [-half, half].map((up) => heightNear(map, x + right, z + up))));
}

/** Level views at eye height, from three places inside the map and across its middle. */
export function viewsInside(map: BenchMap): [number[], number[]][] {
    return [0.5, 2.6, 4.7].map((bearing, index) => {
        const distance = (0.1 + 0.1 * index) * map.width;
        const x = distance * Math.cos(bearing);
        const z = distance * Math.sin(bearing);
        const y = highestCorner(map, x, z) + 2;
        return [
            [x, y, z],
            [0, y, 0],
        ];
    });
}

/** Views at eye height along a line through the middle of the map. All look the way that `last` does, and they end with it. */
export function backingTo(map: BenchMap, last: [number[], number[]]): [number[], number[]][] {
    const [from, to] = last;
    const steps = 24;
    const before = Array.from({ length: steps }, (_, step): [number[], number[]] => {
        const along = (2 * step + 1) / steps - 1;
        const x = along * from[0];
        const z = along * from[2];
        const eye = [x, highestCorner(map, x, z) + 2, z];
        return [eye, eye.map((start, axis) => start + to[axis] - from[axis])];
    });
    return [...before, last];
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
    // On large cells, the nearest sample can be metres below the ground.
    const y = Math.max(heightNear(map, x, z), width > 2e4 ? highestCorner(map, x, z) : -Infinity) + lift;
    return [[x, y, z], name === "corner" ? [0, 150, 0] : [0.3 * width, y, 0.4 * width]];
}
