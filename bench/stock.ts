// The "stock" contenders: terrains made from Babylon's own parts, as users build them today, each tuned to do its best.
import type { Material } from "@babylonjs/core/Materials/material.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { CreateGroundFromHeightMap } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { VertexData } from "@babylonjs/core/Meshes/mesh.vertexData.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { heightInCell } from "../src/core/heightfield/cell.js";
import type { BenchMap } from "./maps.js";
import { PIXEL_ERROR, type Stage } from "./stage.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";

const CHUNKS = 16;
const STEPS = [1, 2, 4, 8, 16, 32];

/** Makes the 8-bit image that the stock ground needs, and returns the call that is timed. */
export function prepareStockGround({ heights, samples, width }: BenchMap): (scene: Scene) => Mesh {
    const maxHeight = heights.reduce((most, height) => Math.max(most, height));
    const data = new Uint8Array(heights.length * 4).fill(255);
    heights.forEach((height, at) => {
        data[4 * at] = (height / maxHeight) * 255;
    });
    const options = { width, height: width, subdivisions: samples - 1, maxHeight, colorFilter: Color3.Red() };
    return (scene) => CreateGroundFromHeightMap("ground", { data, width: samples, height: samples }, options, scene);
}

interface Area {
    left: number;
    top: number;
    cells: number;
}

/** Sample indices along one side of an area, never past the map's edge. */
function stops(map: BenchMap, start: number, cells: number, step: number): number[] {
    return [...new Set(Array.from({ length: cells / step + 1 }, (_, index) => Math.min(start + index * step, map.samples - 1)))];
}

/** A regular grid over an area, with the same diagonals as ours. */
export function gridMesh(map: BenchMap, { left, top, cells }: Area, step: number, scene: Scene): Mesh {
    const { heights, samples, width } = map;
    const columns = stops(map, left, cells, step);
    const rows = stops(map, top, cells, step);
    const cell = width / (samples - 1);
    const count = columns.length * rows.length;
    const positions = new Float32Array(count * 3);
    const normals = new Float32Array(count * 3);
    const uvs = new Float32Array(count * 2);
    const indices = new (count > 65535 ? Uint32Array : Uint16Array)((columns.length - 1) * (rows.length - 1) * 6);
    let vertex = 0;
    let next = 0;
    for (const row of rows) {
        for (const column of columns) {
            const at = row * samples + column;
            const x = (heights[column > 0 ? at - 1 : at] - heights[column < samples - 1 ? at + 1 : at]) / (2 * cell);
            const z = (heights[row < samples - 1 ? at + samples : at] - heights[row > 0 ? at - samples : at]) / (2 * cell);
            const length = Math.sqrt(x * x + 1 + z * z);
            positions[3 * vertex] = column * cell - width / 2;
            positions[3 * vertex + 1] = heights[at];
            positions[3 * vertex + 2] = width / 2 - row * cell;
            normals[3 * vertex] = x / length;
            normals[3 * vertex + 1] = 1 / length;
            normals[3 * vertex + 2] = z / length;
            uvs[2 * vertex] = column / (samples - 1);
            uvs[2 * vertex + 1] = 1 - row / (samples - 1);
            if (column !== columns[columns.length - 1] && row !== rows[rows.length - 1]) {
                const below = vertex + columns.length;
                indices[next] = below;
                indices[next + 1] = below + 1;
                indices[next + 2] = vertex;
                indices[next + 3] = below + 1;
                indices[next + 5] = vertex;
                indices[next + 4] = vertex + 1;
                next += 6;
            }
            vertex++;
        }
    }
    const mesh = new Mesh("chunk", scene);
    Object.assign(new VertexData(), { positions, normals, uvs, indices }).applyToMesh(mesh);
    return mesh;
}

function gridError(map: BenchMap, { left, top, cells }: Area, step: number): number {
    const { heights, samples } = map;
    const columns = stops(map, left, cells, step);
    const rows = stops(map, top, cells, step);
    let worst = 0;
    for (let j = 1; j < rows.length; j++) {
        for (let i = 1; i < columns.length; i++) {
            const x0 = columns[i - 1];
            const x1 = columns[i];
            const far = rows[j - 1];
            const near = rows[j];
            const [a, b, c, d] = [near * samples + x0, near * samples + x1, far * samples + x0, far * samples + x1].map(
                (at) => heights[at],
            );
            for (let row = far; row <= near; row++) {
                for (let column = x0; column <= x1; column++) {
                    const drawn = heightInCell(a, b, c, d, (column - x0) / (x1 - x0), (near - row) / (near - far));
                    worst = Math.max(worst, Math.abs(drawn - heights[row * samples + column]));
                }
            }
        }
    }
    return worst;
}

/**
 * 16 × 16 meshes with `addLODLevel`, each level switched in where its measured error reaches our pixel error.
 * Measuring could be done offline, so it is done here, and only the returned call is timed.
 */
export function prepareStockChunks(map: BenchMap): (stage: Stage, material?: Material) => Mesh[] {
    const cells = Math.ceil((map.samples - 1) / CHUNKS);
    const chunks = Array.from({ length: CHUNKS * CHUNKS }, (_, index) => {
        const area = { left: (index % CHUNKS) * cells, top: Math.floor(index / CHUNKS) * cells, cells };
        return { area, errors: STEPS.map((step) => (step === 1 ? 0 : gridError(map, area, step))) };
    });
    return ({ scene, pixelsPerMetre }, material) =>
        chunks.map(({ area, errors }) => {
            const [mesh, ...coarser] = STEPS.map((step) => gridMesh(map, area, step, scene));
            // Babylon measures to the chunk's centre, and the error must hold at its nearest side.
            const halfSide = mesh.getBoundingInfo().boundingBox.extendSize.x;
            let distance = 0;
            coarser.forEach((level, index) => {
                distance = Math.max(distance + 1, (errors[index + 1] * pixelsPerMetre) / PIXEL_ERROR + halfSide);
                mesh.addLODLevel(distance, level);
            });
            for (const level of [mesh, ...coarser]) Object.assign(level, { material: material ?? null }).freezeWorldMatrix();
            return mesh;
        });
}

/** Lets the depth test spare hidden pixels their shading. Babylon's own front-to-back order measures only transparent meshes. */
export function drawNearestFirst({ scene, camera }: Stage): void {
    const distanceOf = (subMesh: SubMesh): number =>
        Vector3.DistanceSquared(subMesh.getBoundingInfo().boundingSphere.centerWorld, camera.globalPosition);
    scene.setRenderingOrder(0, (a, b) => distanceOf(a) - distanceOf(b));
}
