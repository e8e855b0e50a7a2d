import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { readFileSync } from "node:fs";
import { packArray } from "../../src/plugins/saving/format/packedArrays.js";
import { fromPlainJson } from "../../src/plugins/saving/format/plainJson.js";
import { TerrainSystem } from "../../src/index.js";
import { readSave } from "../../src/plugins/saving/readSave.js";
import { useNullScene } from "../support/nullScene.js";
import { flat } from "../voxel/support.js";
import { changed, damagedBytes, jsonChanges, outcomeOf, runs } from "./support.js";

const host = useNullScene();
const saves = JSON.parse(readFileSync("__tests__/fixtures/firstSaves.json", "utf8"));
const supplies = { height: (x) => x / 4, generate: flat };
const MARKED = [
    ...["NaN", "Infinity"].map((value) => ({ $: "number", value })),
    ...[new Float64Array(12).fill(1e300), new Int32Array(4).fill(-(2 ** 31)), new Uint8Array()].map(packArray),
    { $: "file" },
];

test.each(Object.keys(saves))("a damaged save is read, or gives a TerrainError: %s", async (name) => {
    const texts = fc.oneof(
        jsonChanges(saves[name], MARKED).map((changes) => JSON.stringify(changed(saves[name], changes))),
        damagedBytes(Buffer.from(JSON.stringify(saves[name]))).map((bytes) => Buffer.from(bytes).toString()),
    );
    const property = fc.asyncProperty(texts, async (text) => {
        const read = await outcomeOf(() => readSave(text, host.scene, "", supplies));
        expect(read instanceof Error || read.options.source).toBeTruthy();
    });
    await fc.assert(property, runs(100));
});

// Each of these starts workers, so there are few unless FUZZ asks for more.
test.each(Object.keys(saves))("a damaged save opens, or gives a TerrainError and leaves no node: %s", async (name) => {
    host.look([0, 200, -50], [0, 100, 0]);
    const property = fc.asyncProperty(jsonChanges(saves[name].terrain, MARKED), async (changes) => {
        const save = { ...saves[name], terrain: changed(saves[name].terrain, changes) };
        const terrain = await outcomeOf(() => TerrainSystem.ParseAsync(save, host.scene, "", supplies));
        if (!(terrain instanceof Error)) {
            host.scene.render();
            await outcomeOf(() => [terrain.getSoilAtCoordinates(-10, 10), terrain.serialize()]);
            terrain.dispose();
        }
        expect(host.scene.getNodes().length).toBe(host.scene.cameras.length);
    });
    await fc.assert(property, runs(1));
});

const CLAIM = { length: 3 * 16000 ** 2, byteLength: 4, BYTES_PER_ELEMENT: 4 };
test.each([
    [/heights are no array/, { input: CLAIM }],
    [/heights are no array/, { input: { heights: { length: 16000 ** 2 }, columns: 16000, rows: 16000 } }],
    [/offsets are no array/, { options: { offsets: { values: CLAIM, columns: 16000, rows: 16000 } } }],
    [/meshes are not valid/, { kind: "mesh", meshes: [{ positions: CLAIM, indices: CLAIM }] }],
    [/does not fit its data/, { input: { ...packArray(new Uint8Array(9)), length: 2 ** 29 } }],
    [/ends early/, { input: { ...packArray(new Uint8Array(9)), length: 99 } }],
])("a length that is only claimed is refused with %s (%#)", async (message, source) => {
    const { terrain } = saves.heightmap;
    const save = { ...saves.heightmap, terrain: { ...terrain, source: { ...terrain.source, ...source } } };
    expect((await outcomeOf(() => TerrainSystem.ParseAsync(save, host.scene))).message).toMatch(message);
});

test("an array with damaged data comes back whole, or not at all", async () => {
    const values = Float32Array.from({ length: 500 }, (_, index) => (index * index) % 97);
    const packed = packArray(values);
    const property = fc.asyncProperty(damagedBytes(Buffer.from(packed.data, "base64")), async (bytes) => {
        const input = { ...packed, data: Buffer.from(bytes).toString("base64") };
        const read = await Promise.resolve(input)
            .then(fromPlainJson)
            .catch(() => values);
        expect(Buffer.from((read as Float32Array).buffer).equals(Buffer.from(values.buffer))).toBe(true);
    });
    await fc.assert(property, runs(100));
});
