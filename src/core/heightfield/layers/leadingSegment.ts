// Beside a deep cut, dozens of segments could each move a sample, but only the few nearest decide its height. A segment can be left
// out of a block if, all over that block, a nearer one moves the ground at least as far. That changes no height.
import { FULL_REACH, MOST_ROUNDED, rounded, runOfBank } from "./bankShape.js";
import type { PackedPiece, SegmentTable } from "./bedSegments.js";
import type { Block } from "./layBed.js";
import { BED_BLEND } from "./nearSegments.js";

/** Metres that allow for the errors of arithmetic. */
const SAFETY = 1e-3;

/** The segment that is nearest to a block, and the test of others against it. */
export class LeadingSegment {
    public segment = -1;
    private _piece!: PackedPiece;
    private _block!: Block;
    /** The range of the block's heights. */
    private _lowest = 0.5;
    private _highest = 0.5;
    /** From its centre line to the block's centre: the distance, and the unit vector. */
    private _distance = 0.5;
    private readonly _direction = { x: 0.5, z: 0.5 };
    /** Bounds on how far the block's samples lie beyond its edge. */
    private _least = 0.5;
    private _most = 0.5;
    private readonly _offset = { x: 0.5, z: 0.5 };

    public constructor(private readonly _table: SegmentTable) {}

    /** The segment must have no abutments. With -1 there is none, and nothing is left out. */
    public choose(segment: number, block: Block, lowest: number, highest: number): void {
        this.segment = segment;
        if (segment < 0) return;
        const direction = this._direction;
        this._piece = this._table.pieceOf(segment);
        this._block = block;
        this._lowest = lowest;
        this._highest = highest;
        this._table.readOffset(segment, block.centreX, block.centreZ, direction);
        this._distance = Math.sqrt(direction.x * direction.x + direction.z * direction.z);
        direction.x /= this._distance;
        direction.z /= this._distance;
        this._least = this._distance - block.radius - this._piece.widest;
        this._most = this._distance + block.radius - this._piece.narrowest;
    }

    /** Whether a whole piece can be left out. No sample lies less than `least` beyond its edge. */
    public outdoesPiece({ box, reach }: PackedPiece, least: number): boolean {
        return this.segment >= 0 && this._outdoes(least, least - this._most, box.minY, box.maxY, reach);
    }

    /** The same for one segment of a piece. */
    public outdoes(segment: number, piece: PackedPiece, least: number): boolean {
        if (this.segment < 0) return false;
        const table = this._table;
        const farther = this._block.radius < this._distance ? this._leastFarther(segment, piece) : least - this._most;
        return this._outdoes(least, farther, table.lowestOf(segment), table.highestOf(segment), table.reachOf(segment));
    }

    /**
     * How much farther than the leader a segment is, at the least, from any sample. From the block's centre on, the segment's
     * distance grows at least as its tangent does, and the leader's by at most its tangent and a term for its curvature.
     */
    private _leastFarther(segment: number, piece: PackedPiece): number {
        const { centreX, centreZ, radius } = this._block;
        const offset = this._offset;
        this._table.readOffset(segment, centreX, centreZ, offset);
        const distance = Math.sqrt(offset.x * offset.x + offset.z * offset.z);
        const turnX = offset.x / distance - this._direction.x;
        const turnZ = offset.z / distance - this._direction.z;
        const loss = radius * (Math.sqrt(turnX * turnX + turnZ * turnZ) + radius / (2 * this._distance));
        return distance - this._distance - loss - piece.widest + this._piece.narrowest;
    }

    /** The other stretch lies at least `farther` from each sample than the leader does, and between the two heights. */
    private _outdoes(least: number, farther: number, lowest: number, highest: number, reach: number): boolean {
        const isBlended = !(farther > SAFETY && farther * Math.max(least, farther) > BED_BLEND * BED_BLEND + SAFETY);
        if (isBlended) return false;
        const table = this._table;
        const leader = this.segment;
        const { cut, fill, margin, rounding } = this._piece.layer.style;
        const most = this._most - margin + SAFETY;
        const ownReach = table.reachOf(leader);
        const fadesLater = most > FULL_REACH * ownReach && (most + farther) * ownReach < (most + SAFETY) * reach;
        if (fadesLater) return false;

        const ownRun = runOfBank(this._least - margin, rounding);
        const extraRun = runOfBank(this._least - margin + farther, rounding) - ownRun;
        const run = runOfBank(least - margin, rounding);
        const canLower = this._highest - lowest + SAFETY > rounded(cut * run, rounding);
        if (canLower && cut * extraRun < table.highestOf(leader) - lowest + creaseOf(cut * ownRun, rounding)) return false;
        const canRaise = highest - this._lowest + SAFETY > rounded(fill * run, rounding);
        return !canRaise || fill * extraRun >= highest - table.lowestOf(leader) + creaseOf(fill * ownRun, rounding);
    }
}

/** A higher bank has a rounder crease, which moves the ground by at most this much more than that of a bank of this rise. */
function creaseOf(rise: number, rounding: number): number {
    return Math.max(rounding - MOST_ROUNDED * rise, 0) + SAFETY;
}
