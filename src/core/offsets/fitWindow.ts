// Fits a mesh to a window of an offset grid. It is triangulated in the plane of the columns and rows, as a heightfield is, but
// its error is the distance in space from each point of the grid to the same place on the mesh.
import { triangulateExactly, withoutHoles, type Triangulation } from "../heightfield/exactMesh.js";
import { HOLE_HEIGHT } from "../heightfield/triangulate.js";
import { DelaunayMesh } from "../heightfield/triangulation/delaunayMesh.js";
import { Refiner, type MeshErrors } from "../heightfield/triangulation/refiner.js";
import { TriangleErrors } from "../heightfield/triangulation/triangleErrors.js";
import { LEAF_CELLS } from "./levels.js";
import type { GridWindow } from "./offsetGrid.js";
import type { PartJob } from "./partJob.js";

/** Errors as shares of a node's width: the one to reach within `MAX_VERTICES`, and the one to go on to within `CHEAP_VERTICES`. */
const REQUIRED_ERROR = 1 / 500;
const DESIRED_ERROR = 1 / 2000;
const MAX_VERTICES = 5000;
const CHEAP_VERTICES = 2000;
/** The last passes may go this far, to mend what the estimates missed. */
const CAPACITY = 7500;
/** Shading is known only at the vertices, so even flat ground has this many squares along a node. */
const LEAST_SQUARES = 32;
/** Sideways offsets under this share of the node's width are added to the error, and not fitted. */
const NEGLIGIBLE = 1e-5;

/** `required` lists samples that must become vertices. */
export function fitWindow(
    window: GridWindow,
    positions: Float32Array,
    { lattice, square: { size }, residual }: PartJob,
    required: number[],
): Triangulation {
    const { across, down, stride } = window;
    const heights = readAxis(positions, 1, () => 0);
    if (size <= LEAF_CELLS) return triangulateExactly(heights, across, down);
    const width = size * Math.sqrt(lattice.cellX * lattice.cellZ);
    const sideways = [
        readAxis(positions, 0, (sample) => lattice.originX + (window.column + (sample % across) * stride) * lattice.cellX),
        readAxis(positions, 2, (sample) => lattice.originZ + (window.row + Math.floor(sample / across) * stride) * lattice.cellZ),
    ];
    const fitted = sideways.filter((offsets) => offsets.some((offset) => Math.abs(offset) > NEGLIGIBLE * width));
    const neglected = 2 * NEGLIGIBLE * width * (sideways.length - fitted.length);
    const hasHoles = heights.includes(NaN);
    const filled = hasHoles ? heights.map((height) => (Number.isNaN(height) ? HOLE_HEIGHT : height)) : heights;

    const mesh = new DelaunayMesh(across, down, Math.min(CAPACITY, heights.length));
    for (const sample of [...evenSamples(window, size / stride), ...required])
        if (mesh.vertexAt[sample] === 0) mesh.insert(sample, mesh.triangleCount - 1);
    const refiner = new Refiner(mesh, new SpatialErrors(mesh, [filled, ...fitted]));
    // It is no use to follow the samples much more closely than they follow the exact surface.
    const requiredError = Math.max(REQUIRED_ERROR * width, residual / 2);
    const desiredError = Math.max(DESIRED_ERROR * width, residual / 4);
    let goal = refiner.approach(requiredError, MAX_VERTICES);
    if (goal === requiredError) goal = Math.min(goal, refiner.approach(desiredError, CHEAP_VERTICES));
    const error = refiner.finish(goal, (MAX_VERTICES + CAPACITY) / 2);

    const coords = mesh.coords.subarray(0, 2 * mesh.vertexCount);
    const triangles = hasHoles ? withoutHoles(mesh.listTriangles(), coords, heights, across) : mesh.listTriangles();
    const isRimLost = error > HOLE_HEIGHT / 2 ** 12;
    return { coords, triangles, error: isRimLost ? width : error + neglected };
}

/** One coordinate of each sample, less what it would be with no offset. */
function readAxis(positions: Float32Array, axis: number, restOf: (sample: number) => number): Float32Array {
    const values = new Float32Array(positions.length / 3);
    for (let sample = 0; sample < values.length; sample++) values[sample] = positions[3 * sample + axis] - restOf(sample);
    return values;
}

/** The samples of an even grid, from coarse to fine, since each insertion then changes few triangles. Some come twice. */
function evenSamples({ across, down }: GridWindow, steps: number): number[] {
    const samples: number[] = [];
    for (let step = steps / 2; step >= steps / LEAST_SQUARES; step /= 2) {
        for (let row = 0; row < down; row += step)
            for (let column = 0; column < across; column += step) samples.push(row * across + column);
    }
    return samples;
}

/** Joins a triangle's greatest errors along each axis into one length, which no point's error exceeds. */
class SpatialErrors implements MeshErrors {
    public readonly errors: Float64Array;
    public readonly candidates: Int32Array;
    public readonly strides: Uint16Array;
    private readonly _axes: TriangleErrors[];

    public constructor(mesh: DelaunayMesh, axes: Float32Array[]) {
        this._axes = axes.map((values) => new TriangleErrors(mesh, values));
        this.errors = new Float64Array(2 * mesh.capacity);
        this.candidates = new Int32Array(2 * mesh.capacity);
        this.strides = new Uint16Array(2 * mesh.capacity);
    }

    public measureSamples(triangle: number, readsAll: boolean): void {
        for (const axis of this._axes) axis.measureSamples(triangle, readsAll);
        this.strides[triangle] = this._axes[0].strides[triangle];
        this._join(triangle);
    }

    public measureCrossings(triangle: number): void {
        for (const axis of this._axes) axis.measureCrossings(triangle);
        this._join(triangle);
    }

    public improveCandidate(triangle: number): void {
        const worst = this._join(triangle);
        worst.improveCandidate(triangle);
        this.candidates[triangle] = worst.candidates[triangle];
    }

    /** Sets the triangle's error, and returns the axis along which it is greatest. */
    private _join(triangle: number): TriangleErrors {
        let worst = this._axes[0];
        let squared = 0;
        for (const axis of this._axes) {
            squared += axis.errors[triangle] ** 2;
            if (axis.errors[triangle] > worst.errors[triangle]) worst = axis;
        }
        this.errors[triangle] = Math.sqrt(squared);
        return worst;
    }
}
