import { expect, test } from "@jest/globals";
import { decode } from "fast-png";
import { toPngUrl } from "../../src/inspector/pngUrl.js";

test("a thumbnail is a valid PNG of the middle of its tile, without the heights in alpha", () => {
    const pixels = Uint8Array.from({ length: 4 * 4 * 4 }, (_, at) => at);
    const [prefix, base64] = toPngUrl(pixels, 4, 4, 2).split(",");
    const { width, height, data } = decode(Buffer.from(base64, "base64"), { checkCrc: true });
    expect([prefix, width, height]).toEqual(["data:image/png;base64", 2, 2]);
    expect([...data]).toEqual([20, 21, 22, 24, 25, 26, 36, 37, 38, 40, 41, 42]);
});
