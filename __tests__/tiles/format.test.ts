import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "@jest/globals";
import { decodeTileAsync } from "../../src/core/formats/tiles/decodeTile.js";
import { encodeTileAsync } from "../../src/core/formats/tiles/encodeTile.js";
import { checksumOf } from "../../src/core/formats/checksum.js";
import { packGlb, unpackGlb } from "../../src/core/formats/tiles/glb.js";
import { readTileset } from "../../src/core/formats/tiles/readTileset.js";
import { writeTileset } from "../../src/core/formats/tiles/tileset.js";
import { gridOver } from "../../src/core/mesh/meshData.js";
import { TerrainError } from "../../src/core/terrainError.js";
import { bakeAsync, boundsOf, encode, patch, trianglesOf } from "./support.js";

const { validateBytes } = createRequire(import.meta.url)("gltf-validator");
const URL_OF_TILESET = new URL("https://example.test/world/tileset.json");
const part = patch(8, -16, 64, 8);
const grid = gridOver(boundsOf(part.positions));
const empty = { positions: new Float32Array(), normals: new Int8Array(), indices: new Uint16Array() };
const exactBytes = (of) => (vertex) => [
    of.normals[4 * vertex + 3],
    of.sky[4 * vertex + 3],
    ...of.colors.subarray(4 * vertex, 4 * vertex + 4),
];
const degreesFrom = (a, b) =>
    (Math.acos((a[0] * b[0] + a[1] * b[1] + a[2] * b[2]) / Math.hypot(a[0], a[1], a[2]) / Math.hypot(...b)) * 180) / Math.PI;

