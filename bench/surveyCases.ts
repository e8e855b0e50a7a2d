// Runs one input through the public API on a NullEngine. surveySuite.js runs it, with a process for each input.
import { FreeCamera } from "@babylonjs/core/Cameras/freeCamera.js";
import { Ray } from "@babylonjs/core/Culling/ray.js";
import { NullEngine } from "@babylonjs/core/Engines/nullEngine.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Scene } from "@babylonjs/core/scene.js";
import {
    HeightmapSource,
    ProceduralSource,
    TerrainHit,
    TerrainSystem,
    type HeightmapOptions,
    type TerrainSource,
} from "../src/index.js";
import { randomOf } from "./ridged.js";
import { gridOf, type GridInput } from "./surveyInputs.js";

type Input =
    { kind: "island"; seed: number } | { kind: "file"; path: string; options: HeightmapOptions; columns: number } | GridInput;

const QUERIES = 20_000;
const RAYS = 2_000;

function sourceOf(input: Input): TerrainSource {
    if (input.kind === "island") return new ProceduralSource({ seed: input.seed });
    if (input.kind === "file") return new HeightmapSource(input.path, input.options);
    const { heights, width } = gridOf(input);
    return new HeightmapSource({ heights, columns: input.columns, rows: input.rows }, { width });
}

/** Milliseconds of the processor, over all threads. */
async function cpuOfAsync(work: () => unknown): Promise<number> {
    const start = process.cpuUsage();
    await work();
    const { user, system } = process.cpuUsage(start);
    return (user + system) / 1000;
}

async function surveyAsync(input: Input): Promise<Record<string, number>> {
    const size = { renderWidth: 960, renderHeight: 540, textureSize: 512 };
    const scene = new Scene(new NullEngine({ ...size, deterministicLockstep: false, lockstepMaxSteps: 1 }));
    const source = sourceOf(input);
    let terrain!: TerrainSystem;
    const firstGround = await cpuOfAsync(async () => {
        terrain = await TerrainSystem.CreateAsync("terrain", { source }, scene);
    });

    const { min, max } = terrain.getBounds();
    const random = randomOf(1);
    const anywhere = (): Vector3 => new Vector3(min.x + random() * (max.x - min.x), max.y, min.z + random() * (max.z - min.z));
    const points = Array.from({ length: QUERIES }, anywhere);
    // Generated ground has no heights until some of it is asked for.
    const center =
        points.find(({ x, z }) => terrain.getHeightAtCoordinates(x, z) !== undefined)?.clone() ?? new Vector3(300, 0, -500);
    const exact = await cpuOfAsync(() => terrain.addFocus(center, 1).whenReadyAsync());
    center.y = terrain.getHeightAtCoordinates(center.x, center.z)!;
    const camera = Object.assign(new FreeCamera("camera", center.add(new Vector3(0, 2, 0)), scene), { minZ: 0.5, maxZ: 25000 });
    camera.setTarget(new Vector3(0, center.y, 0));
    const settled = firstGround + exact + (await cpuOfAsync(() => terrain.whenSettledAsync()));

    const hit = new TerrainHit();
    const rays = points
        .slice(0, RAYS)
        .map((from) => Ray.CreateNewFromTo(from.add(Vector3.Up()), Object.assign(anywhere(), { y: min.y - 1 })));
    const queries = await cpuOfAsync(() => {
        for (const { x, z } of points) terrain.getHeightAtCoordinates(x, z);
        for (const { x, z } of points.slice(0, RAYS)) terrain.getSoilAtCoordinates(x, z);
        for (const ray of rays) terrain.raycastToRef(ray, hit);
    });
    // A brush narrower than a cell could fall between the samples.
    const radius = Math.max(20, input.kind === "file" ? (2 * (max.x - min.x)) / input.columns : 0);
    const edit = await cpuOfAsync(async () => {
        await terrain.sculptAsync({ mode: "raise", center, radius, amount: 1 });
        await terrain.whenSettledAsync();
    });
    if (!terrain.canUndo) throw new Error("The edit changed nothing.");
    const save = await cpuOfAsync(() => JSON.stringify(terrain.serialize()));
    return { firstGround, settled, queries, edit, save };
}

console.log(JSON.stringify(await surveyAsync(JSON.parse(process.argv[2]) as Input)));
process.exit();
