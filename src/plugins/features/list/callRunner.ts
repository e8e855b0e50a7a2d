// Runs the calls that change the list. Calls that wait next to each other in the queue of edits, as those of a drag do, are all
// made at the first one's turn, and only the list that they leave is solved. Each still gets its own step of undo at its own turn.
import type { History } from "../../../core/edit/history.js";
import { pauseAsync } from "../../../core/yieldAsync.js";
import type { TerrainContext } from "../../../terrain/plugin.js";
import type { FeatureCall } from "../featureCall.js";
import { loadStampSourceAsync } from "../kinds/stamp/kind.js";
import type { StampSpec } from "../kinds/stamp/stamp.js";
import type { FeatureHandle } from "./featureHandle.js";
import type { FeatureOrder } from "./featureOrder.js";
import { ListChange, type IdCounts } from "./listChange.js";
import type { ListEntry } from "./listEntry.js";
import { decodingContextOf } from "../../editing/stampImage.js";

/** About what the history holds for one entry, and for each of its points. */
const ENTRY_BYTES = 600;
const POINT_BYTES = 150;
/** A drag waits at most this many milliseconds for its last step's chunks, and looks this often. */
const LONGEST_PAUSE_MS = 200;
const POLL_MS = 4;

export interface CallHost {
    /** Brings the ground up to date with these features' entries. If it rejects, the ground is as before. */
    showAsync(features: ReadonlySet<FeatureHandle>): Promise<void>;
    /** Undo or redo has changed a feature's entry. */
    onSwapped(feature: FeatureHandle): void;
}

export class CallRunner {
    public readonly ids: IdCounts = {};
    /** What came of each call that has been made ahead of its turn. */
    private readonly _outcomes = new Map<FeatureCall, ListChange | { error: unknown }>();
    /** The decoded form of each heightmap that a call has named. Those are the calls' own copies, which never change. */
    private readonly _loaded = new WeakMap<object, object>();
    /** Another update was already waiting when the last calls ended. */
    private _isDragging = false;

    public constructor(
        private readonly _context: TerrainContext,
        private readonly _order: FeatureOrder,
        private readonly _host: CallHost,
    ) {}

    /** Call it at the call's turn in the queue of edits. */
    public async runAsync(call: FeatureCall): Promise<FeatureHandle | undefined> {
        if (!this._outcomes.has(call)) await this._makeWaitingCallsAsync();
        const { history } = this._context.edits;
        const outcome = this._outcomes.get(call)!;
        this._outcomes.delete(call);
        if ("error" in outcome) throw outcome.error;
        // Even a call that changed nothing is a step, so that a program can count its steps.
        history.remember(this, () => ({ bytes: ENTRY_BYTES, swap() {} }));
        for (const [feature, entry] of outcome.before) this._remember(feature, entry, history);
        return outcome.feature;
    }

    private async _makeWaitingCallsAsync(): Promise<void> {
        const labels = this._context.edits.labels as (FeatureCall | undefined)[];
        if (this._isDragging) await this._whenRedrawnAsync();
        const end = labels.findIndex((label) => !label?.does);
        const calls = labels.slice(0, end < 0 ? undefined : end) as FeatureCall[];
        await this._makeCallsAsync(await this._withImagesAsync(calls));
        this._isDragging = labels[calls.length]?.does === "update";
    }

    /** Ground that changes again before its chunks have been rebuilt is never seen, and composing it would only delay them. */
    private async _whenRedrawnAsync(): Promise<void> {
        const { renderer, lifetime } = this._context;
        const { residency } = renderer.tree;
        const deadline = performance.now() + LONGEST_PAUSE_MS;
        // Rebuilt chunks are swapped in by a frame, and none may come.
        while (residency.isSwapping && residency.building > 0 && performance.now() < deadline)
            await pauseAsync(POLL_MS, lifetime);
    }

    /** Gives each call that names a stamp's heightmap a decoded one in its place. Returns the calls that have not failed at that. */
    private async _withImagesAsync(calls: readonly FeatureCall[]): Promise<FeatureCall[]> {
        for (const call of calls) {
            if (call.does !== "add" && call.does !== "update") continue;
            const kind = call.does === "add" ? call.options?.kind : call.feature.kind;
            const namesImage = kind === "stamp" && (call.does === "add" || "heightmap" in Object(call.options));
            if (!namesImage || !this._context.ground.heights) continue;
            try {
                call.options = { ...call.options, heightmap: await this._loadImageAsync(call.options.heightmap as object) };
            } catch (error) {
                this._outcomes.set(call, { error });
            }
        }
        return calls.filter((call) => !this._outcomes.has(call));
    }

    private async _loadImageAsync(heightmap: object): Promise<object> {
        const loaded = this._loaded.get(heightmap) ?? (await loadStampSourceAsync(heightmap, decodingContextOf(this._context)));
        this._loaded.set(heightmap, loaded);
        return loaded;
    }

    /** If the calls fail together, each half is tried by itself, until those that fail alone are found. */
    private async _makeCallsAsync(calls: readonly FeatureCall[]): Promise<void> {
        const changes = calls.flatMap((call) => this._change(call));
        if (changes.length === 0) return;
        try {
            await this._host.showAsync(new Set(changes.flatMap((change) => [...change.before.keys()])));
        } catch (error) {
            for (const change of changes.toReversed()) change.revert();
            if (calls.length === 1 || this._context.lifetime.aborted) {
                for (const call of calls) this._outcomes.set(call, { error });
                return;
            }
            const middle = calls.length >> 1;
            await this._makeCallsAsync(calls.slice(0, middle));
            await this._makeCallsAsync(calls.slice(middle));
        }
    }

    /** Returns no change for a call that is refused. */
    private _change(call: FeatureCall): ListChange[] {
        try {
            const change = new ListChange(call, this._order, this.ids, this._context);
            this._outcomes.set(call, change);
            return [change];
        } catch (error) {
            this._outcomes.set(call, { error });
            return [];
        }
    }

    private _remember(feature: FeatureHandle, before: ListEntry | undefined, history: History): void {
        let other = before;
        history.remember(feature, () => ({
            bytes: bytesOf(before, this._order.get(feature)),
            swap: () => {
                const present = this._order.get(feature);
                this._order.set(feature, other);
                other = present;
                this._host.onSwapped(feature);
            },
        }));
    }
}

/** About what a step of undo holds. A stamp's image counts only if the list no longer has it. */
function bytesOf(before: ListEntry | undefined, after: ListEntry | undefined): number {
    const { points = [] } = Object((before ?? after)?.spec) as { points?: unknown[] };
    const [oldImage, newImage] = [before, after].map((entry) => (entry?.spec as StampSpec | undefined)?.image);
    const imageBytes = oldImage && oldImage !== newImage ? oldImage.heights.byteLength : 0;
    return ENTRY_BYTES + POINT_BYTES * points.length + imageBytes;
}
