import { expect, test } from "@jest/globals";
import { execFileSync } from "node:child_process";
import { convertWithGdal } from "../../src/core/formats/advice.js";
import { TerrainError } from "../../src/core/terrainError.js";
import { readHeightmapAsync } from "../../src/sources/readHeightmap.js";

test.each(["map.img", "my map.img", "it's $HOME `id`!.img", 'a "b".img'])(
    "a shell reads %s from the advice unchanged",
    (name) => {
        const [, words] = /`gdal_translate (.*)`/.exec(convertWithGdal(name, "-b 1"));
        const printed = execFileSync("sh", ["-c", `printf '%s\\n' ${words}`], { encoding: "utf8" });
        expect(printed.trimEnd().split("\n")).toEqual(["-b", "1", name, name.replace(".img", "-converted.tif")]);
    },
);

test.each([
    ["a decoder's worker", new File([new Uint8Array(14)], "a.r16"), ["columns", "rows"]],
    ["the heightmap's worker", new File([new Float32Array([0, 0.5, 0.5, 1])], "a.r32"), ["minHeight", "maxHeight"]],
])("a refusal from %s lists the options that settle it", async (_, file, options) => {
    const lifetime = new AbortController();
    const error = await readHeightmapAsync(file, {}, { signal: lifetime.signal, onProgress() {} }).catch((thrown) => thrown);
    lifetime.abort();
    expect(TerrainError.From(error, "").options).toEqual(options);
});
