import { Listeners } from "../listeners.js";
import { TerrainError } from "../terrainError.js";
import { History } from "./history.js";

/** Runs a terrain's edits one after another in the order asked for, each as one step of its history. */
export class EditQueue {
    public readonly history: History;
    /** An edit has ended, whether or not it changed anything. */
    public readonly editEnded = new Listeners();
    /** Edits that have not ended. */
    public pending = 0;
    private _last: Promise<unknown> = Promise.resolve();

    public constructor(
        capBytes: () => number,
        public readonly lifetime: AbortSignal,
    ) {
        this.history = new History(capBytes);
    }

    /** With nothing ahead of it, an edit starts before this returns. */
    public runAsync<Result>(edit: (history: History) => Result | Promise<Result>): Promise<Result> {
        const runAsync = async (): Promise<Result> => {
            try {
                if (this.lifetime.aborted) throw new TerrainError("The terrain has been disposed.");
                const result = edit(this.history);
                return result instanceof Promise ? await result : result;
            } catch (error) {
                throw this.lifetime.aborted
                    ? new TerrainError("The terrain has been disposed.")
                    : TerrainError.From(error, "The edit failed");
            } finally {
                this.history.endEdit();
                this.editEnded.notify();
                this.pending--;
            }
        };
        const running = this.pending++ === 0 ? runAsync() : this._last.then(runAsync);
        this._last = running.catch(() => {});
        return running;
    }
}
