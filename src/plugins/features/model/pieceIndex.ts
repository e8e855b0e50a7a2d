// Finds the pieces of features by place. It is a stack of grids, whose squares double in size from one level to the next. A piece
// is kept once: on the first level whose squares are as large as it, in the square that holds its least corner.
import { boxesTouch, type Footprint } from "../../../core/box.js";
import { keyOfTile } from "../../../core/tileKeys.js";

/** Metres along the side of the smallest squares. */
const FINEST_SIDE = 128;

function sideFor({ minX, maxX, minZ, maxZ }: Footprint): number {
    let side = FINEST_SIDE;
    while (side < maxX - minX || side < maxZ - minZ) side *= 2;
    return side;
}

function keyOfCorner({ minX, minZ }: Footprint, side: number): number {
    return keyOfTile(Math.floor(minX / side), Math.floor(minZ / side));
}

/** A set of objects with finite boxes, which must not change while they are in it. Heights are ignored. */
export class PieceIndex<Piece extends { readonly box: Footprint }> {
    /** By the side of the squares, and then by square. */
    private readonly _levels = new Map<number, Map<number, Set<Piece>>>();

    public get isEmpty(): boolean {
        return this._levels.size === 0;
    }

    public add(piece: Piece): void {
        const side = sideFor(piece.box);
        const key = keyOfCorner(piece.box, side);
        const squares = this._levels.get(side) ?? new Map<number, Set<Piece>>();
        const square = squares.get(key) ?? new Set<Piece>();
        square.add(piece);
        squares.set(key, square);
        this._levels.set(side, squares);
    }

    public delete(piece: Piece): void {
        const side = sideFor(piece.box);
        const key = keyOfCorner(piece.box, side);
        const squares = this._levels.get(side);
        const square = squares?.get(key);
        if (!squares || !square) return;
        square.delete(piece);
        if (square.size === 0) squares.delete(key);
        if (squares.size === 0) this._levels.delete(side);
    }

    /** The pieces whose boxes touch `box`, in no set order. That box may be endless. */
    public within(box: Footprint): Piece[] {
        const found: Piece[] = [];
        for (const [side, squares] of this._levels) {
            for (const square of squaresNear(box, side, squares)) {
                for (const piece of square) if (boxesTouch(piece.box, box)) found.push(piece);
            }
        }
        return found;
    }
}

/** A piece can reach into the next square, so the search starts one square early. */
function squaresNear<Square>(box: Footprint, side: number, squares: Map<number, Square>): Iterable<Square> {
    const left = Math.floor(box.minX / side) - 1;
    const right = Math.floor(box.maxX / side);
    const near = Math.floor(box.minZ / side) - 1;
    const far = Math.floor(box.maxZ / side);
    if (!((right - left + 1) * (far - near + 1) <= squares.size)) return squares.values();
    const found: Square[] = [];
    for (let z = near; z <= far; z++) {
        for (let x = left; x <= right; x++) {
            const square = squares.get(keyOfTile(x, z));
            if (square) found.push(square);
        }
    }
    return found;
}