describe("a tile", () => {
    const forms = [true, false].flatMap((compress) => [true, false].map((hasGrid) => ({ compress, hasGrid })));
    test.each(forms)("is valid glTF, and comes back as it went: %j", async ({ compress, hasGrid }) => {
        const bytes = await encodeTileAsync(part, hasGrid ? grid : undefined, { compress });
        expect((await validateBytes(bytes)).issues).toMatchObject({ numErrors: 0, numWarnings: 0 });
        const back = await decodeTileAsync(bytes);
        expect(trianglesOf(back, exactBytes(back))).toEqual(trianglesOf(part, exactBytes(part)));
        expect(degreesFrom(back.normals, [-31, 122, -15])).toBeLessThan(1);
        expect(degreesFrom(back.sky, [40, 117, -30])).toBeLessThan(8);
        expect(part).toEqual(patch(8, -16, 64, 8));
    });

    test("may be empty", async () => {
        const bytes = await encodeTileAsync(empty, grid);
        expect((await validateBytes(bytes)).issues).toMatchObject({ numErrors: 0, numWarnings: 0 });
        expect(await decodeTileAsync(bytes)).toEqual(empty);
    });

    test("keeps its skirts last", async () => {
        const back = await decodeTileAsync(await encodeTileAsync({ ...part, firstSkirtIndex: 99 }, grid));
        const skirts = (of) => trianglesOf({ ...of, indices: of.indices.subarray(99) });
        expect(back.firstSkirtIndex).toBe(99);
        expect(skirts(back)).toEqual(skirts(part));
    });

    test.each([undefined, 0, 2] as const)("still faces up with axis %s mirrored", async (mirror) => {
        const { positions, indices, normals, sky } = await decodeTileAsync(await encodeTileAsync(part, grid), mirror);
        const [a, b, c] = [0, 1, 2].map((corner) => positions.subarray(3 * indices[corner]));
        expect((c[2] - a[2]) * (b[0] - a[0]) - (c[0] - a[0]) * (b[2] - a[2])).toBeGreaterThan(0);
        const mirrored = (vector) => vector.map((value, axis) => (axis === mirror ? -value : value));
        expect(degreesFrom(normals, mirrored([-31, 122, -15]))).toBeLessThan(1);
        expect(degreesFrom(sky, mirrored([40, 117, -30]))).toBeLessThan(8);
    });

    test("is not written with a vertex off its grid", async () => {
        await expect(encodeTileAsync(patch(-8, 0, 4), grid)).rejects.toThrow(/x = -\d+, which its grid cannot hold/);
    });

    test("has the checksum of zlib", () => {
        expect(checksumOf(encode("Wikipedia"))).toBe(0x11e60398);
        const bytes = new Uint8Array(100_000).fill(255);
        expect(checksumOf(bytes)).toBe(process.getBuiltinModule("node:zlib").deflateSync(bytes).subarray(-4).readUInt32BE());
    });

    test.each([
        [/not written by/, (json) => delete json.asset.extras],
        [/version 2.*update/, (json) => (json.asset.extras.babylonTerrainSystem.version = 2)],
        [/number of vertices/, (json) => (json.accessors[1].count = 2 ** 31)],
        [/number of indices/, (json) => (json.accessors[0].count = 3e9)],
        [/accessors/, (json) => json.accessors[2].count--],
        [/buffer views/, (json) => (json.bufferViews[1].extensions.EXT_meshopt_compression.byteLength = 1e9)],
        [/compression/, (json) => (json.bufferViews[1].extensions.EXT_meshopt_compression.filter = "COLOR")],
        [/transform/, (json) => (json.nodes[0].scale = [1, null, 1])],
        [/skirts/, (json) => (json.asset.extras.babylonTerrainSystem.firstSkirtIndex = 1e6)],
        [/damaged/, (json) => delete json.meshes],
    ])("is refused with %s", async (message, spoil) => {
        const { json, data } = unpackGlb(await encodeTileAsync(part, grid));
        spoil(json);
        await expect(decodeTileAsync(packGlb(json as object, data))).rejects.toThrow(message);
    });

    test("cut anywhere, or with any byte of its data changed, gives a TerrainError; and no change gives another kind", async () => {
        const bytes = await encodeTileAsync(patch(8, 0, 4, 2), grid);
        const dataStart = bytes.length - unpackGlb(bytes).data.length;
        const isRefused = (input) =>
            decodeTileAsync(input).then(
                () => false,
                (error) => error instanceof TerrainError || error,
            );
        const wrong: unknown[] = [];
        for (let at = 0; at < bytes.length; at++) {
            const changed = await isRefused(bytes.with(at, bytes[at] ^ 1));
            if (changed !== true && (changed !== false || at >= dataStart)) wrong.push([at, changed]);
            if ((await isRefused(bytes.subarray(0, at))) !== true) wrong.push([at, "cut"]);
        }
        expect(wrong).toEqual([]);
    });
});

