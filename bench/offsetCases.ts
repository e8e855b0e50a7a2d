// A heightmap with offsets, beside the same heightmap without.
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { HeightmapSource, TerrainSystem, type OffsetMap } from "../src/index.js";
import { urlOf } from "./imageUrl.js";
import { heapBytesAsync, openStageAsync, type SceneOptions } from "./lodCases.js";
import type { BenchMap } from "./maps.js";
import { median, pause, PIXEL_ERROR } from "./stage.js";

/** Metres. That is two cells of the ridged maps, which folds their steep faces over. */
const RANGE = 4;

/** Each form but the first two has three offsets for every sample, which takes the most memory. */
type OffsetForm = "plain" | "pushable" | "image" | "values";

/** Ledges that follow the contours, as strata do, from -1 to 1. */
function ledgeAt({ heights }: BenchMap, sample: number, axis: number): number {
    return Math.sin(heights[sample] / 9 + axis) * (axis === 1 ? 0.25 : 1);
}

function offsetsOf(map: BenchMap, form: OffsetForm): OffsetMap | undefined {
    if (form === "plain") return undefined;
    if (form === "pushable") return true;
    const count = map.heights.length;
    if (form === "image") {
        const pixels = new Uint8Array(4 * count).map((_, at) => 128.5 + 127 * ledgeAt(map, at >> 2, at & 3));
        return { url: urlOf(pixels), range: RANGE };
    }
    const values = new Float32Array(3 * count).map((_, at) => RANGE * ledgeAt(map, Math.floor(at / 3), at % 3));
    return { values, columns: map.samples, rows: map.samples };
}

/** Loads a map from memory, reports all that the terrain holds once it has settled, and then pushes its ground. */
export async function offsets(options: SceneOptions & { form: OffsetForm }): Promise<Record<string, number>> {
    const { map, stage } = await openStageAsync(options);
    const input = { heights: map.heights, columns: map.samples, rows: map.samples };
    const source = new HeightmapSource(input, { width: map.width, offsets: offsetsOf(map, options.form) });
    const heapBefore = await heapBytesAsync();

    const start = performance.now();
    const terrain = await TerrainSystem.CreateAsync("terrain", { source, pixelError: PIXEL_ERROR }, stage.scene);
    const created = performance.now() - start;
    const counter = stage.counter!;
    for (await stage.frameAsync(); counter.triangles === 0; await stage.frameAsync()) await pause();
    const firstGround = performance.now() - start;
    await stage.settleAsync(terrain);
    const settled = performance.now() - start;
    await stage.frameAsync();
    const { triangles, drawCalls, allBytes } = counter;
    const heap = (await heapBytesAsync()) - heapBefore;

    const dabs: number[] = [];
    for (let dab = 0; dab < 9; dab++) {
        const { x, z } = stage.camera.position;
        const center = new Vector3(x + dab, terrain.getHeightAtCoordinates(x + dab, z + 40), z + 40);
        const brush =
            options.form === "plain" ? { mode: "raise" as const } : { mode: "push" as const, direction: Vector3.Right() };
        const dabStart = performance.now();
        await terrain.sculptAsync({ ...brush, center, radius: 20 });
        dabs.push(performance.now() - dabStart);
    }
    // The source is read last, so that the caller's own arrays count in both measurements of the heap.
    const kept = Object.keys(source.options).length;
    return { created, firstGround, settled, triangles, drawCalls, allBytes, heap, dab: median(dabs), kept };
}
