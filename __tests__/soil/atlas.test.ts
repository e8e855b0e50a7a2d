import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { layOutAtlas } from "../../src/core/soil/atlasLayout.js";
import { buildAtlasTile } from "../../src/core/soil/atlasTile.js";
import { toRgba } from "../../src/core/formats/toRgba.js";
import { packSoil } from "../../src/core/soil/soilImages.js";
import { TILING_PERIOD, writeSoilRows } from "../../src/material/soilTable.js";
import { hash } from "../support/terrains.js";

const greyImage = (columns, rows, value) => ({
    data: new Uint8Array(4 * columns * rows).map((_, at) => value((at >> 2) % columns, Math.floor(at / 4 / columns))),
    columns,
    rows,
});
const pack = (image, size, more = {}) =>
    packSoil({ albedo: image, height: image, roughness: 1, invertNormalY: false, ...more }, size);
const channelOf = (pixels, channel) => [...pixels].filter((_, at) => at % 4 === channel);
const checkered = (x, y) => 255 * ((x + y) & 1);

test("the layout has the fewest columns that fit, and every level's tiles start on whole texels", () => {
    const sizes = fc.constantFrom(32, 128, 512, 1024);
    fc.assert(
        fc.property(
            fc.integer({ min: 1, max: 32 }),
            sizes,
            fc.integer({ min: 1, max: 10 }),
            fc.constantFrom(16384, 12000),
            (count, size, wanted, limit) => {
                const { columns, rows, width, height, levels, gutterX, gutterY } = layOutAtlas(count, size, wanted, limit);
                const pitch = size + 2 * gutterY;
                expect(columns * rows).toBeGreaterThanOrEqual(count);
                expect(Math.max(width, height)).toBeLessThanOrEqual(limit);
                expect(Math.ceil(count / (columns - 1)) * pitch).toBeGreaterThan(limit);
                expect([gutterY >> (levels - 1), pitch % 2 ** (levels - 1), gutterX]).toEqual([1, 0, columns > 1 ? gutterY : 0]);
            },
        ),
    );
    expect(() => layOutAtlas(32, 2048, 4, 8192)).toThrow(/32 soils of 2048.*8192.*soilTextureSize/);
});

test("mips average colour in linear light, and height as it is", () => {
    const tile = buildAtlasTile(pack(greyImage(32, 32, checkered), 32), layOutAtlas(1, 32, 4, 4096), false);
    expect(tile.albedoHeight).toHaveLength(4);
    for (const level of tile.albedoHeight.slice(1)) {
        expect(new Set(channelOf(level, 0))).toEqual(new Set([188]));
        expect(channelOf(level, 3).filter((height) => Math.abs(height - 127.5) > 0.5)).toEqual([]);
    }
    expect(tile.color).toEqual([188, 188, 188]);
});

test("at every level, the gutter continues the tile from its other side", () => {
    const layout = layOutAtlas(4, 32, 3, 100);
    const tile = buildAtlasTile(
        pack(
            greyImage(32, 32, (x, y) => 255 * hash(x, y)),
            32,
        ),
        layout,
        true,
    );
    expect(layout.columns).toBe(2);
    tile.albedoHeight.forEach((pixels, level) => {
        const [size, side, reds] = [32 >> level, 40 >> level, channelOf(pixels, 0)];
        expect(reds).toHaveLength(side * side);
        expect(reds).toEqual(reds.map((_, at) => reds[(Math.floor(at / side) % size) * side + ((at % side) % size)]));
    });
});

test("resizing keeps the light of fine detail, wraps round the edges, and turns the top row last", () => {
    for (const [columns, rows] of [
        [256, 256],
        [300, 170],
    ]) {
        const reds = channelOf(pack(greyImage(columns, rows, checkered), 32).albedoHeight, 0);
        expect(reds.filter((red) => Math.abs(red - 188) > 2)).toEqual([]);
    }
    const across = channelOf(
        pack(
            greyImage(2, 1, (x) => 200 * x),
            4,
        ).albedoHeight,
        3,
    );
    expect(across.slice(0, 4)).toEqual([50, 50, 150, 150]);
    expect(
        channelOf(
            pack(
                greyImage(2, 2, (x, y) => 10 * x + 100 * y),
                2,
            ).albedoHeight,
            0,
        ),
    ).toEqual([100, 110, 0, 10]);
});

test("a normal map with green down is turned over, and roughness comes from an image or a number", () => {
    const image = greyImage(1, 1, () => 160);
    const texel = (more) => [0, 1, 3].map((channel) => pack(image, 1, more).normalRoughness[channel]);
    expect(texel({ roughness: 0.2 })).toEqual([128, 128, 51]);
    expect(texel({ normal: image, roughness: image })).toEqual([160, 160, 160]);
    expect(texel({ normal: image, invertNormalY: true })).toEqual([160, 96, 255]);
});

test("grey and 16-bit images become RGBA bytes", () => {
    const convert = (data, channels, fullScale) => [...toRgba({ data, columns: 1, rows: 1, channels, fullScale } as any).data];
    expect(convert([7], 1, 255)).toEqual([7, 7, 7, 255]);
    expect(convert([65535, 257 * 3], 2, 65535)).toEqual([255, 255, 255, 3]);
    expect(convert([1, 2, 3], 3, 255)).toEqual([1, 2, 3, 255]);
});

test("both scales of a tile repeat with the tiling period, and its size changes by at most 1%", () => {
    fc.assert(
        fc.property(fc.double({ min: 0.5, max: 48, noNaN: true }), (tileSize) => {
            const table = new Float32Array(8);
            writeSoilRows(table, 0, { tileSize, isTextured: true, isVaried: true, color: [0, 0, 0], roughness: 1 });
            expect(Math.abs(table[0] * tileSize - 1)).toBeLessThanOrEqual(0.01001);
            for (const repeats of table.slice(0, 2))
                expect(repeats * TILING_PERIOD).toBeCloseTo(Math.round(repeats * TILING_PERIOD), 2);
        }),
    );
});
