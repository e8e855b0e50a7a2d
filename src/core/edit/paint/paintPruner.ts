import { boxOfDab, DAB, ERASER, type Paint } from "../dabs.js";
import { DabGrid } from "./dabGrid.js";
import { mayOverlap, replaces } from "./dabShapes.js";
import { isCovered } from "./isCovered.js";
import { canHeap, thinHeap, type Changes } from "./thinHeap.js";

/** This many dabs of about one size, all touching a new one, are a crowd. */
const CROWD = 32;
/** The fewest dabs between two thinnings of a heap. */
const BATCH = 32;

/** Finds the paint that no longer shows. Its answers depend on the dabs alone, and so are the same after an undo or a save. */
export class PaintPruner {
    private readonly _grid: DabGrid;

    public constructor(private readonly _paint: Paint) {
        this._grid = new DabGrid(_paint);
    }

    /** What can be dropped or merged now that a dab has been laid. */
    public changesAfter(newest: number): Changes {
        const { dabs } = this._paint;
        const grid = this._grid;
        grid.catchUp();
        const heap = grid.heapOf(newest).filter((at) => canHeap(dabs, newest, at));
        const batch = Math.max(2 ** Math.floor(Math.log2(heap.length / 2)), BATCH);
        const isBatchFull = heap.length % batch === 0;
        const changes: Changes = isBatchFull ? thinHeap(dabs, heap, grid) : new Map();
        // Were a few to go, the batch would soon be full again.
        if (changes.size < batch / 2) changes.clear();
        const touched = grid.within(boxOfDab(dabs, newest)).filter((at) => at !== newest);
        for (const at of touched) if (replaces(dabs, newest, at)) changes.set(at, undefined);
        for (const at of this._worthProving(newest, touched, isBatchFull)) {
            const isDropped = changes.has(at) && !changes.get(at);
            if (!isDropped && mayOverlap(dabs, newest, at) && isCovered(dabs, at, grid)) changes.set(at, undefined);
        }
        this._dropIdleErasers(newest, changes);
        return changes;
    }

    /** In a crowd, to try every dab after each new one would be slow. Dabs of its own size are then left to be thinned. */
    private _worthProving(newest: number, touched: number[], isBatchFull: boolean): number[] {
        const { dabs } = this._paint;
        const alike = touched.filter((at) => canHeap(dabs, newest, at));
        if (alike.length < CROWD) return touched;
        // However many erasers it takes to scrub the last paint away, that is seen at once.
        const paint = touched.filter((at) => dabs[at + DAB.soil] !== ERASER);
        if (dabs[newest + DAB.soil] === ERASER && paint.length < CROWD) return paint;
        return isBatchFull ? touched.filter((at) => !canHeap(dabs, newest, at)) : [];
    }

    /** An eraser with no paint left under it does nothing. */
    private _dropIdleErasers(newest: number, changes: Changes): void {
        const { dabs } = this._paint;
        const isEraser = (at: number): boolean => dabs[at + DAB.soil] === ERASER;
        const isDropped = (at: number): boolean => changes.has(at) && !changes.get(at);
        const changed = boxOfDab(dabs, newest);
        for (const at of changes.keys()) changed.include(boxOfDab(dabs, at));
        const suspects = changes.size > 0 ? this._grid.within(changed) : [newest];
        for (const eraser of suspects.filter(isEraser)) {
            const isUnder = (at: number): boolean =>
                at < eraser && !isEraser(at) && !isDropped(at) && mayOverlap(dabs, eraser, at);
            if (!this._grid.some(boxOfDab(dabs, eraser), isUnder)) changes.set(eraser, undefined);
        }
    }
}
