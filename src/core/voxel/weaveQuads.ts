// Where the corner of one quad lies on the side of another, rounding opens pinholes that sparkle. So each quad is drawn as a polygon
// through every such corner. On the volume's own sides the neighbour's corners are unknown, and every lattice point is taken.
import { FULL_SCALE, VERTEX_SIZE, type ChunkPiece } from "../tree/chunkData.js";
import type { Point } from "../point.js";
import { FACE_STEP, LIGHT_STEP } from "./blockFormat.js";
import { BIT_AXIS, isRowsFirst, QUAD, readCorner, ROW_AXIS, type QuadList } from "./quads.js";

/** The last index is left unused, as it would restart the strip. */
const MAX_VERTICES = 65535;

/** `groups` are the surface, then the six borders. Positions are shares of `cells`, the side of a whole chunk. */
export function weaveQuads(groups: QuadList[], size: Readonly<Point>, cells: number): ChunkPiece[] {
    const weaver = new Weaver([size.x, size.y, size.z], cells);
    groups.forEach((quads, group) => weaver.mark(quads, group === 0));
    groups.forEach((quads, group) => weaver.draw(quads, group));
    return weaver.finish();
}

// Scratch, kept from chunk to chunk.
const vertices = new Uint16Array(MAX_VERTICES * VERTEX_SIZE);
let indices = new Uint16Array(1 << 16);
let lattice = new Uint16Array(0);

class Weaver {
    private readonly _pieces: ChunkPiece[] = [];
    private readonly _strides: number[];
    private readonly _quantised: Uint16Array;
    private readonly _place = new Int32Array(3);
    /** For each lattice point: 0 if no quad has a corner there, and otherwise 1 more than the vertex last made for it. */
    private readonly _points: Uint16Array;
    /** The vertices round the quad being drawn. */
    private readonly _ring: Uint16Array;
    private _vertexCount = 0;
    private _indexCount = 0;
    private _borderStarts: number[] = [];

    public constructor(
        private readonly _size: number[],
        cells: number,
    ) {
        this._strides = [_size[1] + 1, 1, (_size[1] + 1) * (_size[0] + 1)];
        const count = this._strides[2] * (_size[2] + 1);
        lattice = lattice.length < count ? new Uint16Array(count) : lattice.fill(0, 0, count);
        this._points = lattice;
        this._ring = new Uint16Array(4 * Math.max(..._size));
        // Both ends are exact on the GPU, so that neighbours meet to the last bit.
        this._quantised = new Uint16Array(cells + 1).map((_, cell) => Math.round((cell * FULL_SCALE) / cells));
    }

    public mark({ values, length }: QuadList, isSurface: boolean): void {
        const { _place: place, _size: size, _strides: strides, _points: points } = this;
        for (let at = 0; at < length; at += QUAD.size) {
            const first = this._start(values, at);
            const axis = values[at] >> 1;
            const row = ROW_AXIS[axis];
            const bit = BIT_AXIS[axis];
            const rows = values[at + QUAD.rows];
            const bits = values[at + QUAD.bits];
            const alongRows = rows * strides[row];
            const alongBits = bits * strides[bit];
            points[first] = 1;
            points[first + alongRows] = 1;
            points[first + alongBits] = 1;
            points[first + alongRows + alongBits] = 1;
            if (!isSurface) continue;
            const isFlush = place[axis] === 0 || place[axis] === size[axis];
            if (isFlush || place[bit] === 0) this._markLine(first, strides[row], rows);
            if (isFlush || place[bit] + bits === size[bit]) this._markLine(first + alongBits, strides[row], rows);
            if (isFlush || place[row] === 0) this._markLine(first, strides[bit], bits);
            if (isFlush || place[row] + rows === size[row]) this._markLine(first + alongRows, strides[bit], bits);
        }
    }

    public draw({ values, length }: QuadList, group: number): void {
        if (group > 0) this._borderStarts.push(this._indexCount);
        for (let at = 0; at < length; at += QUAD.size) {
            if (this._vertexCount + this._ring.length > MAX_VERTICES) this._endPiece(group);
            this._drawQuad(values, at);
        }
    }

