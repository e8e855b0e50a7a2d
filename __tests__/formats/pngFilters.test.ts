import { expect, test } from "@jest/globals";
import { decode } from "fast-png";
import { deflateSync } from "node:zlib";
import { readPngPixels } from "../../src/core/formats/png.js";
import { sequence } from "./support/load.js";
import { writePng } from "./support/write.js";

test.each([
    [8, 0, 1],
    [16, 0, 1],
    [8, 2, 3],
    [16, 6, 4],
])("every filter is undone as fast-png does it (%i bits, colour type %i)", (depth, colourType, channels) => {
    const [columns, rows] = [23, 20];
    const line = (y) => [(y + 4) % 5, ...sequence((columns * channels * depth) / 8, (i) => (i * i * 31 + y * 17) % 253)];
    const pixels = deflateSync(Buffer.from(sequence(rows, (y) => y).flatMap(line)));
    const file = writePng({ columns: 1, rows: 1, samples: [0], claims: [columns, rows], depth, colourType, pixels });
    expect([...readPngPixels(file, "", () => {}).data]).toEqual([...decode(file).data]);
});
