// Greedy meshing (Lysenko, "Meshing in a Minecraft Game") on bit masks: a word tells which of 32 cells in a line are solid, so faces
// are found 32 at a time, and only cells that have one are ever looked at alone.
import { BIT_AXIS, QUAD, QuadList, ROW_AXIS } from "./quads.js";
import { AIR, type Volume } from "./volume.js";

const UNSHADED = 0xff00;

const lowestBit = (word: number): number => 31 - Math.clz32(word & -word);
/** One bit for each byte of a word that is not zero. */
const solidBytes = (word: number): number =>
    Math.imul(((((word & 0x7f7f7f7f) + 0x7f7f7f7f) | word) >>> 7) & 0x01010101, 0x10204080) >>> 28;

/** For each column, margins included, a bit for each of the 32 cells from `bottom` up. Undefined if all are air. */
function solidBand(volume: Volume, bottom: number): Int32Array | undefined {
    const { size, cells, strides } = volume;
    const words = new Int32Array(cells.buffer);
    const count = Math.min(32, size.y - bottom);
    const solid = new Int32Array((size.x + 2) * (size.z + 2));
    let any = 0;
    for (let column = 0, at = volume.indexOf(-1, bottom, -1) >> 2; column < solid.length; column++, at += strides[0] >> 2) {
        let bits = 0;
        for (let cell = 0; cell < count; cell += 4) {
            const word = words[at + (cell >> 2)];
            if (word !== 0) bits |= solidBytes(word) << cell;
        }
        solid[column] = bits & (-1 >>> (32 - count));
        any |= solid[column];
    }
    return any === 0 ? undefined : solid;
}

export class GreedyMesher {
    private readonly _size: number[];
    private readonly _solid: (Int32Array | undefined)[] = [];
    private readonly _masks: Int32Array;
    private readonly _keys: Uint16Array;
    private readonly _cell = [0, 0, 0];

    public constructor(private readonly _volume: Volume) {
        const { size } = _volume;
        this._size = [size.x, size.y, size.z];
        this._masks = new Int32Array(Math.max(size.x, size.z));
        this._keys = new Uint16Array(32 * this._masks.length);
        for (let bottom = 0; bottom < size.y; bottom += 32) this._solid.push(solidBand(_volume, bottom));
    }

    /** The faces between solid and air. With `isShaded` they carry ambient occlusion, and merge only where that is alike. */
    public surface(isShaded: boolean): QuadList {
        const quads = new QuadList();
        for (let band = 0; band < this._solid.length; band++) {
            for (const face of [0, 1, 4, 5]) {
                for (let slice = 0; slice < this._size[face >> 1]; slice++)
                    this._addUpright(quads, face, slice, band, -1, isShaded);
            }
            for (const face of [2, 3]) this._addLevel(quads, face, band, isShaded);
        }
        return quads;
    }

    /** The faces on one side of the volume that its margin hides. A neighbour of another level may not hide them. */
    public border(face: number): QuadList {
        const quads = new QuadList();
        const { size, cells, strides } = this._volume;
        const slice = face & 1 ? this._size[face >> 1] - 1 : 0;
        if (face >> 1 !== 1) {
            for (let band = 0; band < this._solid.length; band++) this._addUpright(quads, face, slice, band, 0, false);
            return quads;
        }
        for (let near = 0; near < size.z; near += 32) {
            for (let x = 0; x < size.x; x++) {
                for (
                    let bit = 0, at = this._volume.indexOf(x, slice, near);
                    bit < Math.min(32, size.z - near);
                    bit++, at += strides[2]
                ) {
                    if (cells[at] !== AIR && cells[at + (face & 1 ? 1 : -1)] !== AIR) this._masks[x] |= 1 << bit;
                }
            }
            this._merge(quads, face, slice, near, false);
        }
        return quads;
    }

    /** `flip` is -1 for faces against air, and 0 for those against solid. */
    private _addUpright(quads: QuadList, face: number, slice: number, band: number, flip: number, isShaded: boolean): void {
        const solid = this._solid[band];
        if (!solid) return;
        const masks = this._masks;
        const across = this._size[0] + 2;
        const ahead = face < 2 ? 1 : across;
        const along = face < 2 ? across : 1;
        const beyond = face & 1 ? ahead : -ahead;
        const rows = this._size[ROW_AXIS[face >> 1]];
        let any = 0;
        for (let row = 0, at = across + 1 + slice * ahead; row < rows; row++, at += along) {
            masks[row] = solid[at] & (solid[at + beyond] ^ flip);
            any |= masks[row];
        }
        if (any !== 0) this._merge(quads, face, slice, 32 * band, isShaded);
    }

