// Wavefront OBJ, read from bytes a piece at a time, so that no file is too long for a string. Only geometry is kept.
import type { FileMesh, Positions } from "../mesh/meshData.js";
import type { TerrainError } from "../terrainError.js";
import { NumberScanner } from "./numberScanner.js";
import { MAX_CONCAVE_CORNERS, splitPolygon } from "./polygon.js";
import { unreadable } from "./raster.js";

const [LINE_FEED, RETURN, SPACE, HASH, MINUS, POINT, SLASH, ZERO, BACKSLASH, F, N, T, V] = new TextEncoder().encode(
    "\n\r #-./0\\fntv",
);
const LONGEST_LINE = 2 ** 24;
const NONE = -1;
const KINDS = ["vertex", "texture coordinate", "normal"];
const TEXT = new TextDecoder();

/** A typed array that grows. */
class List<Values extends Float32Array | Float64Array | Int32Array> {
    public length = 0;
    public values: Values;

    public constructor(private readonly _type: new (length: number) => Values) {
        this.values = new _type(1024);
    }

    public push(value: number): void {
        if (this.length === this.values.length) {
            const grown = new this._type(2 * this.length);
            grown.set(this.values);
            this.values = grown;
        }
        this.values[this.length++] = value;
    }
}

/** Takes the file's bytes in pieces of any size. Faces are taken to be anticlockwise in a right-handed space. */
export class ObjReader {
    /** Three numbers for each position, texture coordinate and normal. */
    private readonly _lists = [new List(Float64Array), new List(Float32Array), new List(Float32Array)];
    /** RGBA for every position up to the last that has a colour. */
    private readonly _colors = new List(Float32Array);
    /** For each face corner, an index into each of the three lists. */
    private readonly _corners = new List(Int32Array);
    /** For each face, its number of corners and then its line number. */
    private readonly _faces = new List(Int32Array);
    private readonly _numbers = new Float64Array(7);
    private _rest = new Uint8Array();
    private _line = 1;

    public constructor(
        private readonly _fileName: string,
        private readonly _maxTriangles = Infinity,
    ) {}

    public push(piece: Uint8Array): void {
        const bytes = new Uint8Array(this._rest.length + piece.length);
        bytes.set(this._rest);
        bytes.set(piece, this._rest.length);
        let start = this._line === 1 && bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? 3 : 0;
        // The last byte waits for the next piece, which may hold the other half of a line break.
        for (let at = start, comment = NONE, joined = 0; at < bytes.length - 1; at++) {
            const byte = bytes[at];
            if (byte > HASH) continue;
            // Windows prints NaN as -1.#IND, which starts no comment.
            if (byte === HASH && comment === NONE && bytes[at - 1] !== POINT) comment = at;
            if (byte !== LINE_FEED && (byte !== RETURN || bytes[at + 1] === LINE_FEED)) continue;
            let end = comment === NONE ? at : comment;
            while (end > start && bytes[end - 1] <= SPACE) end--;
            while (start < end && bytes[start] <= SPACE) start++;
            // A file name may end in a backslash, so only lines of geometry are continued.
            if (comment === NONE && end > start && bytes[end - 1] === BACKSLASH && (bytes[start] === V || bytes[start] === F)) {
                bytes.fill(SPACE, end - 1, at + 1);
                joined++;
                continue;
            }
            if (end > start) this._readLine(bytes, start, end);
            this._line += 1 + joined;
            start = at + 1;
            comment = NONE;
            joined = 0;
        }
        this._rest = bytes.slice(start);
        if (this._rest.length > LONGEST_LINE) throw this._fault("is too long for this to be an OBJ file");
    }

    public finish(): FileMesh {
        this.push(Uint8Array.of(LINE_FEED, LINE_FEED, LINE_FEED));
        if (this._faces.length === 0) throw unreadable(this._fileName, "it has no triangles");
        const { vertexOf, sources } = this._shareVertices();
        const gather = <Values extends Positions>(kind: number, size: number, type: new (length: number) => Values): Values => {
            const { values } = this._lists[kind];
            const result = new type(sources.length * size);
            for (let vertex = 0; vertex < sources.length; vertex++) {
                const from = 3 * this._corners.values[3 * sources[vertex] + kind];
                for (let axis = 0; axis < size && from >= 0; axis++) result[size * vertex + axis] = values[from + axis];
            }
            return result;
        };
        const positions = gather(0, 3, Float64Array);
        return {
            name: this._fileName,
            positions,
            indices: this._triangulate(vertexOf, positions),
            uvs: this._lists[1].length > 0 ? gather(1, 2, Float32Array) : undefined,
            normals: this._lists[2].length > 0 ? gather(2, 3, Float32Array) : undefined,
            colors: this._colors.length > 0 ? this._gatherColors(sources) : undefined,
            isDoubleSided: false,
        };
    }

    /** Each face makes two triangles fewer than it has corners. */
    private get _triangleCount(): number {
        return this._corners.length / 3 - this._faces.length;
    }

    private _readLine(bytes: Uint8Array, start: number, end: number): void {
        const second = bytes[start + 1];
        const isLetter = start + 1 === end || second <= SPACE;
        if (bytes[start] === F && isLetter) return this._readFace(bytes, start + 1, end);
        if (bytes[start] !== V) return;
        const kind = isLetter ? 0 : bytes[start + 2] > SPACE ? NONE : second === T ? 1 : second === N ? 2 : NONE;
        if (kind === NONE) return;
        const numbers = this._numbers;
        const count = this._readNumbers(bytes.subarray(start + (isLetter ? 1 : 2), end));
        if (count < (kind === 1 ? 1 : 3)) throw this._fault(`has too few numbers for a ${KINDS[kind]}`);
        if (kind === 1) numbers[1] = 1 - (count > 1 ? numbers[1] : 0);
        if (kind === 0 && !Number.isFinite(Math.fround(numbers[0] + numbers[1] + numbers[2]))) {
            throw this._fault("has a position that is not finite");
        }
        if (kind === 0 && count >= 6) {
            while (this._colors.length < (this._lists[0].length / 3) * 4) this._colors.push(Infinity);
            for (let at = 3; at < 7; at++) this._colors.push(at < count ? numbers[at] : Infinity);
        }
        for (let axis = 0; axis < 3; axis++) this._lists[kind].push(numbers[axis] || 0);
    }

