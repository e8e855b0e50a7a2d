import { Ray } from "@babylonjs/core/Culling/ray.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { expect, test } from "@jest/globals";
import { build } from "esbuild";
import { contextOf } from "../../bench/context.js";
import { piecesOf } from "../../src/core/tree/chunkData.js";
import { TerrainError, TerrainSystem, VoxelSource } from "../../src/index.js";
import { startNodeThread } from "../../src/workers/nodeThread.js";
import { census, countThreads, flushDisposals, pause, useNullScene } from "../support/nullScene.js";
import { createWorld, drawnTop, GOLD, shownChunks, shownMeshes, STONE, TURF } from "./support.js";

const host = useNullScene();
const hills = (x, y, z) => (y < 6 * Math.sin(x / 9) * Math.cos(z / 13) ? 2 : 0);
const cellOf = (data) => data.span[0] / data.cells;
const FAR = { viewDistance: 512 };
const COARSE = { blockPixels: 40 };

test("a preview is drawn and refused, until a focus makes it exact with no frame", async () => {
    host.look([0, 5, 0], [300, 0, 0]);
    const { source, terrain, focusOn } = await createWorld(host.scene, FAR, COARSE);
    await host.settle(terrain);
    const region = { minX: 298, minZ: -2, maxX: 302, maxZ: 2 };
    const ray = new Ray(new Vector3(300.5, 9, 0.5), Vector3.Down());
    const answers = () => [source.getBlock(300, -1, 0), terrain.getHeightAtCoordinates(300, 0), terrain.raycast(ray)?.distance];
    expect(drawnTop(terrain, 300, 0).cell).toBeGreaterThan(1);
    expect(source.getBlock(0.9, -0.1, -0.1)).toBe(TURF);
    expect([terrain.isExactAt(300, 0), ...answers()]).toEqual([false, undefined, undefined, undefined]);
    await expect(source.setBlockAsync(300, 0, 0, STONE)).rejects.toThrow(/not exact yet.*focus/);
    expect(() => terrain.createRegionMesh(region)).toThrow(/not exact yet/);

    const focus = await focusOn(300, 0);
    expect([terrain.isExactAt(300, 0), ...answers()]).toEqual([true, TURF, 0, 9]);
    const mesh = terrain.createRegionMesh(region);
    const { minimumWorld, maximumWorld } = mesh.getBoundingInfo().boundingBox;
    expect([...minimumWorld.asArray(), ...maximumWorld.asArray()]).toEqual([298, 0, -2, 302, 0, 2]);
    expect(mesh.getVerticesData("normal")[1]).toBe(1);
    focus.dispose();
    expect(answers()).toEqual([undefined, undefined, undefined]);
});

test.each([-16, -21])("blocks are placed and dug across chunks, singly and in bulk, and are drawn (minY %i)", async (minY) => {
    host.look([3, 12, 3], [0, 0, 0]);
    const { source, terrain } = await createWorld(host.scene, { minY, viewDistance: 48 }, { blockPixels: 6 });
    await host.settle(terrain);
    await source.fillAsync({ x: 1, y: -1, z: 1 }, { x: -2, y: -3, z: -2 }, 0);
    await source.setBlocksAsync([15, 16].map((y) => ({ x: y, y, z: -17, id: GOLD })));
    await source.setBlockAsync(-16.5, -0.5, 31.5, 0);
    await source.setBlockAsync(-1, 31, -1, TURF);
    await host.settle(terrain);
    for (const [x, z, y, id] of [
        [-2, -2, -3, STONE],
        [1, 1, -3, STONE],
        [0, -1, -3, STONE],
        [2, 1, 0, TURF],
        [-3, 0, 0, TURF],
        [15, -17, 16, GOLD],
        [16, -17, 17, GOLD],
        [-17, 31, -1, STONE],
        [-1, -1, 32, TURF],
    ]) {
        expect([terrain.getHeightAtCoordinates(x, z), source.getBlock(x, y - 1, z)]).toEqual([y, id]);
        expect(drawnTop(terrain, x, z)).toEqual({ y, id, cell: 1 });
    }
});

