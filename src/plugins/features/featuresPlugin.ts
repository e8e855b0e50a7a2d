// Keeps the ground a function of the source, the sculpting and the list of features alone. Whatever an edit has changed of those
// three, the features follow before that edit's promise resolves.
import { notifyEachObserver } from "../../babylon/observers.js";
import type { GroundChange } from "../../core/groundChange.js";
import { Retries } from "../../core/retries.js";
import { TerrainError } from "../../core/terrainError.js";
import type { PluginType, TerrainContext, TerrainPlugin } from "../../terrain/plugin.js";
import type { StampImage } from "../editing/stampImage.js";
import { linkOf, type FeatureCall } from "./featureCall.js";
import { CallRunner } from "./list/callRunner.js";
import { FeatureHandle } from "./list/featureHandle.js";
import { FeatureOrder } from "./list/featureOrder.js";
import {
    numberOfId,
    readFeatures,
    readOutline,
    writeFeatures,
    type FeatureState,
    type SavedFeatures,
} from "./list/savedFeatures.js";
import { isLinked, loadImagesAsync } from "./list/savedImages.js";
import { unsolvedRecord } from "./solving/featureRecord.js";
import { SolvedGround } from "./solving/solvedGround.js";

export class TerrainFeatures implements TerrainPlugin {
    private readonly _order = new FeatureOrder();
    private readonly _calls: CallRunner;
    private readonly _ground: SolvedGround;
    /** The features that the ground shows, hidden ones included, by id. */
    private readonly _shown = new Map<string, FeatureHandle>();
    /** The same in order. It is made when it is asked for. */
    private _sorted: readonly FeatureHandle[] | undefined;
    /** Features whose entries undo or redo has changed, and which the ground has yet to follow. */
    private readonly _swapped = new Set<FeatureHandle>();
    /** Features that the observers have yet to be told of. */
    private readonly _changed = new Set<FeatureHandle>();
    private readonly _retries: Retries<this>;

    public constructor(
        private readonly _context: TerrainContext,
        saved: SavedFeatures | undefined,
    ) {
        const { edits, node } = _context;
        this._ground = new SolvedGround(_context);
        this._calls = new CallRunner(_context, this._order, {
            showAsync: (features) => this._showAsync(features, true),
            onSwapped: (feature) => this._swapped.add(feature),
        });
        this._retries = new Retries(
            () => void this._queueFollowingAsync(),
            () => edits.pending > 0,
        );
        edits.followAsync = () => (this._mustFollow() ? this._followAsync() : undefined);
        edits.editEnded.add(() => this._notifyObservers());
        linkOf(node).list = this;
        if (saved) _context.restoring = this._restoreAsync(saved);
    }

    public get features(): readonly FeatureHandle[] {
        this._sorted ??= Object.freeze([...this._shown.values()].sort((a, b) => a.entry!.place - b.entry!.place));
        return this._sorted;
    }

    public get sculptingIndex(): number {
        return this.features.filter(({ entry }) => entry!.place < 0).length;
    }

    public get bytes(): number {
        return this._ground.bytes;
    }

    public get pending(): number {
        return this._ground.unseen?.pending ?? 0;
    }

    public update(): void {
        this._ground.unseen?.update();
    }

    /** Makes a call, at its turn in the queue of edits. */
    public runAsync(call: FeatureCall): Promise<FeatureHandle | undefined> {
        return this._calls.runAsync(call);
    }

    /** A save that is made while the world is being generated again already has the new seed. */
    public beforeChange({ kind }: GroundChange): void {
        if (kind === "replaced") this._ground.outdateAll();
    }

    public afterChange({ kind, boxes }: GroundChange): void {
        this._ground.unseen?.endWaitingIfStill();
        if (kind === "shape") this._ground.outdateUnder(boxes);
    }

    /** In the midst of an edit, it leaves out the solutions that are out of date. They are solved when the save is opened. */
    public save(): SavedFeatures | undefined {
        const { features, shores } = this._ground.stale;
        const states = [...new Set([...this._shown.values(), ...this._swapped])].flatMap((feature): FeatureState[] => {
            const { id, record } = feature;
            const entry = this._swapped.has(feature) ? this._order.get(feature) : feature.entry;
            if (!entry) return [];
            if (!record || this._swapped.size > 0 || features.has(id)) return [{ id, entry, record: undefined }];
            return [{ id, entry, record: shores.has(id) ? { ...record, shore: undefined } : record }];
        });
        if (states.length === 0) return undefined;
        states.sort((a, b) => a.entry.place - b.entry.place);
        return writeFeatures(states, this._context);
    }

