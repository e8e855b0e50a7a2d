// What the main thread and the worker of an export say to each other.
import type { Lattice, SampleWindow, Samples, Square } from "../../core/heightfield/lattice.js";
import type { MeshPart, VertexPaint } from "../../core/mesh/meshData.js";
import type { Area, MapImage, SoilPlan } from "../../core/soil/soilPlan.js";

export interface MapExportOptions {
    /** Pixels along the image's longer side, up to 8192. Default: 2048, or for a heightfield's tile map four for each cell if that is more. */
    size?: number;
}

export interface ExportedMap {
    /** A PNG file. */
    bytes: Uint8Array;
}

export type MapKind = "tile" | "color";

/** A rectangle of an image's pixels, and the ground that it covers. Row 0 is at the least z. */
export interface Piece extends Area {
    left: number;
    top: number;
    columns: number;
    rows: number;
}

export interface HeightfieldJob {
    kind: MapKind;
    piece: Piece;
    plan: SoilPlan;
    lattice: Lattice;
    /** The soils are mixed for a square of cells round the piece, at this many texels a side. */
    square: Square;
    texels: number;
    /** Metres between the texels of the terrain's finest pages, which set how fine its noise gets. */
    finestTexel: number;
    window: SampleWindow;
    samples: Samples;
}

export interface MeshJob {
    kind: MapKind;
    piece: Piece;
    plan: SoilPlan;
    colorMap: MapImage | undefined;
    part: MeshPart;
    paint: VertexPaint;
}

export interface DrawnPiece {
    /** RGBA bytes, red's lowest. */
    pixels: Int32Array;
    /** Only from a mesh: the height of the ground at each pixel, or -Infinity where the part has none. */
    heights?: Float32Array;
}

const toByte = (value: number): number => Math.min(value + 0.5, 255) | 0;

/** Each channel is from 0 to 255. */
export function packPixel(red: number, green: number, blue: number, alpha: number): number {
    return toByte(red) | (toByte(green) << 8) | (toByte(blue) << 16) | (alpha << 24);
}
