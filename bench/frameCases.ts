// Measures whole frames. All the contenders in a comparison share one page, and take turns.
import type { TerrainOptions, TerrainSystem } from "../src/index.js";
import { countFetches, meanFetches } from "./fetchCounter.js";
import { createOursAsync } from "./lodCases.js";
import { loadMapAsync, viewOf, type BenchMap, type ViewName } from "./maps.js";
import { fillCacheAsync } from "./nearCache.js";
import { addProps, createStockShadows, type StockShadows } from "./shadowScene.js";
import { median, Stage, type StageOptions } from "./stage.js";
import { drawNearestFirst, prepareStockChunks } from "./stock.js";
import { createSoilImages, createStockMaterial, type SoilImages } from "./stockSoils.js";

export interface Contender {
    /** Stock chunks with TerrainMaterial; ours with the same images and only stock's features; or ours with no options. */
    kind: "stock" | "plain" | "default";
    settings?: TerrainOptions;
    /** More soils in the atlas, for "plain". */
    soilCount?: number;
    /** Switches shadows on, with a few props. Ours always reach over the whole view. */
    shadows?: StockShadows;
}

export interface RaceOptions extends StageOptions {
    contenders: Record<string, Contender>;
    views: ViewName[];
    /** Turns that each contender takes in each view. Default 5. */
    rounds?: number;
    /** Default: "ridged". */
    map?: BenchMap;
    /** Awaited between steps, while nothing is timed. */
    onProgress?(fraction: number, doing: string): Promise<void>;
}

export interface RaceResult {
    frame: number;
    drawCalls: number;
    triangles: number;
    /** The memory used on the GPU. Like the two counts, it is measured only on WebGL2. */
    bytes: number;
}

export interface Runner {
    name: string;
    stage: Stage;
    terrain?: TerrainSystem;
}

const LEAST_BATCH_MS = 150;
const SWAY_STEPS = 30;
const ONLY_STOCK_FEATURES = { secondScale: 0, closeDetail: 0, variation: 0, ambientOcclusion: 0, cliffProjection: false };

/** Options that give ours the images of stock's material, and none of the features that it lacks. */
export function stockLook(images: SoilImages, soilCount = 3): TerrainOptions {
    const soils = Array.from({ length: soilCount }, (_, index) => ({ ...images.soils[index % 3], name: `soil ${index}` }));
    const splat = { maps: images.mixMap, soils: ["soil 0", "soil 1", "soil 2"] };
    return { soils, splat, ...ONLY_STOCK_FEATURES };
}

async function enterAsync(
    { kind, settings, soilCount, shadows }: Contender,
    stage: Stage,
    map: BenchMap,
    images: SoilImages,
): Promise<TerrainSystem | undefined> {
    if (kind === "default") return createOursAsync(map, stage, settings);
    if (kind === "plain") return createOursAsync(map, stage, { ...stockLook(images, soilCount), ...settings });
    if (shadows === "tuned") drawNearestFirst(stage);
    prepareStockChunks(map)(stage, createStockMaterial(images, map, stage.scene, settings?.anisotropy));
    return undefined;
}

async function enterWithShadowsAsync(
    contender: Contender,
    stage: Stage,
    map: BenchMap,
    images: SoilImages,
): Promise<TerrainSystem | undefined> {
    const terrain = await enterAsync({ ...contender, settings: { ...contender.settings, sun: stage.sun } }, stage, map, images);
    // A stock chunk's coarser levels are meshes of the scene too, and are drawn through it.
    const chunks = stage.scene.meshes.filter((mesh) => !mesh.isBlocked);
    addProps(terrain?.shadows ?? createStockShadows(contender.shadows!, chunks, map, stage), map, stage);
    return terrain;
}

/** Moves a camera a step a call, out and back, so that any number of frames see the same ground. */
function swayOf({ camera }: Stage): () => void {
    let step = 0;
    return () => {
        const sign = Math.floor(step++ / SWAY_STEPS) % 2 ? -1 : 1;
        camera.position.addInPlaceFromFloats(0.05 * sign, 0.02 * sign, 0.05 * sign);
        camera.rotation.y += 0.002 * sign;
    };
}

/** Times a frame, in a batch of at least `LEAST_BATCH_MS`. On a GPU, the wait for one frame's pixels can take longer than drawing them. */
function timerOf(stage: Stage): () => Promise<number> {
    const sway = swayOf(stage);
    let count = 1;
    return async () => {
        for (; ; count *= 2) {
            const frame = await stage.framesAsync(count, sway);
            if (frame * count >= LEAST_BATCH_MS) return frame;
        }
    };
}

export async function raceInViewAsync(
    runners: Runner[],
    view: [number[], number[]],
    rounds: number,
    onStep: (doing: string) => Promise<void>,
): Promise<Record<string, RaceResult>> {
    for (const { name, stage, terrain } of runners) {
        await onStep(`Settling ${name}`);
        stage.look(view);
        await stage.settleAsync(terrain);
        if (terrain) await fillCacheAsync(stage, terrain);
        // This waits for the GPU to finish those fills.
        await stage.frameAsync();
    }
    const laps = runners.map(({ stage }) => ({ stage, timeAsync: timerOf(stage), times: [] as number[] }));
    for (let round = 0; round < rounds; round++) {
        await onStep("Timing");
        for (const { timeAsync, times } of laps) times.push(await timeAsync());
    }
    const results = laps.map(({ stage: { counter }, times }) => ({
        frame: median(times),
        drawCalls: counter?.drawCalls ?? NaN,
        triangles: counter?.triangles ?? NaN,
        bytes: counter?.allBytes ?? NaN,
    }));
    return Object.fromEntries(runners.map(({ name }, index) => [name, results[index]]));
}

/** Median frame of each contender in each view, with the camera moving. */
export async function race(options: RaceOptions): Promise<Record<string, Record<string, RaceResult>>> {
    const { contenders, views, rounds = 5, map = await loadMapAsync("ridged"), onProgress } = options;
    const entries = Object.entries(contenders);
    let steps = 0;
    const onStep = async (doing: string): Promise<void> =>
        onProgress?.(steps++ / (entries.length + views.length * (entries.length + rounds)), doing);
    const images = createSoilImages(map);
    const runners: Runner[] = [];
    try {
        for (const [name, contender] of entries) {
            await onStep(`Building ${name}`);
            const runner: Runner = { name, stage: await Stage.OpenAsync(options) };
            runners.push(runner);
            runner.stage.look(viewOf(map, views[0]));
            runner.terrain = await (contender.shadows ? enterWithShadowsAsync : enterAsync)(contender, runner.stage, map, images);
        }
        const results: Record<string, Record<string, RaceResult>> = {};
        for (const view of views) results[view] = await raceInViewAsync(runners, viewOf(map, view), rounds, onStep);
        return results;
    } finally {
        for (const { stage } of runners) stage.dispose();
    }
}

/** Mean texture fetches for a pixel of ground at eye height, shadows included, with soils blended live and from the cache. */
export async function fetches({ height }: StageOptions): Promise<{ live: number; cached: number }> {
    const map = await loadMapAsync("ridged");
    const stage = await Stage.OpenAsync({ backend: "webgl2", height });
    countFetches(stage.canvas.getContext("webgl2")!);
    stage.look(viewOf(map, "ground"));
    const terrain = await createOursAsync(map, stage, { sun: stage.sun });
    await stage.settleAsync(terrain);
    const live = meanFetches(stage.picture());
    await fillCacheAsync(stage, terrain);
    return { live, cached: meanFetches(stage.picture()) };
}