    public dispose(): void {
        const link = linkOf(this._context.node);
        link.list = undefined;
        link.changed.clear();
        this._context.edits.followAsync = undefined;
        this._retries.forget(this);
        this._ground.dispose();
    }

    /** Unless there are images to download, the features are in place before this returns, and so before any chunk is built. */
    private async _restoreAsync(saved: SavedFeatures): Promise<void> {
        const { images = [] } = saved;
        const loaded = images.some(isLinked) ? await loadImagesAsync(images, this._context) : undefined;
        try {
            for (const state of readFeatures(saved, loaded?.images ?? (images as StampImage[]), this._context))
                this._restore(state);
        } catch (error) {
            throw TerrainError.From(error, "The save is damaged: a feature cannot be read");
        }
        this._changed.clear();
        await this._ground.showRestoredAsync(loaded !== undefined);
        if (loaded?.haveChanged) this._ground.outdateAll();
        await this._queueFollowingAsync();
    }

    private _restore({ id, entry, record }: FeatureState): void {
        const { ids } = this._calls;
        const feature = new FeatureHandle(id, entry, this._context);
        ids[feature.kind] = Math.max(ids[feature.kind] ?? 0, numberOfId(id));
        this._order.set(feature, entry);
        if (entry.isEnabled) this._ground.restore(record ?? unsolvedRecord(id, entry.spec, entry.place));
        this._publish(feature);
    }

    private _mustFollow(): boolean {
        if (this._swapped.size > 0) return true;
        // Brushes read no feature that lies over the sculpting. So when they come faster than the features can follow, as in a
        // stroke, the features wait for the last one.
        const [running, next] = this._context.edits.labels;
        return this._ground.isStale && !(running === "brush" && next === "brush");
    }

    /** The edit itself has been made, so a failure here is only reported, and the features try again later. */
    private async _followAsync(): Promise<void> {
        try {
            await this._showAsync(new Set(), false);
        } catch (error) {
            if (this._context.lifetime.aborted) return;
            this._context.onError(TerrainError.From(error, "The features could not follow an edit"));
            this._retries.failed(this);
        }
    }

    /** The features follow every edit, even an empty one. */
    private _queueFollowingAsync(): Promise<void> {
        return this._context.edits.runAsync(() => {}).catch(() => {});
    }

    private async _showAsync(changed: ReadonlySet<FeatureHandle>, isStrict: boolean): Promise<void> {
        const features = [...changed, ...this._swapped];
        const wanted = features.map((feature) => {
            const entry = this._order.get(feature);
            return [feature.id, entry?.isEnabled ? entry : undefined] as const;
        });
        const solvedIds = await this._ground.updateAsync(new Map(wanted), isStrict);
        this._swapped.clear();
        this._retries.succeeded(this);
        this._retries.forget(this);
        for (const feature of features) this._publish(feature);
        for (const id of solvedIds) if (this._shown.has(id)) this._publish(this._shown.get(id)!);
    }

    /** Makes a feature's object, and the terrain's list, tell what the ground now shows. */
    private _publish(feature: FeatureHandle): void {
        const entry = this._order.get(feature);
        const record = this._ground.records.get(feature.id);
        const hasSameSolution = record?.solution === feature.record?.solution && record?.shore === feature.record?.shore;
        if (entry !== feature.entry || !hasSameSolution) this._changed.add(feature);
        if (entry?.place !== feature.entry?.place) this._sorted = undefined;
        if (entry) this._shown.set(feature.id, feature);
        else this._shown.delete(feature.id);
        feature.show(entry, record);
    }

    /** Observers run in a microtask, as those of the ground's changes do, so that they may start edits of their own. */
    private _notifyObservers(): void {
        if (this._changed.size === 0) return;
        const { node, onError } = this._context;
        const changed = [...this._changed];
        this._changed.clear();
        const report = (error: unknown): void =>
            onError(TerrainError.From(error, "An observer of onFeaturesChangedObservable failed"));
        queueMicrotask(() => notifyEachObserver(linkOf(node).changed, changed, report));
    }
}

export const FeaturesPlugin: PluginType<TerrainFeatures, SavedFeatures> = {
    name: "terrain.features",
    phase: "ground",
    hasFixedArrays: true,
    read: readOutline,
    create: (context, saved) => new TerrainFeatures(context, saved),
};
