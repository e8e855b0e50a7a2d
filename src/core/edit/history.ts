/** The other state of one piece of edited data. */
export interface Snapshot {
    /** It may change until its step is closed. */
    readonly bytes: number;
    /** Exchanges it with the present state, so that a second call undoes the first. */
    swap(): void;
}

type Step = Map<unknown, Snapshot>;

/** Steps to undo and redo. The oldest are forgotten to keep within a cap on memory, but never the latest. */
export class History {
    private readonly _done: Step[] = [];
    private readonly _undone: Step[] = [];
    private _open: Step = new Map();
    /** Of all steps but the open one. */
    private _closedBytes = 0;
    private _isInStroke = false;

    public constructor(private readonly _capBytes: () => number) {}

    public get canUndo(): boolean {
        return this._done.length > 0 || this._open.size > 0;
    }

    public get canRedo(): boolean {
        return this._undone.length > 0;
    }

    /** All edits until `endStroke` are one step. Strokes do not nest, so one that was never ended ends here. */
    public beginStroke(): void {
        this._close();
        this._isInStroke = true;
    }

    public endStroke(): void {
        this._close();
        this._isInStroke = false;
    }

    /** Call after each edit. Outside a stroke, it ends the step. */
    public endEdit(): void {
        if (!this._isInStroke) this._close();
        this.trim();
    }

    /** Call before changing a piece. Only its state at the start of the step is kept, and that is returned. */
    public remember<Taken extends Snapshot>(piece: unknown, take: () => Taken): Taken {
        for (const step of this._undone.splice(0)) this._closedBytes -= bytesOf(step);
        if (!this._open.has(piece)) this._open.set(piece, take());
        return this._open.get(piece) as Taken;
    }

    /** Each returns false if there was no step. In a stroke, what is done so far is a step, and the rest will be another. */
    public undo(): boolean {
        return this._move(this._done, this._undone);
    }

    public redo(): boolean {
        return this._move(this._undone, this._done);
    }

    /** Whatever the cap, it leaves one step to undo and one to redo. */
    public trim(): void {
        const room = this._capBytes() - bytesOf(this._open);
        const kept = this._open.size > 0 ? 0 : 1;
        while (this._closedBytes > room && this._done.length > kept) this._closedBytes -= bytesOf(this._done.shift()!);
        while (this._closedBytes > room && this._undone.length > 1) this._closedBytes -= bytesOf(this._undone.shift()!);
    }

    private _close(): void {
        if (this._open.size === 0) return;
        this._done.push(this._open);
        this._closedBytes += bytesOf(this._open);
        this._open = new Map();
    }

    private _move(from: Step[], to: Step[]): boolean {
        this._close();
        const step = from.pop();
        if (!step) return false;
        for (const snapshot of step.values()) snapshot.swap();
        to.push(step);
        return true;
    }
}

function bytesOf(step: Step): number {
    let bytes = 0;
    for (const snapshot of step.values()) bytes += snapshot.bytes;
    return bytes;
}