test("a call with one bad change is refused whole", async () => {
    const { source, terrain, focusOn } = await createWorld(host.scene);
    await Promise.all([focusOn(0, 0), focusOn(400, 0)]);
    const good = { x: 0, y: 0, z: 0, id: GOLD };
    for (const [bad, cause] of [
        [{ x: 200 }, /\(200, 0, 0\) is not exact/],
        [{ y: 32 }, /outside the world.*-16 to 31/],
        [{ y: -17 }, /outside the world/],
        [{ z: NaN }, /finite/],
        [{ id: 4 }, /id 4 is unknown/],
        [{ id: 1.5 }, /id 1.5 is unknown/],
        [{ id: undefined }, /id undefined is unknown/],
    ] as any) {
        const error = await source.setBlocksAsync([good, { ...good, ...bad }]).catch((thrown) => thrown);
        expect(error).toBeInstanceOf(TerrainError);
        expect(error.message).toMatch(cause);
    }
    // Both corners are exact, and the middle is not.
    await expect(source.fillAsync(good, { ...good, x: 400 }, GOLD)).rejects.toThrow(/not exact/);
    expect([source.getBlock(0, 0, 0), source.getBlock(400, 0, 0)]).toEqual([0, 0]);
    terrain.dispose();
    expect(source.getBlock(0, -1, 0)).toBeUndefined();
    await expect(source.setBlocksAsync([good])).rejects.toThrow(/disposed/);
});

test.each([0, 1])("edits show from afar and survive eviction (previewDetail %i)", async (previewDetail) => {
    host.look([0, 25, 0], [9, 0, 9]);
    const { source, terrain } = await createWorld(host.scene, { ...FAR, previewDetail }, COARSE);
    await host.settle(terrain);
    await source.fillAsync({ x: -5, y: 0, z: 7 }, { x: -5, y: 23, z: 7 }, GOLD);
    await source.fillAsync({ x: 0, y: -8, z: -16 }, { x: 15, y: -1, z: -1 }, 0);
    const topsFrom = async (x) => {
        host.look([x, 25, 0], [0.1, 0, 0]);
        await host.settle(terrain);
        return [drawnTop(terrain, -5, 7), drawnTop(terrain, 8, -8)];
    };
    const expected = [expect.objectContaining({ y: 24, id: GOLD }), expect.objectContaining({ y: -8 })];
    const far = await topsFrom(80);
    expect(far).toEqual(expected);
    expect(far[0].cell).toBeGreaterThan(2);
    expect(await topsFrom(9000)).toEqual([undefined, undefined]);
    expect(source.getBlock(-5, 23, 7)).toBeUndefined();
    expect(await topsFrom(80)).toEqual(expected);
    expect(await topsFrom(0)).toEqual(expected);
    expect([source.getBlock(-5, 23, 7), source.getBlock(15, -8, -1), source.getBlock(15, -9, -1)]).toEqual([GOLD, 0, STONE]);
});

