import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { expect, test } from "@jest/globals";
import { TerrainError } from "../../src/index.js";
import { useNullScene } from "../support/nullScene.js";

const host = useNullScene();
const PLAIN = { soils: [{ name: "loam", albedo: Color3.Gray() }], soilTextureSize: 32 };
const samples = (...bytes) => Uint8Array.from(Array(9).fill(bytes).flat());

test.each([
    ["map.asc", "ncols 3 nrows 3 cellsize 10 258 258 258 258 258 258 258 258 258", {}],
    ["map.r16", samples(2, 1), { maxHeight: 65535 }],
    ["map.hgt", samples(1, 2), {}],
])("%s is read by a worker of its own, which also reports a damaged file", async (name, content, options) => {
    const open = (part) => host.heightmap(new File([part], name), { width: 20, ...options }, PLAIN);
    expect((await open(content)).getHeightAtCoordinates(1, 2)).toBeCloseTo(258, 3);
    const refusal = await open(content.slice(0, -5)).catch((error) => error);
    expect(refusal).toBeInstanceOf(TerrainError);
    expect(refusal.message).toContain(name);
});

test("an array of the wrong length is refused", async () => {
    const opening = host.heightmap({ heights: new Float32Array(5), columns: 2, rows: 3 }, {}, PLAIN);
    await expect(opening).rejects.toThrow(/length of heights is 5.*need 6 values/);
});
