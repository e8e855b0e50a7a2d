import { expect, test } from "@jest/globals";
import { detectFormat } from "../../src/core/formats/detect.js";

const bytes = (text: string): Uint8Array => Buffer.from(text, "latin1");

test("content outranks the extension, and format outranks content", () => {
    expect(detectFormat(bytes("II*\0...."), "map.dem", {})).toBe("geotiff");
    expect(detectFormat(bytes("\x89PNG\r\n\x1a\n"), "map.raw", {})).toBe("png");
    expect(detectFormat(bytes("NCOLS 4"), "map.txt", {})).toBe("asc");
    expect(detectFormat(bytes("II*\0...."), "map.tif", { format: "r16" })).toBe("raw");
});

test.each([
    ["\n<!DOCTYPE html><html>", "map.raw", /HTML page/],
    ['<?xml version="1.0"?><Error>', "map.png", /XML/],
    ['{"message":"Not Authorized"}', "map.png", /JSON/],
    ["version https://git-lfs.github.com/spec/v1", "map.r16", /Git LFS/],
    ["", "map.png", /empty/],
    ["garbage", "map.png", /corrupt/],
    ["garbage", "", /set format/],
])("%j as %j is named for what it is", (content, fileName, message) => {
    expect(() => detectFormat(bytes(content), fileName, {})).toThrow(message);
});
