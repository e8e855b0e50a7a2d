import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import { afterAll, afterEach, beforeAll, beforeEach, expect, jest } from "@jest/globals";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { HeightmapSource, MeshSource, ProceduralSource, TilesSource, VoxelSource } from "../../src/index.js";
import { hills } from "../editing/support.js";
import { boulder } from "../support/meshes.js";
import { grid } from "../support/terrains.js";
import { bakeAsync } from "../tiles/support.js";

/** Every source has ground round this place. */
export const SPOT = new Vector3(-30, 0, 20);

function onGround(terrain, step) {
    const [x, z] = [SPOT.x + 2 * (step % 4) - 3, SPOT.z + 2 * (step >> 2) - 3];
    return new Vector3(x, terrain.getHeightAtCoordinates(x, z), z);
}

const sculpt = (terrain, step) => terrain.sculptAsync({ mode: "raise", center: onGround(terrain, step), radius: 3 });
const paint = (terrain, step) =>
    terrain.paintAsync({ soil: step % 2 ? "rock" : "sand", center: onGround(terrain, step), radius: 6 });

/** For each source, how to make a small one, and an edit that queries show and that differs with each step up to 15. */
export function useSources() {
    const folder = mkdtempSync(join(tmpdir(), "faults-"));
    beforeAll(async () => {
        mkdirSync(join(folder, "tiles"));
        for (const [name, bytes] of (await bakeAsync(2)).files) writeFileSync(join(folder, name), bytes);
    });
    afterAll(() => rmSync(folder, { recursive: true }));
    const height = (x, z, _params, { seed }) => 20 + 6 * Math.sin(x / 9 + seed) * Math.cos(z / 13);
    const generate = (x, y, _z, _params, { seed }) => (y < 8 + seed + 2 * Math.sin(x / 9) ? 1 : 0);
    return [
        { name: "a heightmap", open: () => new HeightmapSource(grid(81, 81, hills)), edit: sculpt },
        {
            name: "a generated world",
            open: () => new ProceduralSource({ height, width: 128, cellSize: 1 }),
            isGenerated: true,
            edit: sculpt,
        },
        {
            name: "a mesh",
            open: (scene) => new MeshSource(boulder(14, 8, scene).setAbsolutePosition(SPOT), { occlusion: false }),
            edit: paint,
        },
        { name: "tiles", open: () => new TilesSource(join(folder, "tileset.json")), edit: paint },
        {
            name: "voxels",
            isGenerated: true,
            open: () =>
                new VoxelSource({ generate, blocks: [{ soil: "loam" }], viewDistance: 40, chunkSize: 16, minY: 0, maxY: 32 }),
            edit(terrain, step) {
                const corner = onGround(terrain, step);
                return terrain.source.fillAsync(corner, corner.add(new Vector3(1, 0, 1)), 1);
            },
        },
    ];
}

/** Watches the library's threads. `doom(count, after)` kills the workers that get the next `count` messages, after sparing `after`. */
export function useWorkers() {
    const threads: any = process.getBuiltinModule("node:worker_threads");
    const { Worker } = threads;
    const plan = { count: 0, after: 0 };
    const workers = {
        living: new Set<any>(),
        killed: 0,
        doom: (count, after = 0) => Object.assign(plan, { count, after }),
    };
    beforeEach(() => {
        workers.doom(0);
        workers.killed = 0;
        threads.Worker = class extends Worker {
            constructor(...args) {
                super(...args);
                workers.living.add(this.on("exit", () => workers.living.delete(this)));
            }

            postMessage(...args) {
                if (!this.isDoomed && plan.after-- <= 0 && plan.count-- > 0) {
                    this.isDoomed = true;
                    workers.killed++;
                    this.terminate();
                }
                if (!this.isDoomed) super.postMessage(...args);
            }
        };
    });
    afterEach(() => void (threads.Worker = Worker));
    return workers;
}

export function forbidLogging() {
    let spies;
    beforeEach(
        () => void (spies = [jest.spyOn(Logger, "Warn"), jest.spyOn(Logger, "Error"), jest.spyOn(process, "emitWarning")]),
    );
    afterEach(() => {
        const calls = spies.flatMap((spy) => spy.mock.calls);
        jest.restoreAllMocks();
        expect(calls).toEqual([]);
    });
}
