import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { afterAll, expect, test } from "@jest/globals";
import { gzipSync, zipSync } from "fflate";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openFilesAsync } from "../../src/cli/heightmap/openFiles.js";
import { toHeightGrid } from "../../src/core/formats/toHeightGrid.js";
import { HeightmapSource, TerrainSystem } from "../../src/index.js";
import { decodeFilesAsync } from "../../src/sources/decodeFiles.js";
import { PLAIN } from "../editing/support.js";
import { useNullScene } from "../support/nullScene.js";
import { pack, writePng, writeTiff } from "./support/write.js";

const host = useNullScene();
const GRID = { columns: 2, rows: 2, samples: [10, 20, 30, 40] };
const ASC = "ncols 2 nrows 2 xllcorner 10 yllcorner 59 cellsize 1 10 20 30 40";
const WORLD = "10\r\n0\r\n0\r\n-10\r\n500005\r\n5199995\r\n";
const GEOGRAPHIC = 'GEOGCS["a",DATUM["b",SPHEROID["c",1737400,0]],UNIT["Degree",0.0174532925199433]]';
const FEET = `PROJCS["a",${GEOGRAPHIC},UNIT["Foot",0.3048]]`;
const BIL = {
    "dem.prj": FEET,
    "dem.bil": pack("Int16", GRID.samples),
    "dem.hdr": "ncols 2\nnrows 2\nnbits 16\nxdim 100\nydim 100\n",
};
const filesOf = (contents) => Object.entries(contents).map(([name, content]) => new File([content], name));

const folder = mkdtempSync(join(tmpdir(), "sidecars-"));
for (const [name, content] of Object.entries({
    ...BIL,
    "dem.tfw": WORLD,
    "other.hdr": "",
    "dem.png": "",
    "dem.pgw": WORLD,
    "dem.raw": "",
})) {
    writeFileSync(join(folder, name), content);
}
afterAll(() => rmSync(folder, { recursive: true }));

async function read(contents, options = {}) {
    const files = Object.entries(contents).map(([fileName, content]) => ({
        fileName,
        bytes: Uint8Array.from(Buffer.from(content)),
    }));
    const { width, heights } = toHeightGrid(await decodeFilesAsync(files, options, new AbortController()), options);
    return [width, ...heights].map((value) => Number(value.toFixed(2)));
}

function expectBil(terrain) {
    expect(terrain.getBounds().max.x).toBeCloseTo(15.24);
    expect(terrain.getHeightAtCoordinates(0, 0)).toBeCloseTo(25);
}

const aux = (band) => `<PAMDataset>\n  <PAMRasterBand band="1">\n${band}\n  </PAMRasterBand>\n</PAMDataset>`;
const PLACED = `<PAMDataset><SRS a="1">${FEET}</SRS><GeoTransform> 5e+05, 10, 0, 5e+06, 0, -10</GeoTransform></PAMDataset>`;
const SCALED = aux("<NoDataValue>4.0E+01</NoDataValue><Offset>5</Offset><Scale>2</Scale><UnitType>dm</UnitType>");

test.each([
    ["a .aux.xml", { "a.asc": ASC, "a.prj": FEET, "a.asc.aux.xml": SCALED }, [0.3, 2.5, 4.5, 6.5, NaN]],
    ["a PNG's .aux.xml", { "a.png": writePng({ ...GRID, depth: 8 }), "a.png.aux.xml": SCALED }, [1, 2.5, 4.5, 6.5, NaN]],
    ["the place in a .aux.xml", { "a.tif": writeTiff(GRID), "a.tif.aux.xml": PLACED }, [3.05, 10, 20, 30, 40]],
    ["no other file's .aux.xml", { "a.asc": ASC, "a.prj": FEET, "b.tif.aux.xml": SCALED }, [0.3, 10, 20, 30, 40]],
    ["a TIFF's world file", { "a.tfw": WORLD, "a.tif": writeTiff(GRID), "a.tif.aux.xml": "<PAMDataset/>" }, [10, 10, 20, 30, 40]],
    ["one that is from the south", { "a.tif": writeTiff(GRID), "a.wld": WORLD.replace("-", "") }, [10, 30, 40, 10, 20]],
    ["a GeoTIFF's own cell", { "a.tif": writeTiff({ ...GRID, cell: [5, 5] }), "a.tfw": WORLD }, [5, 10, 20, 30, 40]],
    ["degrees on the Moon", { "a.asc": ASC, "a.prj": GEOGRAPHIC }, [15161.68, 10, 20, 30, 40]],
    [
        "depths",
        { "a.asc": ASC, "a.prj": `${FEET},VERTCS["d",PARAMETER["Direction",-1.0],UNIT["x",2]]` },
        [0.3, -20, -40, -60, -80],
    ],
    ["ArcInfo's keywords", { "a.asc": ASC, "a.prj": "Projection GEOGRAPHIC\nZunits 10\nUnits DS\n" }, [30.92, 1, 2, 3, 4]],
    ["a .prj beside a gzip", { "a.asc.gz": gzipSync(Buffer.from(ASC)), "a.prj": FEET }, [0.3, 10, 20, 30, 40]],
])("the size and heights follow %s", async (_, contents, expected) => {
    expect(await read(contents)).toEqual(expected);
});

