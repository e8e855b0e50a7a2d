// A drag with a brush, in TerrainSystem and on a stock ground. Each runs in a fresh page.
import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import { VertexData } from "@babylonjs/core/Meshes/mesh.vertexData.js";
import { falloff } from "../src/core/edit/falloff.js";
import { HeightmapSource, TerrainSystem } from "../src/index.js";
import { CopiedMeshSource } from "../src/sources/copiedMeshSource.js";
import { chapterMesh } from "./chapterMesh.js";
import { heightNear, loadMapAsync, type MapName } from "./maps.js";
import { median, pause, PIXEL_ERROR, Stage, type StageOptions } from "./stage.js";
import { contextOf } from "./context.js";

export interface DragOptions extends StageOptions {
    map: MapName;
}

const RADIUS = 20;
const AMOUNT = 0.3;
const FRAME_MS = 1000 / 60;
const WARM_DABS = 60;
const DABS = 120;
const START_X = -600;
const START_Z = -500;

/** To and fro over 60 m. */
const placeOf = (dab: number): Vector3 => new Vector3(START_X + Math.abs((dab % 60) - 30) * 2 - 30, 0, START_Z);

export async function dragBrush(options: DragOptions): Promise<Record<string, number>> {
    const [stage, map] = await Promise.all([Stage.OpenAsync(options), loadMapAsync(options.map)]);
    const { scene } = stage;
    const y = heightNear(map, START_X, START_Z);
    stage.look([
        [START_X, Math.max(y, heightNear(map, START_X, START_Z - 90)) + 60, START_Z - 90],
        [START_X, y, START_Z],
    ]);
    const source = new HeightmapSource({ heights: map.heights, columns: map.samples, rows: map.samples }, { width: map.width });
    const terrain = await TerrainSystem.CreateAsync("terrain", { source, pixelError: PIXEL_ERROR, soilTextureSize: 64 }, scene);
    return dragAsync(stage, terrain);
}

/** The same drag on the chapter's mesh of 600,000 triangles. Finding the ground under the brush counts as part of a dab. */
export async function dragOnMesh(options: StageOptions): Promise<Record<string, number>> {
    const stage = await Stage.OpenAsync(options);
    const source = new CopiedMeshSource([chapterMesh()], {});
    const terrain = await TerrainSystem.CreateAsync(
        "terrain",
        { source, pixelError: PIXEL_ERROR, soilTextureSize: 64 },
        stage.scene,
    );
    const y = terrain.getHeightAtCoordinates(START_X, START_Z)!;
    stage.look([
        [START_X, Math.max(y, terrain.getHeightAtCoordinates(START_X, START_Z - 90)!) + 60, START_Z - 90],
        [START_X, y, START_Z],
    ]);
    return dragAsync(stage, terrain);
}

/** One dab a frame. The marks enclose the same frames without and with the brush, for the driver to take the difference in CPU time. */
async function dragAsync(stage: Stage, terrain: TerrainSystem): Promise<Record<string, number>> {
    const { scene, engine } = stage;
    await terrain.whenSettledAsync();
    // Drawing in software would set the pace and take the workers' cores, so a frame does all but the draw calls themselves.
    scene.onBeforeDrawPhaseObservable.add(() => engine.enableScissor(0, 0, 1, 1));
    await stage.settleAsync(terrain);
    engine.drawElementsType = () => {};

    const { tree } = contextOf(terrain).renderer;
    /** For each dab, the frames up to the first that shows it. */
    const delays: number[] = [];
    /** For each dab, the milliseconds from the call to the end of that frame. */
    const waits: number[] = [];
    let frame = 0;
    let due = performance.now();
    let waiting: { frame: number; calledAt: number; swap?: unknown }[] = [];
    const runAsync = async (count: number, isBrushing: boolean): Promise<void> => {
        for (let dab = 0; dab < count; dab++) {
            if (isBrushing) {
                const calledAt = performance.now();
                const center = placeOf(dab);
                if (!terrain.cellSize) center.y = terrain.getHeightAtCoordinates(center.x, center.z)!;
                await terrain.sculptAsync({ mode: "raise", center, radius: RADIUS, amount: AMOUNT });
                waiting.push({ frame, calledAt });
            }
            noteSwap();
            due = Math.max(due + FRAME_MS, performance.now());
            await pause(due - performance.now());
            stage.render();
            frame++;
            noteSwap();
        }
    };
    /** A dab is part of the first rebuild that starts after it, and becomes visible when that rebuild is swapped in. */
    let swap: unknown;
    const noteSwap = (): void => {
        const present = tree.residency.isSwapping ? tree.residency["_swapping"] : undefined;
        if (present === swap) return;
        for (const dab of waiting) {
            if (!swap || dab.swap !== swap) continue;
            delays.push(frame - dab.frame);
            waits.push(performance.now() - dab.calledAt);
        }
        waiting = waiting.filter((dab) => !dab.swap);
        for (const dab of waiting) dab.swap = present;
        swap = present;
    };
    await runAsync(WARM_DABS, true);
    while (terrain.stats.pending > 0) await runAsync(1, false);
    const [firstWait] = waits.splice(0);
    delays.length = 0;
    performance.mark("idle from");
    await runAsync(DABS, false);
    performance.mark("idle to");
    performance.mark("drag from");
    await runAsync(DABS, true);
    performance.mark("drag to");
    while (terrain.stats.pending > 0) await runAsync(1, false);
    if (delays.length !== DABS) throw new Error(`Only ${delays.length} dabs of ${DABS} were shown.`);
    const slow = (values: number[]): number => values.toSorted((a, b) => a - b)[Math.floor(0.95 * DABS)];
    return {
        dabs: DABS,
        frames: median(delays),
        slowFrames: slow(delays),
        wait: median(waits),
        slowWait: slow(waits),
        firstWait,
    };
}

/** Milliseconds a dab. Only the vertices under the brush are moved, but Babylon computes and uploads normals for a whole mesh. */
export async function dragStock(options: DragOptions): Promise<number> {
    const [stage, { heights, samples, width }] = await Promise.all([Stage.OpenAsync(options), loadMapAsync(options.map)]);
    const ground = CreateGround("ground", { width, height: width, subdivisions: samples - 1, updatable: true }, stage.scene);
    const [positions, normals] = [VertexBuffer.PositionKind, VertexBuffer.NormalKind].map((kind) =>
        Float32Array.from(ground.getVerticesData(kind)!),
    );
    const indices = Uint32Array.from(ground.getIndices()!);
    heights.forEach((height, at) => {
        positions[3 * at + 1] = height;
    });
    const cell = width / (samples - 1);
    const times = Array.from({ length: 9 }, (_, dab) => {
        const start = performance.now();
        const { x, z } = placeOf(dab);
        for (let row = Math.floor((width / 2 - z - RADIUS) / cell); row * cell <= width / 2 - z + RADIUS; row++) {
            for (let column = Math.floor((width / 2 + x - RADIUS) / cell); column * cell <= width / 2 + x + RADIUS; column++) {
                const at = 3 * (row * samples + column);
                positions[at + 1] += AMOUNT * falloff(Math.hypot(positions[at] - x, positions[at + 2] - z) / RADIUS, 0.2);
            }
        }
        VertexData.ComputeNormals(positions, indices, normals);
        ground.updateVerticesData(VertexBuffer.PositionKind, positions);
        ground.updateVerticesData(VertexBuffer.NormalKind, normals);
        return performance.now() - start;
    });
    return median(times);
}
