import { expect, test } from "@jest/globals";
import { Box } from "../../src/core/box.js";
import { buildMeshChunk } from "../../src/core/mesh/buildMeshChunk.js";
import { checkRules } from "../../src/core/soil/rules.js";
import { geometryBytesOf } from "../../src/core/tree/chunkData.js";

const GREY = { color: [100, 110, 120], variation: 0 };
const PLAN = { looks: [GREY, GREY], rules: [], maps: [] };
const TRIANGLES = 200;

/** Separate triangles, whose vertices see the sky in directions that spiral over the whole sphere. */
function createPart() {
    const vertices = Array.from({ length: 3 * TRIANGLES }, (_, vertex) => vertex);
    const skyOf = (vertex) => {
        const y = 1 - (2 * vertex) / (vertices.length - 1);
        const radius = Math.sqrt(1 - y * y);
        return [radius * Math.cos(2.4 * vertex), y, radius * Math.sin(2.4 * vertex), 1].map((value) => Math.round(127 * value));
    };
    return {
        positions: Float32Array.from(vertices.flatMap((vertex) => [vertex, 7, vertex % 3 === 2 ? 1 : 0])),
        normals: Int8Array.from(vertices.flatMap(() => [0, 127, 0, 0])),
        sky: Int8Array.from(vertices.flatMap(skyOf)),
        indices: Uint16Array.from(vertices),
    };
}

function build(changes = {}, part = createPart()) {
    const whole = new Box(0, 0, 0, changes.width ?? 1000, 10, 1);
    const paint = { kind: "tint", soils: [] };
    return buildMeshChunk(part, { whole, bounds: whole, error: 0, plan: PLAN, paint, withSoils: false, ...changes });
}

const bytesPerVertex = (chunk) => (geometryBytesOf(chunk) - chunk.indices.byteLength) / (3 * TRIANGLES);

test.each([
    ["16-bit", 1000, 8],
    ["float", 100_000, 16],
])("a %s position keeps the sky's direction to a degree, above and below the horizon", (_, width, stride) => {
    const part = createPart();
    const chunk = build({ width, withSoils: true, plan: { ...PLAN, looks: [{ ...GREY, variation: 1 }] } }, part);
    const bytes = new Uint8Array(chunk.vertices.buffer);
    part.indices.forEach((vertex, corner) => {
        const end = stride * (chunk.indices[corner] + 1);
        const [u, v] = [...bytes.subarray(end - 2, end)].map((byte) => (byte - 128) / 127);
        const y = 1 - Math.abs(u) - Math.abs(v);
        const found = y >= 0 ? [u, y, v] : [Math.sign(u) * (1 - Math.abs(v)), y, Math.sign(v) * (1 - Math.abs(u))];
        const given = [...part.sky.subarray(4 * vertex, 4 * vertex + 3)];
        const dot = found.reduce((sum, value, axis) => sum + value * given[axis], 0);
        expect(dot / Math.hypot(...found) / Math.hypot(...given)).toBeGreaterThan(Math.cos(Math.PI / 180));
    });
});

test("a chunk of one plain soil holds its colour once, near or far", () => {
    for (const withSoils of [false, true]) {
        const chunk = build({ withSoils });
        expect([chunk.plainColor, bytesPerVertex(chunk)]).toEqual([GREY.color, 12]);
    }
});

test("variation, a rule, a map, paint or vertex colours give each vertex a colour", () => {
    const map = { kind: "weights", x: 0, z: 0, width: 1, depth: 1, columns: 1, rows: 1, pixels: new Uint8Array(4), soils: [1] };
    const plans = [
        { looks: [{ ...GREY, variation: 0.1 }] },
        { rules: checkRules([{ soil: "b", height: [0, 10] }], ["a", "b"]) },
        { maps: [map] },
        { paint: { dabs: Float64Array.of(0, 7, 0, 1, 1, 1, 1, 1, 1, -1, 0, 0) } },
    ];
    const chunks = plans.map((plan) => build({ plan: { ...PLAN, ...plan } }));
    chunks.push(build({}, { ...createPart(), colors: new Uint8Array(12 * TRIANGLES).fill(200) }));
    for (const chunk of chunks) expect([chunk.plainColor, bytesPerVertex(chunk)]).toEqual([undefined, 16]);
});