    private _readNumbers(text: Uint8Array): number {
        const scanner = new NumberScanner(text, this._fileName);
        let count = 0;
        try {
            while (count < this._numbers.length && scanner.hasWord()) this._numbers[count++] = scanner.readNumber();
        } catch {
            throw this._fault(`has "${scanner.peekWord()}", which is not a number`);
        }
        return count;
    }

    private _readFace(bytes: Uint8Array, start: number, end: number): void {
        let count = 0;
        for (let at = start; at < end; at++) {
            if (bytes[at] <= SPACE) continue;
            const word = at;
            let isValid = true;
            for (let kind = 0; kind < 3; kind++) {
                const isRelative = at < end && bytes[at] === MINUS;
                const digits = isRelative ? ++at : at;
                let number = 0;
                while (at < end && bytes[at] >= ZERO && bytes[at] <= ZERO + 9) number = number * 10 + bytes[at++] - ZERO;
                // Some exporters write 0 for a texture coordinate or normal that is not there.
                const index = isRelative ? this._lists[kind].length / 3 - number : number - 1;
                if (index >= 2 ** 31 || (index < 0 && (isRelative || kind === 0)) || (isRelative && at === digits))
                    isValid = false;
                this._corners.push(index);
                if (at < end && bytes[at] === SLASH) at++;
            }
            if (!isValid || (at < end && bytes[at] > SPACE)) {
                const [text] = TEXT.decode(bytes.subarray(word, Math.min(end, word + 40))).split(/\s/);
                throw this._fault(`has the corner "${text}", which names no vertex`);
            }
            count++;
        }
        if (count < 3) throw this._fault("has a face with fewer than three corners");
        this._faces.push(count);
        this._faces.push(this._line);
        if (this._triangleCount > this._maxTriangles) throw this._fault(`passes the limit of ${this._maxTriangles} triangles`);
    }

    /** Gives corners that agree in all three indices one vertex. `sources` holds the first corner of each vertex. */
    private _shareVertices(): { vertexOf: Uint32Array; sources: Int32Array } {
        const corners = this._corners.values;
        const counts = this._lists.map(({ length }) => length / 3);
        const vertexOf = new Uint32Array(this._corners.length / 3);
        const sources = new List(Int32Array);
        const latest = new Int32Array(counts[0]).fill(NONE);
        for (let face = 0, corner = 0; face < this._faces.length; face += 2) {
            for (const end = corner + this._faces.values[face]; corner < end; corner++) {
                const at = 3 * corner;
                for (let kind = 0; kind < 3; kind++) {
                    // Files are often stripped of their normals or UVs, and keep the references.
                    if (kind > 0 && counts[kind] === 0) corners[at + kind] = NONE;
                    if (corners[at + kind] < counts[kind]) continue;
                    this._line = this._faces.values[face + 1];
                    throw this._fault(`uses ${KINDS[kind]} ${corners[at + kind] + 1}, but the file has ${counts[kind]}`);
                }
                // Compare only with the latest vertex at this position. Any duplicates that this leaves are welded later.
                const last = latest[corners[at]];
                const from = last === NONE ? NONE : 3 * sources.values[last];
                if (from === NONE || corners[from + 1] !== corners[at + 1] || corners[from + 2] !== corners[at + 2]) {
                    latest[corners[at]] = sources.length;
                    sources.push(corner);
                }
                vertexOf[corner] = latest[corners[at]];
            }
        }
        return { vertexOf, sources: sources.values.subarray(0, sources.length) };
    }

    private _triangulate(vertexOf: Uint32Array, positions: Float64Array): Uint32Array {
        const indices = new Uint32Array(3 * this._triangleCount);
        for (let face = 0, corner = 0, at = 0; face < this._faces.length; face += 2) {
            const count = this._faces.values[face];
            if (count === 3) for (let step = 0; step < 3; step++) indices[at + step] = vertexOf[corner + step];
            else if (!splitPolygon(vertexOf.subarray(corner, corner + count), positions, indices, at)) {
                this._line = this._faces.values[face + 1];
                throw this._fault(`has a concave face of over ${MAX_CONCAVE_CORNERS} corners. Export it as triangles`);
            }
            corner += count;
            at += 3 * (count - 2);
        }
        // A `RawMesh` has the opposite winding to an OBJ file.
        return indices.reverse();
    }

    private _gatherColors(sources: Int32Array): Uint8Array {
        const values = this._colors.values.subarray(0, this._colors.length);
        // Scanners write colours from 0 to 255. Modelling tools write them from 0 to 1, and can overshoot a little.
        const scale = values.some((value) => value > 2 && value < Infinity) ? 1 : 255;
        const colors = new Uint8ClampedArray(4 * sources.length);
        for (let at = 0; at < colors.length; at++) {
            const from = 4 * this._corners.values[3 * sources[at >> 2]] + (at & 3);
            colors[at] = from < values.length ? values[from] * scale : 255;
        }
        return new Uint8Array(colors.buffer);
    }

    private _fault(reason: string): TerrainError {
        return unreadable(this._fileName, `line ${this._line} ${reason}`);
    }
}
