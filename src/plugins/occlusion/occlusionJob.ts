// What the main thread gives the worker.
import type { Positions } from "../../core/mesh/meshData.js";

/** One mesh in its own space. As everywhere, a triangle (a, b, c) faces along (c - a) × (b - a). */
export interface PropShape {
    positions: Positions;
    /** They only tell hard edges from smooth ones. */
    normals?: Float32Array;
    /** The triangles that are seen from one side, and those seen from both. */
    groups: { indices: Uint32Array; isDoubleSided: boolean }[];
    /** The share of light that passes through one of its triangles. */
    transmittance: number;
    /** The world matrix of each copy, in the order of Babylon's `Matrix.m`. Translations are from the job's origin. */
    places: number[][];
}

/** All positions are measured from one point of the prop, so that floats are enough. */
export interface OcclusionJob {
    shapes: PropShape[];
    /** The ground's triangles, with nine numbers each. */
    ground: Float32Array;
    /** Ground below a point stops darkening it at this distance, in metres. */
    contactRange: number;
}