    public finish(): ChunkPiece[] {
        this._endPiece(0);
        return this._pieces;
    }

    private _drawQuad(values: Int32Array, at: number): void {
        const { _place: place, _strides: strides, _points: points, _ring: ring } = this;
        const face = values[at];
        const key = values[at + QUAD.key];
        let point = this._start(values, at);
        let count = 0;
        for (let side = 0; side < 4; side++) {
            const along = side & 1 ? BIT_AXIS[face >> 1] : ROW_AXIS[face >> 1];
            const sign = side < 2 ? 1 : -1;
            const stride = sign * strides[along];
            const start = place[along];
            const end = start + sign * values[at + (side & 1 ? QUAD.bits : QUAD.rows)];
            // A side longer than one cell has the same light at both ends, or its faces would not have merged.
            const light = (key >> (8 + 2 * (side ^ (side >> 1)))) & 3;
            const look = (key & 255) | ((face * FACE_STEP + (light + 1) * LIGHT_STEP) << 8);
            for (let step = start; step !== end; step += sign, point += stride) {
                if (points[point] === 0) continue;
                place[along] = step;
                ring[count++] = this._vertexAt(point, look);
            }
            place[along] = end;
        }
        // The diagonal joins the two corners that differ least, so that a dark corner stays in its corner.
        const isTurned = Math.abs(((key >> 8) & 3) - ((key >> 14) & 3)) > Math.abs(((key >> 10) & 3) - ((key >> 12) & 3));
        this._addFan(ring, count, isTurned ? 1 : 0, isRowsFirst(face));
    }

    /** Goes to a quad's least corner, and returns its point. */
    private _start(values: Int32Array, at: number): number {
        const place = this._place;
        readCorner(values, at, place);
        return place[0] * this._strides[0] + place[1] + place[2] * this._strides[2];
    }

    private _markLine(first: number, stride: number, steps: number): void {
        for (let step = 1; step < steps; step++) this._points[first + step * stride] = 1;
    }

    /** Quads of one plane come one after another, so the vertex last made at a point is the one that is likely to suit. */
    private _vertexAt(point: number, look: number): number {
        const points = this._points;
        const x = this._quantised[this._place[0]];
        const y = this._quantised[this._place[1]];
        const z = this._quantised[this._place[2]];
        let at = (points[point] - 1) * VERTEX_SIZE;
        const suits = vertices[at + 3] === look && vertices[at] === x && vertices[at + 1] === y && vertices[at + 2] === z;
        if (suits && points[point] <= this._vertexCount) return points[point] - 1;
        at = this._vertexCount * VERTEX_SIZE;
        vertices[at] = x;
        vertices[at + 1] = y;
        vertices[at + 2] = z;
        vertices[at + 3] = look;
        this._vertexCount++;
        points[point] = this._vertexCount;
        return this._vertexCount - 1;
    }

    private _addFan(ring: Uint16Array, count: number, apex: number, isForwards: boolean): void {
        if (this._indexCount + 3 * count > indices.length) {
            const old = indices;
            indices = new Uint16Array(2 * old.length);
            indices.set(old);
        }
        for (let next = apex + 1; next < apex + count - 1; next++) {
            const after = next + 1 < count ? next + 1 : 0;
            indices[this._indexCount++] = ring[apex];
            indices[this._indexCount++] = ring[isForwards ? next : after];
            indices[this._indexCount++] = ring[isForwards ? after : next];
        }
    }

    /** The next piece goes on with `group`, and has nothing of those before it. */
    private _endPiece(group: number): void {
        const borderStarts = Array.from({ length: 7 }, (_, side) => this._borderStarts[side] ?? this._indexCount);
        this._pieces.push({
            vertices: vertices.slice(0, this._vertexCount * VERTEX_SIZE),
            indices: indices.slice(0, this._indexCount),
            borderStarts,
        });
        this._vertexCount = 0;
        this._indexCount = 0;
        this._borderStarts = new Array<number>(group).fill(0);
    }
}
