import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { VertexData } from "@babylonjs/core/Meshes/mesh.vertexData.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { valueNoise } from "../../src/core/generation/valueNoise.js";
import { yieldAsync } from "../../src/core/yieldAsync.js";
import { surfaceNets } from "./surfaceNets.js";

const CELL = 2;
const SIZE = [281, 68, 341];
const CORNER = [-280, -10, -260];
const RIM = 92;
/** Metres from the surface within which the costly noise is added. */
const SKIN = 9;

const noise = (x: number, z: number, size: number, seed: number): number => valueNoise(x / size, z / size, seed);
const rough = (x: number, y: number, z: number, size: number): number =>
    noise(x + 0.4 * y, z - 0.3 * y, size, 7) * 0.6 + noise(x - z, 2.2 * y, size, 8) * 0.4;
const blend = (a: number, b: number, width: number): number =>
    Math.min(a, b) - Math.max(width - Math.abs(a - b), 0) ** 2 / (4 * width);
const river = (z: number): number => (z / 260) ** 2 * 70 * Math.sin(z / 75) + 9 * Math.sin(z / 60);

/** Metres by which the wall stands back at each height: soft beds are undercut, and hard ones jut out. */
const setBack = (y: number): number => 0.26 * y + 9 * Math.tanh((y - 48) / 3) + 3.4 * noise(y, 0, 8, 1) + 1.3 * noise(y, 0, 3, 2);

/** The distance to the rock at each height over one place. */
function columnAt(x: number, z: number): (y: number) => number {
    const bays = 22 * noise(x, z, 70, 3) + 9 * Math.abs(noise(x, z, 24, 4)) + 2.5 * noise(x, z, 8, 5);
    const side = Math.abs(z - 150 - 0.35 * x + 25 * Math.sin(x / 50)) + 22;
    const fromRiver = Math.min(Math.abs(x - river(z)), side, 1.2 * (z + 330));
    const toWall = 66 + bays - fromRiver;
    const top = RIM + 12 * noise(x, z, 130, 6) + 2 * noise(x, z, 25, 9);
    const floor =
        1.2 * noise(x, z, 30, 10) + Math.min(Math.max(0.55 * (16 - toWall), 0), 17) - 2.5 * Math.exp(-((fromRiver / 9) ** 2));
    return (y) => {
        const wall = -blend(-(toWall + setBack(y)), top - y, 5);
        const arch = Math.hypot((Math.hypot(x * 1.15, y - 8) - 56) / (0.7 + Math.abs(x) / 70), z * 0.75) - 8;
        const rock = blend(wall, arch, 12);
        const rise = y - floor;
        return blend(rise, Math.abs(rock) < SKIN ? rock + 2 * rough(x, y, z, 11) + 0.7 * rough(x, y, z, 4) : rock, 3);
    };
}

/** A canyon with undercut walls and an arch, as an artist might hand it over: one mesh, with its beds in the vertex colours. */
export async function createCanyonAsync(scene: Scene): Promise<Mesh> {
    const field = new Float32Array(SIZE[0] * SIZE[1] * SIZE[2]);
    for (let row = 0; row < SIZE[2]; row++) {
        if (row % 8 === 0) await yieldAsync();
        for (let column = 0; column < SIZE[0]; column++) {
            const distanceAt = columnAt(CORNER[0] + column * CELL, CORNER[2] + row * CELL);
            for (let level = 0; level < SIZE[1]; level++)
                field[column + SIZE[0] * (level + SIZE[1] * row)] = distanceAt(CORNER[1] + level * CELL);
        }
    }
    const { positions: cells, indices } = surfaceNets(field, SIZE);
    const positions = Float32Array.from(cells, (value, at) => CORNER[at % 3] + value * CELL);
    const colors = new Float32Array((4 * positions.length) / 3);
    for (let vertex = 0; vertex < positions.length / 3; vertex++) {
        const [x, y, z] = positions.subarray(3 * vertex, 3 * vertex + 3);
        const level = y + 3 * noise(x, z, 60, 11);
        const iron = Math.min(Math.max(0.45 + 0.5 * noise(level, 0, 11, 12) + 0.25 * noise(level, 0, 3, 13), 0), 1);
        const varnish = 1 - 0.2 * Math.max(noise(x, z, 5, 14), 0) * Math.min(Math.max(y / 40 - 0.4, 0), 1);
        colors.set([(1 - 0.14 * iron) * varnish, (0.92 - 0.32 * iron) * varnish, (0.84 - 0.38 * iron) * varnish, 1], 4 * vertex);
    }
    const normals = new Float32Array(positions.length);
    VertexData.ComputeNormals(positions, indices, normals);
    const mesh = new Mesh("canyon", scene);
    Object.assign(new VertexData(), { positions, indices, normals, colors }).applyToMesh(mesh);
    mesh.isVisible = false;
    return mesh;
}
