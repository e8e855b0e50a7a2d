/** The other state of one piece of edited data. */
export interface Snapshot {
    readonly bytes: number;
    /** Exchanges it with the present state, so that a second call undoes the first. */
    swap(): void;
}

type Step = Map<unknown, Snapshot>;

/** Steps to undo and redo. The oldest are forgotten to keep within a cap on memory. */
export class History {
    private readonly _done: Step[] = [];
    private readonly _undone: Step[] = [];
    private _open: Step = new Map();
    /** Whether the open step has outgrown the cap, and so no longer holds all that it changed. */
    private _isOpenLost = false;
    /** Of all steps, the open one too. */
    private _bytes = 0;
    private _depth = 0;

    public constructor(private readonly _capBytes: () => number) {}

    public get canUndo(): boolean {
        return this._done.length > 0 || (this._open.size > 0 && !this._isOpenLost);
    }

    public get canRedo(): boolean {
        return this._undone.length > 0;
    }

    /** All changes until the matching `end` are one step. */
    public begin(): void {
        this._depth++;
    }

    public end(): void {
        this._depth = Math.max(this._depth - 1, 0);
        if (this._depth === 0) this._close();
    }

    /** Call before changing a piece. Only its state at the start of the step is kept, and that is returned. */
    public remember<Taken extends Snapshot>(piece: unknown, take: () => Taken): Taken {
        for (const step of this._undone.splice(0)) this._bytes -= bytesOf(step);
        if (this._open.has(piece)) return this._open.get(piece) as Taken;
        // Trimming comes first, so that under any cap a piece is copied once for a run of changes to it.
        this.trim();
        const taken = take();
        this._open.set(piece, taken);
        this._bytes += taken.bytes;
        return taken;
    }

    /** Each returns false if there was no step. */
    public undo(): boolean {
        return this._move(this._done, this._undone);
    }

    public redo(): boolean {
        return this._move(this._undone, this._done);
    }

    /** For when the ground under the edits has been replaced. */
    public clear(): void {
        this._done.length = this._undone.length = this._bytes = 0;
        this._open.clear();
        this._isOpenLost = false;
    }

    public trim(): void {
        while (this._bytes > this._capBytes()) {
            const oldest = this._done.shift() ?? this._undone.shift();
            this._bytes -= bytesOf(oldest ?? this._open);
            if (oldest) continue;
            this._open.clear();
            this._isOpenLost = true;
        }
    }

    private _close(): void {
        if (this._isOpenLost) this.clear();
        if (this._open.size === 0) return;
        this._done.push(this._open);
        this._open = new Map();
        this.trim();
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
