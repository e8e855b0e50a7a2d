// Turns one node of an offset grid into a part of a mesh. The job carries its samples, since workers keep no map.
import type { MeshPart } from "../mesh/meshData.js";
import { Border, BORDER_LEVELS, fillBetween } from "./borders.js";
import { fitWindow } from "./fitWindow.js";
import { windowOfSquare } from "./levels.js";
import { cropWindow } from "./offsetGrid.js";
import type { PartJob } from "./partJob.js";
import { PointShading } from "./pointShading.js";

export interface GridPart {
    part: MeshPart;
    /** Metres from the part to the surface of the samples that it was fitted to. */
    error: number;
    /** Where the slivers of each side and each coarser level start among the indices, and where the last end. */
    borderStarts: number[];
}

export function buildPart(job: PartJob): GridPart {
    const { lattice, square, windows, normalSteps } = job;
    const window = windowOfSquare(lattice, square);
    const margin = (windows[0].across - window.across) / 2;
    const points = cropWindow(windows[0], margin);
    const isHole = (sample: number): boolean => Number.isNaN(points[3 * sample + 1]);
    const borders = Border.Around(window, points);
    const keptSamples = borders.map((border) =>
        Array.from({ length: BORDER_LEVELS + 1 }, (_, level) => border.keptBy(square.size << level, lattice)),
    );
    const required = keptSamples.flatMap(([own]) => own);
    const { coords, triangles, error } = fitWindow(window, points, job, required);

    const positions = new Float32Array((3 * coords.length) / 2);
    const normals = new Int8Array(2 * coords.length);
    const sky = new Int8Array(2 * coords.length);
    const vertexAt = new Int32Array(window.across * window.down).fill(-1);
    const shading = new PointShading(windows, normalSteps);
    for (let vertex = 0; vertex < coords.length / 2; vertex++) {
        const sample = coords[2 * vertex + 1] * window.across + coords[2 * vertex];
        vertexAt[sample] = vertex;
        if (isHole(sample)) continue;
        for (let axis = 0; axis < 3; axis++) positions[3 * vertex + axis] = points[3 * sample + axis];
        shading.write(coords[2 * vertex] + margin, coords[2 * vertex + 1] + margin, normals, sky, 4 * vertex);
    }

    // The fit may have added to a border. The slivers that lead back to what its level keeps are always drawn.
    const slivers = borders.flatMap(({ samples }, side) => {
        const fitted = samples.filter((sample) => vertexAt[sample] >= 0);
        return fillBetween(fitted, keptSamples[side][0], isHole);
    });
    const borderStarts = [triangles.length + slivers.length];
    for (const levels of keptSamples) {
        for (let level = 0; level < BORDER_LEVELS; level++) {
            slivers.push(...fillBetween(levels[level], levels[level + 1], isHole));
            borderStarts.push(triangles.length + slivers.length);
        }
    }
    const indices = new Uint16Array(triangles.length + slivers.length);
    indices.set(triangles);
    slivers.forEach((sample, corner) => {
        indices[triangles.length + corner] = vertexAt[sample];
    });
    return { part: { positions, normals, sky, indices, firstSkirtIndex: triangles.length }, error, borderStarts };
}
