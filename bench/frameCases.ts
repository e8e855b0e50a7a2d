// Whole frames. All contenders of a race live in one page, and take turns frame by frame.
import type { TerrainOptions, TerrainSystem } from "../src/index.js";
import { createOursAsync } from "./lodCases.js";
import { loadMapAsync, viewOf, type BenchMap, type ViewName } from "./maps.js";
import { addProps, createStockShadows, type StockShadows } from "./shadowScene.js";
import { median, Stage, type StageOptions } from "./stage.js";
import { prepareStockChunks } from "./stock.js";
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
}

export interface RaceResult {
    frame: number;
    drawCalls: number;
    triangles: number;
}

const FRAMES = 5;
const ONLY_STOCK_FEATURES = { secondScale: 0, closeDetail: 0, variation: 0, ambientOcclusion: 0, cliffProjection: false };

async function enterAsync(
    { kind, settings, soilCount = 3 }: Contender,
    stage: Stage,
    map: BenchMap,
    images: SoilImages,
): Promise<TerrainSystem | undefined> {
    if (kind === "default") return createOursAsync(map, stage, settings);
    if (kind === "plain") {
        const soils = Array.from({ length: soilCount }, (_, index) => ({ ...images.soils[index % 3], name: `soil ${index}` }));
        const splat = { maps: images.mixMap, soils: ["soil 0", "soil 1", "soil 2"] };
        return createOursAsync(map, stage, { soils, splat, ...ONLY_STOCK_FEATURES, ...settings });
    }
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

/** Median frame of each contender in each view, with the camera moving. */
export async function race({ contenders, views, ...options }: RaceOptions): Promise<Record<string, Record<string, RaceResult>>> {
    const map = await loadMapAsync("ridged");
    const images = createSoilImages(map);
    const runners = [];
    for (const [name, contender] of Object.entries(contenders)) {
        const stage = await Stage.OpenAsync(options);
        stage.look(viewOf(map, views[0]));
        const enter = contender.shadows ? enterWithShadowsAsync : enterAsync;
        runners.push({ name, stage, terrain: await enter(contender, stage, map, images) });
    }
    const results: Record<string, Record<string, RaceResult>> = {};
    for (const view of views) {
        const times = runners.map((): number[] => []);
        for (const { stage, terrain } of runners) {
            stage.look(viewOf(map, view));
            await stage.settleAsync(terrain);
        }
        for (let frame = 0; frame < FRAMES; frame++) {
            for (const [index, { stage }] of runners.entries()) {
                stage.camera.position.addInPlaceFromFloats(0.05, 0.02, 0.05);
                stage.camera.rotation.y += 0.002;
                times[index].push(await stage.frameAsync());
            }
        }
        const counts = runners.map(({ stage: { counter } }) => ({
            drawCalls: counter?.drawCalls ?? NaN,
            triangles: counter?.triangles ?? NaN,
        }));
        results[view] = Object.fromEntries(
            runners.map(({ name }, index) => [name, { frame: median(times[index]), ...counts[index] }]),
        );
    }
    return results;
}
