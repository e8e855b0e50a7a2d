// Lays one bed over a block of samples. Each segment cuts the ground down to a cone above it, and fills it up to a cone below it.
// The deepest cut and the highest fill win. Then the nearest stretch of the bed is laid over that, with steep walls, so that the
// banks of one leg of a hairpin never bury the next leg. Every step is continuous, and none depends on the order of the segments.
import { rounded, runOfBank, strengthOfBank } from "./bankShape.js";
import { isInRing, limitedTo, SEGMENT_SIZE, type PackedPiece, type SegmentTable } from "./bedSegments.js";
import { beyondEdges, cuts, fills, measureBanks, recallSample } from "./blockBanks.js";
import type { BedStyle } from "./heightLayer.js";
import { LeadingSegment } from "./leadingSegment.js";
import { BED_BLEND, NearSegments } from "./nearSegments.js";

/** The ground falls or rises from a bed no more steeply than this, unless the bed's own banks are steeper. */
const WALL_SLOPE = 2.5;
/** Later beds are held back within this many metres of a kept bed's margin. */
const KEPT_RANGE = 16;

/** A few samples of a window, and a circle that holds them. */
export interface Block {
    /** The first `count` of each array are the samples' indices in `heights`, and their places. */
    readonly indices: Int32Array;
    readonly xs: Float64Array;
    readonly zs: Float64Array;
    count: number;
    centreX: number;
    centreZ: number;
    radius: number;
    readonly heights: Float32Array;
    readonly levelled: Uint8Array | undefined;
}

/** Holds the lists that are filled again for each block. */
export class BedLayerer {
    private readonly _near: NearSegments;
    private readonly _leader: LeadingSegment;
    private readonly _kept: number[] = [];
    private readonly _keptRings: PackedPiece[] = [];
    /** The range of the block's heights. */
    private _lowest = Infinity;
    private _highest = -Infinity;
    /** At the latest sample: the distance beyond the nearest kept bed's edge, and how far the ground may move there. */
    private _beyondKept = Infinity;
    private _allowance = Infinity;

    public constructor(private readonly _table: SegmentTable) {
        this._near = new NearSegments(_table);
        this._leader = new LeadingSegment(_table);
    }

    /** `pieces` are those whose boxes touch the block. The bed's run from `start` up to `end`, after those of earlier beds. */
    public lay(block: Block, pieces: readonly PackedPiece[], start: number, end: number): void {
        const { indices, xs, zs, heights, levelled } = block;
        const { layer, box } = pieces[start];
        const { style, isRing } = layer;
        const isLineNear = this._findNear(block, pieces, start, end);
        if (!isLineNear && !(isRing && isInRing(layer, block.centreX, block.centreZ))) return;
        this._findKept(block, pieces, style.yields ? start : 0);
        if (isLineNear) measureBanks(block, this._table, this._near, this._leader.segment, style);
        for (let sample = 0; sample < block.count; sample++) {
            const at = indices[sample];
            const below = heights[at];
            if (Number.isNaN(below)) continue;
            const isUnmoved = cuts[sample] + fills[sample] === 0 && beyondEdges[sample] > style.margin;
            if (isUnmoved && !isRing) continue;
            const isInside = isRing && (!isLineNear || isInRing(layer, xs[sample], zs[sample]));
            heights[at] = isInside ? walled(below, box.minY, 0, style) : this._heightAt(block, sample, below, style);
            if (levelled && (isInside || heights[at] !== below)) levelled[at] = 1;
        }
    }

    /** Lists the segments that can matter in the block. Returns false if none can change a sample. */
    private _findNear(block: Block, pieces: readonly PackedPiece[], start: number, end: number): boolean {
        const { _table: table, _near: near, _leader: leader } = this;
        const { centreX, centreZ, radius } = block;
        this._measureHeights(block);
        let isAnyActive = false;
        for (let at = start; at < end && !isAnyActive; at++)
            isAnyActive = this._canChange(pieces[at], leastBeyond(block, pieces[at]));
        if (!isAnyActive) return false;

        // No sample lies farther than this beyond the edge of its nearest segment.
        let farthest = Infinity;
        let leading = -1;
        let leadingMost = Infinity;
        for (let at = start; at < end; at++) {
            const piece = pieces[at];
            if (piece.layer.abutments || leastBeyond(block, piece) > farthest) continue;
            const slack = radius + piece.widest - piece.narrowest;
            for (let segment = piece.start; segment < piece.end; segment += SEGMENT_SIZE) {
                const most = table.beyondEdge(segment, centreX, centreZ) + slack;
                if (most < farthest && most < table.reachOf(segment)) farthest = most;
                if (most >= leadingMost) continue;
                leadingMost = most;
                leading = segment;
            }
        }
        isAnyActive = false;
        near.clear();
        leader.choose(leading, block, this._lowest, this._highest);
        for (let at = start; at < end; at++) {
            const piece = pieces[at];
            const pieceBeyond = leastBeyond(block, piece);
            if (pieceBeyond >= farthest + BED_BLEND && !this._canChange(piece, pieceBeyond)) continue;
            if (leader.outdoesPiece(piece, pieceBeyond)) continue;
            const slack = radius + piece.widest - piece.narrowest;
            for (let segment = piece.start; segment < piece.end; segment += SEGMENT_SIZE) {
                const least = table.beyondEdge(segment, centreX, centreZ) - slack;
                if (leader.outdoes(segment, piece, least)) continue;
                const isActive = this._canChange(piece, least);
                isAnyActive ||= isActive;
                if (isActive || least < farthest + BED_BLEND) near.add(segment, piece.layer.abutments !== undefined);
            }
        }
        return isAnyActive;
    }