describe("a tileset", () => {
    test("has boxes with z up that hold the snapped vertices, and errors that count the snapping", async () => {
        const rough = { ...part, positions: part.positions.map((value) => value * 31.7 + 0.013) };
        const leaf = { bounds: boundsOf(rough.positions), error: 0, children: [] };
        const coarse = gridOver(leaf.bounds)!;
        const info = { grid: coarse, doubleSided: "none" } as const;
        const json: any = writeTileset(
            { ...leaf, error: 1, children: [leaf] },
            () => "a.glb",
            () => 1,
            info,
        );
        const held = boundsOf((await decodeTileAsync(await encodeTileAsync(rough, coarse))).positions);
        const [x, y, z, halfX, , , , halfY, , , , halfZ] = json.root.boundingVolume.box;
        expect([x - halfX, x + halfX, y - halfY, y + halfY, z - halfZ, z + halfZ]).toEqual([
            held.minX,
            held.maxX,
            -held.maxZ,
            -held.minZ,
            held.minY,
            held.maxY,
        ]);
        expect(json.root.geometricError).toBeCloseTo(1 + (coarse.step * Math.sqrt(3)) / 2, 3);
        expect(json).toMatchObject({ asset: { version: "1.1" }, root: { refine: "REPLACE", children: [{ geometricError: 0 }] } });
        expect(readTileset(encode(json), URL_OF_TILESET, true).root.bounds).toEqual({ ...held });
    });

    test("reads the same with a byte order mark, CRLF or UTF-16", async () => {
        const { json } = await bakeAsync(1);
        const text = `\ufeff${JSON.stringify(json, null, 2).replaceAll("\n", "\r\n")}`;
        for (const bytes of [encode(text), Buffer.from(text, "utf16le")]) {
            expect(readTileset(bytes, URL_OF_TILESET, false)).toEqual(readTileset(encode(json), URL_OF_TILESET, false));
        }
    });

    const readChanged = async (change) => {
        const { json } = await bakeAsync(0);
        const changed = change(json);
        return readTileset(encode(typeof changed === "string" ? changed : json), URL_OF_TILESET, true);
    };

    test.each([
        [/cut short/, (json) => JSON.stringify(json).slice(0, -9)],
        [/web page/, () => "<!doctype html>"],
        [/not JSON/, () => "glTF"],
        [/not a 3D Tiles tileset/, () => "null"],
        [/not written by/, (json) => delete json.extras],
        [/version 7.*update/, (json) => (json.extras.babylonTerrainSystem.version = 7)],
        [/boundingVolume/, (json) => json.root.boundingVolume.box.pop()],
        [/geometricError/, (json) => (json.root.geometricError = -1)],
        [/content/, (json) => (json.root.children = [null])],
        [/length/, (json) => (json.root.extras.bytes = 1e12)],
        [/transform/, (json) => (json.root.transform = [2])],
        [
            /children/,
            (json) =>
                (json.root = Array.from({ length: 99 }).reduce((child) => ({ ...json.root, children: [child] }), json.root)),
        ],
    ])("is refused with %s", async (message, change) => {
        const error = await readChanged(change).catch((thrown) => thrown);
        expect(error).toBeInstanceOf(TerrainError);
        expect(error.message).toMatch(message);
    });

    test("names tiles only under its own folder", async () => {
        const readWith = (uri) => readChanged((json) => void (json.root.content.uri = uri));
        const outside = ["../a.glb", "a/../../a.glb", "/a.glb", "../world2/a.glb", "%2e%2e/a.glb", "..%2fa.glb", "..\\a.glb"];
        for (const uri of [...outside, "//other.test/world/a.glb", "https://other.test/a.glb", "file:///a.glb", "http://"]) {
            await expect(readWith(uri)).rejects.toThrow(/outside its own folder/);
        }
        for (const uri of ["./a.glb", "my tiles/é.glb?v=2", "/world/a.glb"]) expect((await readWith(uri)).root.uri).toBe(uri);
    });

    test("may have 50,000 tiles", async () => {
        const { root } = await readChanged((json) => {
            const groupOf = (count, child) => ({ ...json.root, children: Array(count).fill(child) });
            json.root = groupOf(200, groupOf(250, json.root));
        });
        expect(root.children.flatMap((child) => child.children).length).toBe(50_000);
    });
});

// These files stand for those on users' servers. Never write them again.
test("version 1 still opens", async () => {
    const url = pathToFileURL("__tests__/tiles/version1/tileset.json");
    const { root, doubleSided, hasTileMap } = readTileset(readFileSync(url), url, true);
    expect({ doubleSided, hasTileMap }).toEqual({ doubleSided: "some", hasTileMap: true });
    expect(root.bounds).toMatchObject({ minX: 8, maxX: 24, minZ: -16, maxZ: -8 });
    expect(root.error).toBeCloseTo(2, 2);
    const [whole, left, right] = await Promise.all(
        [root, ...root.children].map(({ uri }) => decodeTileAsync(readFileSync(new URL(uri, url)))),
    );
    for (const [found, wanted] of [
        [whole, patch(8, -16, 8, 1)],
        [left, patch(8, -16, 8, 2)],
        [right, patch(16, -16, 8, 2)],
    ]) {
        expect(trianglesOf(found, exactBytes(found))).toEqual(trianglesOf(wanted, exactBytes(wanted)));
        expect(degreesFrom(found.normals, [-31, 122, -15])).toBeLessThan(1);
        expect(degreesFrom(found.sky, [40, 117, -30])).toBeLessThan(8);
    }
    expect(left.firstSkirtIndex).toBe(18);
});