    /** These faces are found along y, and have to be turned into words along z. */
    private _addLevel(quads: QuadList, face: number, band: number, isShaded: boolean): void {
        const { size, cells, strides } = this._volume;
        const solid = this._solid[band];
        if (!solid) return;
        const count = Math.min(32, size.y - 32 * band);
        const planes = new Int32Array(32 * size.x);
        for (let near = 0; near < size.z; near += 32) {
            let levels = 0;
            for (let z = near; z < Math.min(near + 32, size.z); z++) {
                let next = this._volume.indexOf(0, 32 * band + (face & 1 ? count : -1), z);
                for (let x = 0, column = (z + 1) * (size.x + 2) + 1; x < size.x; x++, column++, next += strides[0]) {
                    const bits = solid[column];
                    if (bits === 0) continue;
                    const cover = cells[next] === AIR ? 0 : 1;
                    let open = bits & ~(face & 1 ? (bits >>> 1) | (cover << (count - 1)) : (bits << 1) | cover);
                    for (levels |= open; open !== 0; open &= open - 1) planes[lowestBit(open) * size.x + x] |= 1 << (z - near);
                }
            }
            for (; levels !== 0; levels &= levels - 1) {
                const level = lowestBit(levels);
                for (let x = 0, at = level * size.x; x < size.x; x++, at++) {
                    this._masks[x] = planes[at];
                    planes[at] = 0;
                }
                this._merge(quads, face, 32 * band + level, near, isShaded);
            }
        }
    }

    /** Turns the faces in `_masks` into quads, and leaves it empty. */
    private _merge(quads: QuadList, face: number, slice: number, firstBit: number, isShaded: boolean): void {
        const { cells, strides } = this._volume;
        const masks = this._masks;
        const keys = this._keys;
        const axis = face >> 1;
        const rows = this._size[ROW_AXIS[axis]];
        const rowStride = strides[ROW_AXIS[axis]];
        const bitStride = strides[BIT_AXIS[axis]];
        const ahead = face & 1 ? strides[axis] : -strides[axis];
        const start = this._volume.indexOf(0, 0, 0) + slice * strides[axis] + firstBit * bitStride;
        for (let row = 0; row < rows; row++) {
            for (let left = masks[row]; left !== 0; left &= left - 1) {
                const bit = lowestBit(left);
                const at = start + row * rowStride + bit * bitStride;
                keys[32 * row + bit] = cells[at] | (isShaded ? lightAt(cells, at + ahead, rowStride, bitStride) << 8 : UNSHADED);
            }
        }
        const cell = this._cell;
        cell[axis] = slice;
        for (let row = 0; row < rows; row++) {
            while (masks[row] !== 0) {
                const bit = lowestBit(masks[row]);
                const first = 32 * row + bit;
                const key = keys[first];
                let bits = 1;
                while (bit + bits < 32 && (masks[row] >>> (bit + bits)) & 1 && keys[first + bits] === key) bits++;
                const run = (-1 >>> (32 - bits)) << bit;
                let end = row + 1;
                masks[row] &= ~run;
                for (; end < rows && (masks[end] & run) === run && holdsOnly(keys, 32 * end + bit, bits, key); end++)
                    masks[end] &= ~run;
                cell[ROW_AXIS[axis]] = row;
                cell[BIT_AXIS[axis]] = firstBit + bit;
                const at = quads.add();
                const { values } = quads;
                values[at + QUAD.face] = face;
                for (let part = 0; part < 3; part++) values[at + QUAD.cell + part] = cell[part];
                values[at + QUAD.rows] = end - row;
                values[at + QUAD.bits] = bits;
                values[at + QUAD.key] = key;
            }
        }
    }
}

function holdsOnly(keys: Uint16Array, first: number, count: number, key: number): boolean {
    for (let at = first; at < first + count; at++) if (keys[at] !== key) return false;
    return true;
}

/** From 0 to 3 for each corner of a face, by the solid cells round the air in front of it. */
function lightAt(cells: Uint8Array, air: number, rowStride: number, bitStride: number): number {
    let light = 0;
    for (let corner = 0; corner < 4; corner++) {
        const beside = corner & 1 ? rowStride : -rowStride;
        const above = corner & 2 ? bitStride : -bitStride;
        const sides = ((cells[air + beside] + 255) >> 8) + ((cells[air + above] + 255) >> 8);
        if (sides < 2) light |= (3 - sides - ((cells[air + beside + above] + 255) >> 8)) << (2 * corner);
    }
    return light;
}
