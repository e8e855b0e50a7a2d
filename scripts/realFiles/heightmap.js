import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { HeightmapSource, TerrainSystem } from "../../dist/index.js";

const METRES_PER_DEGREE = 111_200;

/** What a user would have to say about the file, to get its values as stored. */
function optionsFor(name, { encoding, fullScale, channelsEqual, width }) {
    if (/Terrain-RGB/.test(encoding)) return { encoding: "terrain-rgb" };
    if (/Terrarium/.test(encoding)) return { encoding: "terrarium" };
    if (fullScale)
        return { maxHeight: fullScale, ...((channelsEqual === false || /palette/.test(encoding)) && { encoding: "red" }) };
    if (name.endsWith(".raw")) return { maxHeight: 65535 };
    if (name.endsWith(".exr")) return { minHeight: 0, maxHeight: 1 };
    return name.endsWith(".r32") ? { columns: width } : {};
}

function checkCells({ cellSize, cellUnit, topLeftCorner, width, height }, size) {
    const isDegrees = cellUnit === "degree" || (cellUnit === "not stated" && cellSize[0] < 0.01);
    const latitude = topLeftCorner[1] - (cellSize[1] * height) / 2;
    const metres = isDegrees ? [METRES_PER_DEGREE * Math.cos((latitude * Math.PI) / 180), METRES_PER_DEGREE] : [1, 1];
    assert.ok(Math.abs(size.x / ((width - 1) * cellSize[0] * metres[0]) - 1) < (isDegrees ? 0.01 : 1e-5), `width ${size.x}`);
    assert.ok(Math.abs(size.z / ((height - 1) * cellSize[1] * metres[1]) - 1) < (isDegrees ? 0.01 : 1e-5), `depth ${size.z}`);
}

/** The list counts a PNG's transparent level as ground, and we read it as holes. GDAL does too, so it gives the values there. */
function withTransparentHoles(path, listed) {
    if (!listed.ancillaryChunks?.includes("tRNS")) return listed;
    const flags = ["-json", "-stats", "-hist", "--config", "GDAL_PAM_ENABLED", "NO"];
    const [band] = JSON.parse(execFileSync("gdalinfo", [...flags, path], { encoding: "utf8" })).bands;
    const groundCount = band.histogram.buckets.reduce((sum, count) => sum + count);
    const undeclaredVoids = {
        value: band.noDataValue,
        count: listed.width * listed.height - groundCount,
        minWithout: band.minimum,
        meanWithout: band.mean,
    };
    return { ...listed, max: band.maximum, undeclaredVoids };
}

export async function checkHeightmapAsync(path, listed, scene) {
    const expected = withTransparentHoles(path, listed);
    const { width, height, undeclaredVoids: voids } = expected;
    const create = (options) =>
        TerrainSystem.CreateAsync(
            path,
            { source: new HeightmapSource(path, { ...optionsFor(path, expected), ...options }) },
            scene,
        );
    if (expected.cellSize) {
        const natural = await create({});
        checkCells(expected, natural.getBounds().max.scale(2));
        natural.dispose();
    }
    const terrain = await create({ width: width - 1, depth: height - 1 });
    const at = (column, row) => terrain.getHeightAtCoordinates(column - (width - 1) / 2, (height - 1) / 2 - row);
    const near = (what, actual, wanted) =>
        assert.ok(
            Math.abs(actual - wanted) <= (expected.tolerance ?? 1e-6 + 2e-7 * Math.abs(expected.max)),
            `${what}: ${actual}, not ${wanted}`,
        );
    for (const { column, row, value } of expected.samples) {
        if (value === null || value === voids?.value) assert.equal(at(column, row), undefined, `the hole at ${column}, ${row}`);
        else near(`the sample at ${column}, ${row}`, at(column, row), value);
    }
    let [min, max, sum, holes] = [Infinity, -Infinity, 0, 0];
    for (let index = 0; index < width * height; index++) {
        const value = at(index % width, Math.floor(index / width));
        if (value === undefined) holes++;
        else [min, max, sum] = [Math.min(min, value), Math.max(max, value), sum + value];
    }
    assert.equal(holes, voids?.count ?? expected.nodataCount, "the number of holes");
    near("the least", min, voids?.minWithout ?? expected.min);
    near("the greatest", max, expected.max);
    near("the mean", sum / (width * height - holes), voids?.meanWithout ?? expected.mean);
}
