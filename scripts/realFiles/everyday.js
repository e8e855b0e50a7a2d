// Checks one of the "everyday" files against its right values. A file of the "rare" group may be refused, and its advice is
// then followed as a user would follow it.
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { copyFileSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { HeightmapSource, TerrainSystem } from "../../dist/index.js";

/** Debian's programs, whatever else the machine has by their names. */
const ENVIRONMENT = { ...process.env, PATH: "/usr/bin:/bin" };
const COMMAND = /`((?:gdal_translate|convert|oiiotool) [^`]*)`/;
/** The built-in soils take longer to make than any of the files takes to read. */
const PLAIN_LOOK = { soils: [{ name: "loam", albedo: Color3.Gray() }], soilTextureSize: 32 };

export async function checkEverydayAsync(path, expected, scene) {
    const open = (input) =>
        TerrainSystem.CreateAsync(path, { source: new HeightmapSource(input, expected.options), ...PLAIN_LOOK }, scene);
    const sidecars = (expected.sidecars ?? []).map((name) => join(dirname(path), name));
    const terrain = await open(sidecars.length > 0 ? [path, ...sidecars] : path).catch((refusal) => {
        if (expected.group !== "rare") throw refusal;
        return followAdviceAsync(refusal, path, open);
    });
    compare(terrain, expected);
}

async function followAdviceAsync(refusal, path, open) {
    const command = COMMAND.exec(refusal.message)?.[1];
    assert.ok(command, `the refusal has no command to follow: ${refusal.message}`);
    const folder = mkdtempSync(join(tmpdir(), "everyday-"));
    try {
        copyFileSync(path, join(folder, basename(path)));
        execSync(command, { cwd: folder, env: ENVIRONMENT, stdio: "pipe" });
        const converted = readdirSync(folder).find((name) => name !== basename(path) && !name.endsWith(".aux.xml"));
        return await open(join(folder, converted));
    } finally {
        rmSync(folder, { recursive: true });
    }
}

function compare(terrain, expected) {
    const { columns, rows, tolerance } = expected;
    const size = terrain.getBounds().max.scale(2);
    // A file that gives no size has cells of 1 m.
    const { width = columns - 1, depth = rows - 1 } = expected;
    assert.ok(Math.abs(size.x / width - 1) < 1e-4, `the width: ${size.x}, not ${width}`);
    assert.ok(Math.abs(size.z / depth - 1) < 1e-4, `the depth: ${size.z}, not ${depth}`);

    const at = (column, row) =>
        terrain.getHeightAtCoordinates(size.x * (column / (columns - 1) - 0.5), size.z * (0.5 - row / (rows - 1)));
    const near = (what, actual, wanted) => assert.ok(Math.abs(actual - wanted) <= tolerance, `${what}: ${actual}, not ${wanted}`);
    for (const [column, row, height] of expected.probes) {
        if (height === null) assert.equal(at(column, row), undefined, `the hole at ${column}, ${row}`);
        else near(`the sample at ${column}, ${row}`, at(column, row), height);
    }
    const samples = Array.from({ length: columns * rows }, (_, index) => at(index % columns, Math.floor(index / columns)));
    const ground = samples.filter((height) => height !== undefined);
    assert.equal(samples.length - ground.length, expected.holes, "the number of holes");
    near("the least", Math.min(...ground), expected.min);
    near("the greatest", Math.max(...ground), expected.max);
}
