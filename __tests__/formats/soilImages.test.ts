// Each of pictures/ is 40 × 24 pixels of `colorAt`, written by libvips.
import { afterEach, beforeEach, describe, expect, test } from "@jest/globals";
import { readFileSync } from "node:fs";
import { openPoolAsync } from "../../src/workers/workerPool.js";
import { useBrowser } from "../support/browser.js";

const colorAt = (x, y) => [6 * x, 10 * y, x < 10 && y < 8 ? 220 : 40, Math.min(255, 7 * x)];
const picture = (name) => readFileSync(`__tests__/formats/pictures/${name}`);
const worstDifference = (ours, theirs) => Math.max(...theirs.map((byte, at) => Math.abs(byte - ours[at])));

let lifetime, pool;
beforeEach(async () => {
    lifetime = new AbortController();
    pool = await openPoolAsync("soil", { signal: lifetime.signal }, 1);
});
afterEach(() => lifetime.abort());

const decode = (bytes) => pool.runAsync((worker) => worker.decode({ bytes: new Uint8Array(bytes), label: "the map" }));
const refusal = (bytes) => decode(bytes).then(JSON.stringify, (error) => error.message);

/** Puts a segment right after the start of a JPEG. */
function withSegment(jpeg, marker, body) {
    return Buffer.concat([jpeg.subarray(0, 2), Buffer.of(0xff, marker, 0, body.length + 2), body, jpeg.subarray(2)]);
}

function withOrientation(jpeg, orientation, byteOrder) {
    const tiff = {
        MM: `4d4d002a 00000008 0001 0112 0003 00000001 000${orientation}0000 00000000`,
        II: `49492a00 08000000 0100 1201 0300 01000000 0${orientation}000000 00000000`,
    }[byteOrder];
    return withSegment(jpeg, 0xe1, Buffer.concat([Buffer.from("Exif\0\0"), Buffer.from(tiff.replaceAll(" ", ""), "hex")]));
}

function withSize(jpeg, columns, rows) {
    const frame = jpeg.indexOf(Buffer.of(0xff, 0xc0));
    jpeg.writeUInt16BE(rows, frame + 5);
    jpeg.writeUInt16BE(columns, frame + 7);
    return jpeg;
}

describe("beside Chromium's own decoders", () => {
    const session = useBrowser();

    async function expectAsInChromium(bytes, tolerance) {
        const theirs = await session.run(
            async (bytes) => {
                const bitmap = await createImageBitmap(new Blob([new Uint8Array(bytes)]), { colorSpaceConversion: "none" });
                const { width, height } = bitmap;
                const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
                context.drawImage(bitmap, 0, 0);
                return { size: [width, height], data: [...context.getImageData(0, 0, width, height).data] };
            },
            [...bytes],
        );
        const ours = await decode(bytes);
        expect([ours.columns, ours.rows]).toEqual(theirs.size);
        expect(worstDifference(ours.data, theirs.data)).toBeLessThanOrEqual(tolerance);
    }

    test("baseline, progressive, grey and CMYK JPEGs, and a lossy WebP, have the same pixels", async () => {
        for (const name of ["baseline.jpg", "progressive.jpg", "grey.jpg", "lossy.webp"])
            await expectAsInChromium(picture(name), 1);
        await expectAsInChromium(picture("cmyk.jpg"), 3);
    });

    test("a JPEG is turned by each EXIF orientation, in either byte order", async () => {
        for (let orientation = 0; orientation <= 9; orientation++)
            await expectAsInChromium(withOrientation(picture("baseline.jpg"), orientation, orientation % 2 ? "II" : "MM"), 1);
        await expectAsInChromium(withOrientation(picture("cmyk.jpg"), 6, "II"), 3);
    });

    test("damaged EXIF tags and stray bytes between segments do no harm", async () => {
        const jpeg = picture("baseline.jpg");
        await expectAsInChromium(withSegment(jpeg, 0xe1, Buffer.from("Exif\0\0MM\0*zzzz")), 1);
        const frame = jpeg.indexOf(Buffer.of(0xff, 0xc0));
        await expectAsInChromium(Buffer.concat([jpeg.subarray(0, frame), Buffer.of(1, 2, 0xff), jpeg.subarray(frame)]), 1);
    });
});

test("a WebP keeps its alpha, and a lossless one also its colour where it is transparent", async () => {
    const exact = Array.from({ length: 40 * 24 }, (_, at) => colorAt(at % 40, Math.floor(at / 40))).flat();
    const alphasOf = (bytes) => [...bytes].filter((_, at) => at % 4 === 3);
    expect([...(await decode(picture("lossless.webp"))).data]).toEqual(exact);
    expect(alphasOf((await decode(picture("lossyAlpha.webp"))).data)).toEqual(alphasOf(exact));
});

test.each([
    ["GIF89a", "a GIF image"],
    ["BMsize\0\0\0\0", "a BMP image"],
    ["\0\0\0 ftypavif", "an AVIF or HEIF image"],
    ["<!doctype html>", "SVG, or a server's error page"],
    ["", "of an unknown format"],
])("a file that starts %j is refused as %s", async (head, name) => {
    expect(await refusal(Buffer.from(head))).toBe(`Could not decode the map: it is ${name}, and must be a PNG, JPEG or WebP`);
});

test("an animated WebP is refused by name", async () => {
    const webp = picture("lossyAlpha.webp");
    webp[20] |= 2;
    expect(await refusal(webp)).toMatch(/^Could not decode the map: it is an animated WebP/);
});

test.each(["baseline.jpg", "progressive.jpg", "cmyk.jpg", "lossy.webp", "lossless.webp"])(
    "%s is refused if cut short",
    async (name) => {
        for (const end of [14, -30])
            expect(await refusal(picture(name).subarray(0, end))).toMatch(/^Could not decode the map: \w/);
    },
);

test("a JPEG that libjpeg gives up on is refused with its reason", async () => {
    expect(await refusal(withSize(picture("baseline.jpg"), 0, 0))).toMatch(/^Could not decode the map: .*Empty JPEG image/);
});

test("a JPEG is refused by its header if it is too large, or larger than its bytes can hold", async () => {
    expect(await refusal(withSize(picture("baseline.jpg"), 16385, 1))).toMatch(/16385 × 1, and the limit is 16384 a side/);
    expect(await refusal(withSize(picture("cmyk.jpg"), 16384, 16384))).toMatch(/bytes cannot be 16384 × 16384 pixels/);
});

test("a WebP whose canvas is larger than its frame is refused", async () => {
    const webp = picture("lossyAlpha.webp");
    webp.writeUIntLE(40_000, 24, 3);
    webp.writeUIntLE(40_000, 27, 3);
    expect(await refusal(webp)).toMatch(/the WebP data is truncated or corrupt/);
});
