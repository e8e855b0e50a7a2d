// The cases about generated worlds.
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { ProceduralSource, TerrainSystem } from "../src/index.js";
import { heapBytesAsync, pacedFrameAsync } from "./lodCases.js";
import { pause, Stage, type StageOptions } from "./stage.js";

const VIEW_DISTANCE = 16000;
const CELL_SIZE = 2;
const SPEED = 300;
const FLIGHT = 30000;
const ALTITUDE = 800;

function createEndlessAsync(stage: Stage): Promise<TerrainSystem> {
    const source = new ProceduralSource({ width: Infinity, viewDistance: VIEW_DISTANCE, cellSize: CELL_SIZE });
    return TerrainSystem.CreateAsync("endless", { source }, stage.scene);
}

/** Time until a terrain made with no options is on screen. */
export async function island(options: StageOptions): Promise<Record<string, number>> {
    const stage = await Stage.OpenAsync(options);
    stage.look([
        [620, 150, -1050],
        [-330, 230, 600],
    ]);
    await stage.frameAsync();
    const start = performance.now();
    const terrain = await TerrainSystem.CreateAsync("world", {}, stage.scene);
    await stage.frameAsync();
    const firstGround = performance.now() - start;
    await stage.settleAsync(terrain);
    return { firstGround, settled: performance.now() - start };
}

/** Samples asked of the workers to settle an endless world, and the samples that the whole view holds. */
export async function generation(options: StageOptions): Promise<Record<string, number>> {
    let samples = 0;
    const { postMessage } = Worker.prototype;
    Worker.prototype.postMessage = function (
        this: Worker,
        message: { argumentList?: { value: Record<string, never> }[] },
        transfer,
    ) {
        for (const { value } of message.argumentList ?? []) {
            const { columns, rows } = (value?.window ?? value ?? {}) as Partial<Record<"columns" | "rows", Float64Array>>;
            samples += (columns?.length ?? 0) * (rows?.length ?? 0);
        }
        postMessage.call(this, message, transfer as never);
    };
    const stage = await Stage.OpenAsync(options);
    stage.look([
        [150, 60, -250],
        [-450, 200, 750],
    ]);
    const start = performance.now();
    const terrain = await createEndlessAsync(stage);
    await stage.settleAsync(terrain);
    const { triangles, drawCalls, allBytes } = stage.counter!;
    const whole = (Math.PI * VIEW_DISTANCE ** 2) / CELL_SIZE ** 2;
    return { samples, whole, settled: performance.now() - start, triangles, drawCalls, allBytes };
}

/** Flies in real time, between two marks that the driver looks for in its trace. */
export async function flight(options: StageOptions): Promise<Record<string, number>> {
    const stage = await Stage.OpenAsync(options);
    const lookFrom = (x: number): void =>
        stage.look([
            [x, ALTITUDE, 0.3 * x],
            [x + 1000, 400, 0.3 * x + 300],
        ]);
    lookFrom(0);
    const terrain = await createEndlessAsync(stage);
    await stage.settleAsync(terrain);
    const peaks = [0, 0];
    let frames = 0;
    let framesWithoutGround = 0;
    performance.mark("measure from");
    for (let start = performance.now(), flown = 0; flown < FLIGHT; flown = ((performance.now() - start) / 1000) * SPEED) {
        lookFrom(flown / Math.hypot(1, 0.3));
        await pacedFrameAsync(stage);
        const { min, max } = terrain.getBounds();
        const reach = Vector3.Minimize(max.subtract(stage.camera.position), stage.camera.position.subtract(min));
        if (stage.counter!.triangles === 0 || Math.min(reach.x, reach.z) < VIEW_DISTANCE) framesWithoutGround++;
        const half = flown < FLIGHT / 2 ? 0 : 1;
        peaks[half] = Math.max(peaks[half], stage.counter!.allBytes);
        frames++;
    }
    performance.mark("measure to");
    await pause(100);
    return { frames, framesWithoutGround, firstHalf: peaks[0], secondHalf: peaks[1], heap: await heapBytesAsync() };
}
