// What water adds to a frame of the default island: ours, and Babylon's WaterMaterial with targets of its default size
// and of the screen's.
import { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import { Vector2 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import { WaterMaterial } from "@babylonjs/materials/water/waterMaterial.js";
import { TerrainSystem } from "../src/index.js";
import { paintRipplesAsync, PATTERN_SIZE } from "../src/plugins/water/drawing/ripplePattern.js";
import { contextOf } from "./context.js";
import { raceInViewAsync, type RaceResult, type Runner } from "./frameCases.js";
import { Stage, type StageOptions } from "./stage.js";

type View = [number[], number[]];

/** Each is given the z at which the island's southern shore crosses x = 0. */
const VIEWS = {
    beach: (shore: number): View => [
        [0, 2, shore - 2],
        [-100, 2, shore - 25],
    ],
    bay: (shore: number): View => [
        [0, 50, shore - 250],
        [0, 30, shore],
    ],
    air: (): View => [
        [1200, 1100, -1600],
        [0, 0, 0],
    ],
};

async function addStockWaterAsync(terrain: TerrainSystem, { scene, camera }: Stage, targetSize?: Vector2): Promise<void> {
    const material = new WaterMaterial("water", scene, targetSize);
    material.bumpTexture = RawTexture.CreateRGBATexture(await paintRipplesAsync(), PATTERN_SIZE, PATTERN_SIZE, scene);
    CreateGround("water", { width: camera.maxZ, height: camera.maxZ, subdivisions: 32 }, scene).material = material;
    terrain.addToRenderTargets(material.reflectionTexture!, material.refractionTexture!);
}

const CONTENDERS = {
    dry: async () => {},
    ours: (terrain: TerrainSystem) => terrain.addWaterAsync(),
    low: (terrain: TerrainSystem) => terrain.addWaterAsync({ preset: "low" }),
    WaterMaterial: (terrain: TerrainSystem, stage: Stage) => addStockWaterAsync(terrain, stage),
    // Only this shows the bed as sharply as ours does.
    "full-size WaterMaterial": (terrain: TerrainSystem, stage: Stage) =>
        addStockWaterAsync(terrain, stage, new Vector2(stage.canvas.width, stage.canvas.height)),
};

export interface WaterRaceOptions extends StageOptions {
    views: (keyof typeof VIEWS)[];
    contenders: (keyof typeof CONTENDERS)[];
    rounds: number;
}

async function findShoreAsync(terrain: TerrainSystem): Promise<number> {
    const field = contextOf(terrain).ground.heights!;
    const { lastColumn, lastRow, originZ, cellZ } = field.lattice;
    const rows = Float64Array.from({ length: lastRow }, (_, row) => row);
    const heights = await field.readHeightsAsync({ stride: 1, columns: Float64Array.of(lastColumn >> 1), rows });
    return originZ + cellZ * heights.findIndex((height) => height > 0);
}

/** Median frame of each contender in each view, with the camera moving. They share one page, and take turns. */
export async function water(options: WaterRaceOptions): Promise<Record<string, Record<string, RaceResult>>> {
    const runners: Required<Runner>[] = [];
    for (const name of options.contenders) {
        const stage = await Stage.OpenAsync(options);
        stage.look(VIEWS.air());
        const terrain = await TerrainSystem.CreateAsync("island", { sun: stage.sun }, stage.scene);
        await CONTENDERS[name](terrain, stage);
        runners.push({ name, stage, terrain });
    }
    const shore = await findShoreAsync(runners[0].terrain);
    const results: Record<string, Record<string, RaceResult>> = {};
    for (const view of options.views)
        results[view] = await raceInViewAsync(runners, VIEWS[view](shore), options.rounds, async () => {});
    for (const { stage } of runners) stage.dispose();
    return results;
}
