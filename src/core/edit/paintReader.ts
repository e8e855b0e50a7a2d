import { Box } from "../box.js";
import { falloff } from "./falloff.js";
import { boxOfDab, DAB, ERASER, type Paint } from "./dabs.js";

/** A square with this many dabs or fewer is not split. */
const FEW = 6;
const MAX_DEPTH = 40;
/** Paint that shows through less than this is not looked at. */
const HIDDEN = 1e-3;

/** A quadtree whose squares are made when they are first asked for. */
interface Square {
    box: Box;
    /** Where the dabs that touch it start, the oldest first. */
    dabs: number[];
    /** Undefined if it is not split. */
    quarters?: (Square | undefined)[];
}

/** What takes the soils that lie at a place. */
export interface PaintTarget {
    readonly tint: Float64Array;
    /** This share of the whole. */
    lay(soil: number, weight: number): void;
}

/** Finds the paint at a place, in a time that depends on the dabs there and not on all the others. */
export class PaintReader {
    private _dabs: Float64Array = new Float64Array();
    private _removals: number | undefined;
    private _root: Square = { box: new Box(), dabs: [] };
    private _last = this._root;

    public constructor(private readonly _paint: Paint) {}

    /** Lays the soils, and multiplies the tint. */
    public read(x: number, y: number, z: number, target: PaintTarget): void {
        const { dabs } = this._paint;
        if (dabs !== this._dabs) this._catchUp();
        const found = this._find(x, z)?.dabs;
        if (!found) return;
        let soilLeft = 1;
        let tintLeft = 1;
        for (let index = found.length - 1; index >= 0 && soilLeft + tintLeft > HIDDEN; index--) {
            const at = found[index];
            const dx = (x - dabs[at]) * dabs[at + DAB.scale];
            const dy = (y - dabs[at + 1]) * dabs[at + DAB.scale + 1];
            const dz = (z - dabs[at + 2]) * dabs[at + DAB.scale + 2];
            const squared = dx * dx + dy * dy + dz * dz;
            if (!(squared < 1)) continue;
            const share = dabs[at + DAB.strength] * falloff(Math.sqrt(squared), dabs[at + DAB.hardness]);
            const soil = dabs[at + DAB.soil];
            const hasTint = dabs[at + DAB.tint] >= 0;
            if (soil >= 0) target.lay(soil, soilLeft * share);
            for (let channel = 0; channel < 3 && hasTint; channel++)
                target.tint[channel] += tintLeft * share * (dabs[at + DAB.tint + channel] - 1);
            if (soil >= 0 || soil === ERASER) soilLeft *= 1 - share;
            if (hasTint || soil === ERASER) tintLeft *= 1 - share;
        }
    }

    /** New dabs join the squares that there are, so that a game can paint and ask by turns. */
    private _catchUp(): void {
        const { dabs, removals } = this._paint;
        const known = removals === this._removals ? this._dabs.length : undefined;
        this._dabs = dabs;
        this._removals = removals;
        if (known === undefined) return this._startAgain();
        const reach = new Box();
        for (let at = known; at < dabs.length; at += DAB.size) {
            if (!encloses(this._root.box, boxOfDab(dabs, at, reach))) return this._startAgain();
            this._add(at, reach, this._root, 0);
        }
    }

    private _startAgain(): void {
        const dabs = this._dabs;
        const reach = new Box();
        const all = new Box();
        const starts = Array.from({ length: dabs.length / DAB.size }, (_, index) => index * DAB.size);
        for (const start of starts) all.include(boxOfDab(dabs, start, reach));
        // With room to spare, a trail that runs on starts the tree again ever less often.
        all.grow(Math.max(all.maxX - all.minX, all.maxZ - all.minZ) / 2);
        this._root = this._squareOver(all, starts, 0);
        this._last = this._root;
    }

    private _add(at: number, reach: Box, square: Square | undefined, depth: number): void {
        if (!square?.box.touchesFromAbove(reach)) return;
        square.dabs.push(at);
        for (const quarter of square.quarters ?? []) this._add(at, reach, quarter, depth + 1);
        if (square.quarters) return;
        // Where there were many already, none of them was small enough.
        if (this._isWorthSplitting(square, depth, square.dabs.length > FEW + 1 ? [at] : square.dabs)) square.quarters = [];
    }

    private _find(x: number, z: number): Square | undefined {
        if (!this._last.quarters && holds(this._last.box, x, z)) return this._last;
        if (!holds(this._root.box, x, z)) return undefined;
        let square = this._root;
        for (let depth = 1; square.quarters; depth++) {
            const { minX, maxX, minZ, maxZ } = square.box;
            const middleX = (minX + maxX) / 2;
            const middleZ = (minZ + maxZ) / 2;
            const isRight = x >= middleX;
            const isFar = z >= middleZ;
            const quarter = Number(isRight) + 2 * Number(isFar);
            square.quarters[quarter] ??= this._squareOver(
                new Box(isRight ? middleX : minX, 0, isFar ? middleZ : minZ, isRight ? maxX : middleX, 0, isFar ? maxZ : middleZ),
                square.dabs,
                depth,
            );
            square = square.quarters[quarter]!;
        }
        this._last = square;
        return square;
    }

    private _squareOver(box: Box, candidates: number[], depth: number): Square {
        const reach = new Box();
        const square = { box, dabs: candidates.filter((at) => boxOfDab(this._dabs, at, reach).touchesFromAbove(box)) };
        return { ...square, quarters: this._isWorthSplitting(square, depth) ? [] : undefined };
    }

    private _isWorthSplitting({ box, dabs }: Square, depth: number, untried = dabs): boolean {
        const side = Math.max(box.maxX - box.minX, box.maxZ - box.minZ);
        return dabs.length > FEW && depth < MAX_DEPTH && untried.some((at) => side * this._dabs[at + DAB.scale] > 0.5);
    }
}

function encloses(box: Box, { minX, maxX, minZ, maxZ }: Box): boolean {
    return holds(box, minX, minZ) && holds(box, maxX, maxZ);
}

function holds({ minX, maxX, minZ, maxZ }: Box, x: number, z: number): boolean {
    return x >= minX && x <= maxX && z >= minZ && z <= maxZ;
}