    private _measureHeights({ heights, indices, count }: Block): void {
        let lowest = Infinity;
        let highest = -Infinity;
        for (let sample = 0; sample < count; sample++) {
            const height = heights[indices[sample]];
            if (height < lowest) lowest = height;
            if (height > highest) highest = height;
        }
        this._lowest = lowest;
        this._highest = highest;
    }

    /** Whether a piece can change one of the block's samples, if they all lie at least `beyondEdge` beyond its edge. */
    private _canChange({ layer, box, reach }: PackedPiece, beyondEdge: number): boolean {
        const { cut, fill, margin, rounding } = layer.style;
        if (beyondEdge - margin >= reach) return false;
        const run = runOfBank(beyondEdge - margin, rounding);
        if (run === 0) return true;
        return this._highest - box.minY > rounded(cut * run, rounding) || box.maxY - this._lowest > rounded(fill * run, rounding);
    }

    private _findKept(block: Block, pieces: readonly PackedPiece[], count: number): void {
        if (this._kept.length > 0) this._kept.length = 0;
        if (this._keptRings.length > 0) this._keptRings.length = 0;
        for (let at = 0; at < count; at++) {
            const piece = pieces[at];
            const { style, isRing } = piece.layer;
            const range = KEPT_RANGE + style.margin;
            if (!style.isKept || leastBeyond(block, piece) >= range) continue;
            if (isRing) this._keptRings.push(piece);
            const slack = block.radius + piece.widest - piece.narrowest;
            for (let segment = piece.start; segment < piece.end; segment += SEGMENT_SIZE)
                if (this._table.beyondEdge(segment, block.centreX, block.centreZ) - slack < range) this._kept.push(segment);
        }
    }

    private _heightAt({ xs, zs }: Block, sample: number, below: number, style: BedStyle): number {
        const near = this._near;
        const x = xs[sample];
        const z = zs[sample];
        const beyondEdge = beyondEdges[sample];
        const beyond = beyondEdge - style.margin;
        let height = beyond > 0 ? below - cuts[sample] + fills[sample] : below;
        if (beyond > 0 && height === below) return below;

        this._measureKept(x, z);
        const isKeptNearer = this._beyondKept <= 0 ? beyondEdge > 0 || style.yields === "all" : this._beyondKept < beyondEdge;
        // Whichever bed is nearer has the last word.
        if (!isKeptNearer) height = below + limitedTo(height - below, this._allowance);
        if (!near.isWithin(height, WALL_SLOPE * beyond)) {
            recallSample(near, sample);
            const withWalls = walled(height, near.heightAt(x, z), Math.max(beyond, 0), style);
            height = beyond > 0 ? height + (withWalls - height) * this._strengthOfWalls(beyondEdge, style.margin) : withWalls;
        }
        return isKeptNearer ? below + limitedTo(height - below, this._allowance) : height;
    }

    /** The walls fade as the banks of the nearest segment do. */
    private _strengthOfWalls(beyondEdge: number, margin: number): number {
        const { segments, beyonds, count } = this._near;
        let reach = 0;
        for (let at = 0; at < count; at++)
            if (beyonds[at] === beyondEdge) reach = Math.max(reach, this._table.reachOf(segments[at]));
        return strengthOfBank(beyondEdge - margin, reach);
    }

    private _measureKept(x: number, z: number): void {
        const table = this._table;
        this._beyondKept = Infinity;
        this._allowance = Infinity;
        for (let at = 0; at < this._kept.length; at++) {
            const segment = this._kept[at];
            const beyondEdge = table.beyondEdge(segment, x, z) + table.pastAbutments(segment, x, z);
            const beyond = Math.max(beyondEdge - table.pieceOf(segment).layer.style.margin, 0);
            const share = beyond / Math.min(KEPT_RANGE, table.reachOf(segment));
            if (!(share < 1)) continue;
            this._beyondKept = Math.min(this._beyondKept, beyondEdge);
            this._allowance = Math.min(this._allowance, (WALL_SLOPE * beyond) / (1 - share * share));
        }
        for (let at = 0; at < this._keptRings.length; at++) {
            if (!isInRing(this._keptRings[at].layer, x, z)) continue;
            this._beyondKept = -1;
            this._allowance = 0;
        }
    }
}

/** No sample of the block lies less than this beyond the edge of a piece. */
function leastBeyond({ centreX, centreZ, radius }: Block, { box, widest }: PackedPiece): number {
    const x = Math.max(box.minX - centreX, centreX - box.maxX, 0);
    const z = Math.max(box.minZ - centreZ, centreZ - box.maxZ, 0);
    return Math.sqrt(x * x + z * z) - radius - widest;
}

/** Keeps a height between the walls that rise and fall from a bed, `beyond` metres away. */
function walled(height: number, bedHeight: number, beyond: number, { cut, fill }: BedStyle): number {
    if (height > bedHeight) return Math.min(height, bedHeight + Math.max(cut, WALL_SLOPE) * beyond);
    return Math.max(height, bedHeight - Math.max(fill, WALL_SLOPE) * beyond);
}
