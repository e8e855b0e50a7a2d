import type { EditQueue } from "../../core/edit/editQueue.js";
import type { FeatureOptions } from "../../plugins/features/model/featureOptions.js";
import type { TerrainFeature } from "../../plugins/features/model/terrainFeature.js";
import type { TerrainContext } from "../../terrain/plugin.js";
import type { Changes } from "./shapes.js";

const endedCounts = new WeakMap<EditQueue, number>();

/** How many edits have ended since this was first asked of a queue. */
function countEnded(edits: EditQueue): number {
    if (!endedCounts.has(edits)) {
        endedCounts.set(edits, 0);
        edits.editEnded.add(() => endedCounts.set(edits, countEnded(edits) + 1));
    }
    return endedCounts.get(edits)!;
}

/** The changes of one drag, as one step of undo. While the ground is busy with one of them, only the latest waits. */
export class LiveEdit {
    private readonly _start: FeatureOptions;
    /** The options that the drag has changed, with their values at its start. */
    private readonly _original: Record<string, unknown> = {};
    /** What `countEnded` will give once the drag's edits have ended, if nobody else makes any meanwhile. */
    private _expectedCount: number;
    private _waiting: Changes | undefined;
    private _running: Promise<void> | undefined;
    private _hasChanged = false;

    /** `report` is given the reason why a change was refused, or "" if it was made. */
    public constructor(
        private readonly _context: TerrainContext,
        private readonly _feature: TerrainFeature,
        private readonly _report: (refusal: string) => void,
    ) {
        const { node, edits } = _context;
        this._start = _feature.options;
        // Beginning the stroke counts as an edit.
        this._expectedCount = countEnded(edits) + edits.pending + 1;
        node.beginStroke();
    }

    public send(changes: Changes): void {
        for (const name of Object.keys(changes)) this._original[name] = this._start[name as keyof FeatureOptions];
        this._waiting = { ...this._waiting, ...changes } as Changes;
        this._running ??= this._sendAllAsync();
    }

    /** The last change is queued at once, so an undo that follows takes back all of the drag. */
    public async finishAsync(): Promise<void> {
        const last = this._sendWaitingAsync();
        this._expectedCount++;
        this._context.node.endStroke();
        await Promise.all([this._running, last]);
    }

    /** Puts the feature back. The drag's step is undone too, unless the game's own edits have become part of it. */
    public async cancelAsync(): Promise<void> {
        const { edits } = this._context;
        this.send(this._original);
        const finishing = this.finishAsync();
        const undoing = edits.runAsync(async (history) => {
            await finishing;
            if (this._hasChanged && countEnded(edits) === this._expectedCount) history.undo();
        });
        // It fails only if the terrain has been disposed.
        await undoing.catch(() => {});
        this._report("");
    }

    private async _sendAllAsync(): Promise<void> {
        while (this._waiting) await this._sendWaitingAsync();
        this._running = undefined;
    }

    private async _sendWaitingAsync(): Promise<void> {
        const changes = this._waiting;
        if (!changes) return;
        this._waiting = undefined;
        this._expectedCount++;
        try {
            await this._feature.updateAsync(changes);
            this._hasChanged = true;
            this._report("");
        } catch (error) {
            this._report((error as Error).message);
        }
    }
}