test("no merged block in view covers more than blockPixels, and borders are drawn just where levels meet", async () => {
    host.look([5, 12, 5], [200, 0, 120]);
    const { terrain } = await createWorld(host.scene, { ...FAR, generate: hills }, COARSE);
    for (const limit of [40, 20]) {
        terrain.blockPixels = limit;
        await host.settle(terrain);
        const { data: active, length } = host.scene.getActiveMeshes();
        const pixels = active.slice(0, length).map(({ chunkShading: { data } }) => {
            const { minX, minY, minZ, maxX, maxY, maxZ } = data.bounds;
            const eye = host.camera.position;
            const nearest = Vector3.Clamp(eye, new Vector3(minX, minY, minZ), new Vector3(maxX, maxY, maxZ));
            return cellOf(data) > 1 ? (cellOf(data) * 180) / Math.tan(host.camera.fov / 2) / Vector3.Distance(eye, nearest) : 0;
        });
        expect(Math.max(...pixels)).toBeLessThanOrEqual(limit);
        expect(Math.max(...pixels)).toBeGreaterThan(limit / 3);
        expect(terrain.stats.pixelError).toBeGreaterThan(limit / 3);
        expect(terrain.stats.pixelError).toBeLessThanOrEqual(limit);
    }

    const chunks = shownChunks(terrain);
    const counts = { bare: 0, bordered: 0 };
    for (const mesh of shownMeshes(terrain)) {
        const { data } = mesh.chunkShading;
        const [{ borderStarts }] = piecesOf(data);
        const neighbours = [0, 1, 2, 3, 4, 5].map((face) => {
            const beyond = data.origin.map(
                (least, axis) => least + (axis !== face >> 1 ? 0.5 : face & 1 ? data.span[0] + 0.5 : -0.5),
            );
            return chunks.find(({ origin, span }) =>
                beyond.every((at, axis) => at > origin[axis] && at < origin[axis] + span[0]),
            );
        });
        // A chunk that has no mesh is not in the list, so its level is unknown here.
        const countWhere = (isDrawn) =>
            neighbours.reduce((sum, other, face) => sum + (isDrawn(other) ? borderStarts[face + 1] - borderStarts[face] : 0), 0);
        const drawn = mesh.subMeshes[0].indexCount - borderStarts[0];
        expect(drawn).toBeGreaterThanOrEqual(countWhere((other) => other && cellOf(other) !== cellOf(data)));
        expect(drawn).toBeLessThanOrEqual(countWhere((other) => !other || cellOf(other) !== cellOf(data)));
        counts[drawn > 0 ? "bordered" : "bare"]++;
    }
    expect(Math.min(counts.bare, counts.bordered)).toBeGreaterThan(10);
});

async function userWorkerAsync(code) {
    const contents = `import { ServeBlocks } from "./src/worker.ts"; ${code}`;
    const { outputFiles } = await build({ stdin: { contents, resolveDir: "." }, bundle: true, write: false });
    return { createWorker: () => startNodeThread(outputFiles[0].text) };
}

const STAIRS = "(x, y, z, { rise }, { seed, step }) => (y < rise * x + seed * step ? 3 : 0)";
test.each([
    ["a function", async () => ({ generate: (x, y, _, { rise }, { seed, step }) => (y < rise * x + seed * step ? 3 : 0) })],
    [
        "a module",
        async () => ({ generateModule: `data:text/javascript,${encodeURIComponent(`export const generate = ${STAIRS}`)}` }),
    ],
    ["a worker of the user's", () => userWorkerAsync(`ServeBlocks(${STAIRS});`)],
    [
        "a worker that serves only after its first message has gone by",
        () => userWorkerAsync(`addEventListener("message", () => setTimeout(() => ServeBlocks(${STAIRS})), { once: true });`),
    ],
])("blocks can come from %s", async (_, optionsAsync) => {
    const options = { generate: undefined, seed: 4, params: { rise: 2 }, ...(await optionsAsync()) };
    const { source, terrain, focusOn } = await createWorld(host.scene, options);
    await focusOn(0, 0);
    expect([terrain.getHeightAtCoordinates(3.5, 0), source.getBlock(3, 9, 0)]).toEqual([10, GOLD]);
});

test("the built-in world is the same for a seed, and different for another", async () => {
    const heights = [];
    for (const seed of [1, 1, 2]) {
        const source = new VoxelSource({ seed, viewDistance: 64, chunkSize: 16 });
        const terrain = await TerrainSystem.CreateAsync("world", { source, soilTextureSize: 32 }, host.scene);
        await terrain.addFocus(Vector3.Zero(), 30).whenReadyAsync();
        heights.push([-20, -10, 0, 10, 20].map((x) => terrain.getHeightAtCoordinates(x, x)));
        terrain.dispose();
    }
    expect(heights[0]).not.toContain(undefined);
    expect(heights[1]).toEqual(heights[0]);
    expect(heights[2]).not.toEqual(heights[0]);
});

