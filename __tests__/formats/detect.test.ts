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
    ["CDF\x01", "my map.nc", /NetCDF.*`gdal_translate "my map.nc" "my map-converted.tif"`/],
    [`${"".padEnd(144)}     1     1     1    33`, "a.dem", /USGS DEM.*gdal_translate/],
    ["EHFA_HEADER_TAG", "a.raw", /Erdas.*gdal_translate/],
    ["\0\0\x27\x0a", "w001001.adf", /ArcInfo.*gdal_translate/],
    ["DSAA\n3 3\n1 2 3\n4 5 6\n", "a.grd", /Surfer.*gdal_translate/],
    ["Pf\n2 2\n-1.0\n", "a.pfm", /PFM.*ImageMagick/],
    ["LASF", "a.laz", /point cloud/],
    ["7z\xbc\xaf", "a.7z", /7z archive/],
    ['{"asset":{"version":"2.0"}}', "a.gltf", /glTF model.*MeshSource/],
    ['{"asset":{},"geometricError":1}', "tileset.json", /TilesSource/],
    ['{"name":"a","version":2,"terrain":{', "a.json", /saved terrain.*ParseAsync/],
    ["v 1 2 3\nv 4 5 6\n", "a.obj", /OBJ model/],
    ["\0\0\0\0", "a.bil", /needs its header.*"a.hdr"/],
    ['GEOGCS["WGS 84"]', "a.prj", /holds no heights/],
    ["Dear all,\nhere it is", "a.txt", /^(?!.*set format).*it is text/],
    ["", "map.png", /empty/],
    ["garbage", "map.png", /corrupt/],
    ["garbage", "", /set format/],
])("%j as %j is named for what it is", (content, fileName, message) => {
    expect(() => detectFormat(bytes(content), fileName, {})).toThrow(message);
});
