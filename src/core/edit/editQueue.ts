import { Listeners } from "../listeners.js";
import { TerrainError } from "../terrainError.js";
import { History } from "./history.js";

/** Runs a terrain's edits one after another in the order asked for, each as one step of its history. */
export class EditQueue {
    public readonly history: History;
    /** An edit has ended, whether or not it changed anything. */
    public readonly editEnded = new Listeners();
    /** The label of each edit that has not ended, the running one first. It lets an edit see what is queued behind it. */
    public readonly labels: unknown[] = [];
    /** Runs after each edit, which ends only when this has. It must not reject. */
    public followAsync?: () => Promise<void> | undefined;
    private _last: Promise<unknown> = Promise.resolve();

    public constructor(
        capBytes: () => number,
        public readonly lifetime: AbortSignal,
    ) {
        this.history = new History(capBytes);
    }

    /** Edits that have not ended. */
    public get pending(): number {
        return this.labels.length;
    }

    /** With nothing ahead of it, an edit starts before this returns. */
    public runAsync<Result>(edit: (history: History) => Result | Promise<Result>, label?: unknown): Promise<Result> {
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
                const following = this.followAsync?.();
                if (following) await following;
                this.history.endEdit();
                this.editEnded.notify();
                this.labels.shift();
            }
        };
        const running = this.labels.push(label) === 1 ? runAsync() : this._last.then(runAsync);
        this._last = running.catch(() => {});
        return running;
    }
}