const captured = 5;
test.each([
    [{ chunkSize: 48 }, /chunkSize must be a power of two.*48/],
    [{ chunkSize: 256 }, /chunkSize.*8 to 128; got 256/],
    [{ maxY: -16 }, /maxY/],
    [{ viewDistance: Infinity }, /viewDistance/],
    [{ previewDetail: 0.5 }, /previewDetail/],
    [{ blocks: [] }, /blocks must be an array of 1 to 254/],
    [{ blocks: [{ name: "ice", soil: "ice" }] }, /Block 1 \("ice"\).*ice/],
    [{ blocks: [{ top: "grass" }] }, /Block 1 needs a soil/],
    [{ blocks: [{ soil: "rock", tint: null }] }, /Block 1: tint/],
    [{ generate: undefined }, /built-in world uses the block ids up to/],
    [{ generate: () => 4 }, /id 4 that the generate function returned at \(.*unknown/],
    [{ generate: (_, y) => y < 0 }, /id (true|false) that the generate/],
    [{ generate: () => JSON.parse("{") }, /generate function threw at \(.*SyntaxError/],
    [{ generate: (_, y) => Number(y < captured) }, /captured is not defined.*cannot capture a variable/],
    [{ generateModule: "a.js" }, /only one/],
])("bad options (%#) are refused, with the cause", async (options, cause) => {
    host.look([0, 5, 0], [9, 0, 9]);
    const error = await createWorld(host.scene, options).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(TerrainError);
    expect(error.message).toMatch(cause);
    expect(host.scene.transformNodes).toHaveLength(0);
});

test("a generator that fails only up close is reported, and coarse ground stays", async () => {
    const generate = (_x, y, z, _, { step }) => (step < 4 ? z.no.such : Number(y < 0));
    const { terrain, focusOn } = await createWorld(host.scene, { ...FAR, generate }, COARSE);
    const errors = [];
    terrain.onErrorObservable.add((error) => errors.push(error.message));
    host.look([0, 5, 0], [9, 0, 9]);
    await host.settle(terrain);
    expect(drawnTop(terrain, 3, 3)).toEqual({ y: 0, id: STONE, cell: 4 });
    expect(errors).toEqual([expect.stringMatching(/generate function threw/)]);
    await expect(focusOn(900, 0)).rejects.toThrow(TerrainError);
});

test("dispose leaves nothing, even in the middle of an edit", async () => {
    host.look([0, 5, 0], [9, 0, 9]);
    host.scene.render();
    const before = census(host.scene);
    const { source, terrain } = await createWorld(host.scene, {}, COARSE);
    await host.settle(terrain);
    await source.setBlockAsync(0, -1, 0, 0);
    terrain.addFocus(new Vector3(900, 0, 0), 100);
    terrain.dispose();
    host.scene.render();
    for (let tries = 0; tries < 200 && countThreads() > 0; tries++) await pause(10);
    await flushDisposals(host.engine);
    expect([countThreads(), census(host.scene)]).toEqual([0, before]);
});

test("a focus keeps to its limit when the terrain shrinks", async () => {
    const { terrain } = await createWorld(host.scene, { generate: hills, minY: -1, maxY: 0 });
    const focus = terrain.addFocus(Vector3.Zero(), 8);
    terrain.scaling.setAll(0.01);
    await focus.whenReadyAsync();
    expect([5, 7].map((x) => terrain.isExactAt(x, 0))).toEqual([true, false]);
});

test("a node that is split at once is only drafted, and is built in full before it is drawn again", async () => {
    host.look([0, 5, 0], [300, 0, 0]);
    const { terrain } = await createWorld(host.scene, { ...FAR, generate: hills }, COARSE);
    await host.settle(terrain);
    const { tree } = contextOf(terrain).renderer;
    const descendants = (nodes) => nodes.flatMap((node) => [node, ...descendants(node.children ?? [])]);
    const drafts = descendants(tree.roots).filter((node) => node.draft);
    expect(drafts.length).toBeGreaterThan(0);
    expect(drafts.filter((node) => !node.isSplit || cellOf(node.data) !== 2 * node.blockSize)).toEqual([]);

    terrain.blockPixels = 400;
    do {
        host.scene.render();
        expect(tree.selection.chosen.toArray().filter((node) => cellOf(node.data) !== node.blockSize)).toEqual([]);
        await pause(2);
    } while (!tree.isSettled);
    expect(tree.selection.chosen.toArray().some((node) => drafts.includes(node))).toBe(true);
});
