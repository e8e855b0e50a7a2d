import type { TerrainFeature } from "../../plugins/features/model/terrainFeature.js";
import type { TerrainSystem } from "../../terrain/terrainSystem.js";
import type { Changes } from "./shapes.js";

/** The changes of one drag, as one step of undo. While the ground is busy with one of them, only the latest waits. */
export class LiveEdit {
    private _waiting: Changes | undefined;
    private _running: Promise<void> | undefined;
    private _hasChanged = false;

    /** `report` is given the reason why a change was refused, or "" if it was made. */
    public constructor(
        private readonly _terrain: TerrainSystem,
        private readonly _feature: TerrainFeature,
        private readonly _report: (refusal: string) => void,
    ) {
        _terrain.beginStroke();
    }

    public send(changes: Changes): void {
        this._waiting = { ...this._waiting, ...changes } as Changes;
        this._running ??= this._sendAllAsync();
    }

    /** The last change is queued at once, so an undo that follows takes back all of the drag. */
    public async finishAsync(): Promise<void> {
        const last = this._sendWaitingAsync();
        this._terrain.endStroke();
        await Promise.all([this._running, last]);
    }

    /** Takes back what the drag has changed. */
    public async cancelAsync(): Promise<void> {
        this._waiting = undefined;
        await this.finishAsync();
        if (this._hasChanged && !this._terrain.isDisposed()) await this._terrain.undoAsync();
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
        try {
            await this._feature.updateAsync(changes);
            this._hasChanged = true;
            this._report("");
        } catch (error) {
            this._report((error as Error).message);
        }
    }
}