test("a PNG with a world file keeps its levels", async () => {
    const contents = { "a.png": writePng({ ...GRID, depth: 8 }), "a.pgw": WORLD, "a.prj": FEET };
    expect(await read(contents, { maxHeight: 510 })).toEqual([3.05, 20, 40, 60, 80]);
});

test.each([
    [{ "a.tif": writeTiff(GRID), "a.tfw": "10 0 0" }, /"a.tfw".*six numbers/],
    [{ "a.asc": ASC, "a.prj": "EPSG:1" }, /"a.prj".*Set cellUnit/],
    [{ "a.asc": ASC, "a.asc.aux.xml": aux("<UnitType>cubits</UnitType>") }, /"cubits".*Set heightUnit/],
    [{ "a.asc": ASC, "b.asc": ASC }, /"a.asc", "b.asc"/],
    [{ "a.hdr": BIL["dem.hdr"], "a.prj": FEET }, /no heightmap/],
    [{ "a.zip": zipSync({ "b.nc": Buffer.from("CDF\x01") }) }, /NetCDF.*"a.zip", which you must unpack first/],
])("a faulty list is refused with its cause (%#)", async (contents, message) => {
    await expect(read(contents)).rejects.toThrow(message);
});

test.each([
    ["files", () => filesOf(BIL)],
    ["blob URLs", () => filesOf(BIL).map((file) => URL.createObjectURL(file))],
    ["a zip", () => zipSync(Object.fromEntries(Object.entries(BIL).map(([name, content]) => [name, Buffer.from(content)])))],
])("a terrain from %s comes back from a save", async (_, input) => {
    const terrain = await host.heightmap(input(), {}, PLAIN);
    expectBil(await TerrainSystem.ParseAsync(JSON.stringify(terrain.serialize()), host.scene));
});

test("a save's URLs follow rootUrl, stay as they were, and are the only ones fetched", async () => {
    const requests = [];
    const server = createServer((request, response) => {
        requests.push(request.url);
        response.setHeader("Content-Encoding", "gzip");
        response.end(gzipSync(Buffer.from(BIL[request.url.slice(1).replace(".gz", "")])));
    });
    await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
    try {
        const save = (await host.heightmap(filesOf(BIL), {}, PLAIN)).serialize();
        const names = ["dem.bil.gz", "dem.hdr", "dem.prj"];
        save.terrain.source.input = names;
        const terrain = await TerrainSystem.ParseAsync(save, host.scene, `http://127.0.0.1:${server.address().port}/`);
        expectBil(terrain);
        expect(terrain.serialize().terrain.source.input).toEqual(names);
        expect(requests.sort()).toEqual(names.map((name) => `/${name}`));
    } finally {
        server.close();
        server.closeAllConnections();
    }
});

test("a stamp takes a list, and reads it again when one of its files is replaced", async () => {
    const terrain = await host.heightmap({ heights: new Float32Array(33 * 33), columns: 33, rows: 33 }, {}, PLAIN);
    const files = filesOf(BIL);
    const stamp = { heightmap: new HeightmapSource(files), center: Vector3.Zero(), mode: "add" };
    await terrain.stampAsync(stamp);
    expect(terrain.getHeightAtCoordinates(0, 0)).toBeCloseTo(25);
    files[1] = new File([pack("Int16", [5, 5, 5, 5])], "dem.bil");
    await terrain.stampAsync(stamp);
    expect(terrain.getHeightAtCoordinates(0, 0)).toBeCloseTo(30);
});

test("bake finds the sidecars that are named after its input", async () => {
    const files = await openFilesAsync(join(folder, "dem.bil"), {});
    expect(files.map(({ name }) => name)).toEqual(["dem.bil", "dem.hdr", "dem.prj"]);
});

test.each([
    ["dem.png", { width: 10 }, ["dem.png"]],
    ["dem.raw", { width: 10, maxHeight: 600 }, ["dem.raw"]],
    ["dem.raw", { width: 10 }, ["dem.raw", "dem.hdr", "dem.prj"]],
])("bake lets no sidecar overrule the flags that size %s (%j)", async (input, options, expected) => {
    const files = await openFilesAsync(join(folder, input), options);
    expect(files.map(({ name }) => name)).toEqual(expected);
});
