import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { checksumOf } from "../../src/core/formats/checksum.js";
import { decodeTileAsync } from "../../src/core/formats/tiles/decodeTile.js";
import { encodeTileAsync } from "../../src/core/formats/tiles/encodeTile.js";
import { packGlb, unpackGlb } from "../../src/core/formats/tiles/glb.js";
import { readTileset } from "../../src/core/formats/tiles/readTileset.js";
import { bakeAsync, encode, patch } from "../tiles/support.js";
import { changed, damagedBytes, jsonChanges, outcomeOf, runs } from "./support.js";

const { json: tileset, grid } = await bakeAsync(1);
const url = new URL("https://example.test/world/tileset.json");

test.each([true, false])("a damaged tile gives a sound part or a TerrainError (compressed: %s)", async (compress) => {
    const file = await encodeTileAsync({ ...patch(8, -16, 64), firstSkirtIndex: 9 }, compress ? grid : undefined, { compress });
    const { json, data }: any = unpackGlb(file);
    // With the checksum put right, the damage reaches the decoder.
    const resealed = damagedBytes(data).map((bytes) => {
        const checksum = [["asset", "extras", "babylonTerrainSystem", "checksum"], checksumOf(bytes)];
        return packGlb(changed(json, [checksum]), bytes);
    });
    const misdescribed = jsonChanges(json).map((changes) => packGlb(changed(json, changes), data));
    const property = fc.asyncProperty(fc.oneof(damagedBytes(file), resealed, misdescribed), async (bytes) => {
        const part = await outcomeOf(() => decodeTileAsync(bytes, 0));
        if (part instanceof Error) return;
        const vertices = part.positions.length / 3;
        expect(part.positions.every(Number.isFinite) && part.indices.every((index) => index < vertices)).toBe(true);
        for (const bytes of [part.normals, part.sky, part.colors]) expect(bytes?.length ?? 4 * vertices).toBe(4 * vertices);
    });
    await fc.assert(property, runs(200));
});

test("a damaged tileset gives a sound tree or a TerrainError", async () => {
    const isSound = ({ bounds, error, uri, children }) =>
        [error, ...Object.values(bounds)].every(Number.isFinite) &&
        new URL(uri, url).href.startsWith("https://example.test/world/") &&
        children.every((child) => child.error <= error && isSound(child));
    const misdescribed = jsonChanges(tileset, ["..", "a/../..", "\t//a", "ADD"]).map((changes) =>
        encode(changed(tileset, changes)),
    );
    const property = fc.asyncProperty(fc.oneof(damagedBytes(encode(tileset)), misdescribed), async (bytes) => {
        const read = await outcomeOf(() => readTileset(bytes, url, false));
        expect(read instanceof Error || isSound(read.root)).toBe(true);
    });
    await fc.assert(property, runs(200));
});

test.each([
    [["root", "refine"], "ADD", /refine is "ADD"/],
    [["extensionsRequired"], ["3DTILES_implicit_tiling"], /needs the extension "3DTILES_implicit_tiling"/],
    [["root", "refine"], JSON.parse(`{"toString":1}`), /refine/],
])("a tileset with %j set to %j is refused", async (path, value, message) => {
    expect((await outcomeOf(() => readTileset(encode(changed(tileset, [[path, value]])), url, true))).message).toMatch(message);
});

test("no tile is written with the index that restarts strips", async () => {
    await expect(encodeTileAsync(patch(0, 0, 255, 255), undefined)).rejects.toThrow(/at most 65535 vertices/);
});
