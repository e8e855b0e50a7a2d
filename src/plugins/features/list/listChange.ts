// What each call does to the list.
import { checkNumber } from "../../../core/settings.js";
import { TerrainError } from "../../../core/terrainError.js";
import type { TerrainContext } from "../../../terrain/plugin.js";
import type { FeatureCall } from "../featureCall.js";
import type { FeatureKindName } from "../model/featureKind.js";
import { FeatureHandle } from "./featureHandle.js";
import { spreadPlaces, type FeatureOrder, type Slot } from "./featureOrder.js";
import { MAX_FEATURES, readFeature, readUpdate, type FeatureData, type ListEntry } from "./listEntry.js";

/** The highest number that the ids of each kind have had. */
export type IdCounts = Partial<Record<FeatureKindName, number>>;

/** One call's change to the list. The constructor makes it, or throws and changes nothing. */
export class ListChange {
    /** The entry that each feature had before. */
    public readonly before = new Map<FeatureHandle, ListEntry | undefined>();
    /** The feature that the call was about. */
    public readonly feature: FeatureHandle | undefined;
    private readonly _idsBefore: IdCounts;

    public constructor(
        call: FeatureCall,
        private readonly _order: FeatureOrder,
        private readonly _ids: IdCounts,
        context: TerrainContext,
    ) {
        this._idsBefore = { ..._ids };
        if (call.does === "moveSculpting") {
            this._moveSculpting(call.index);
            return;
        }
        if (call.does === "add") {
            this.feature = this._add(readFeature(call.options, call.toWorld, context), context);
            return;
        }
        const { feature } = call;
        const entry = _order.get(feature);
        if (!entry) throw new TerrainError(`The feature "${feature.id}" has been removed.`);
        this.feature = feature;
        if (call.does === "update") this._set(feature, readUpdate(entry, call.options, call.toWorld, context));
        else if (call.does === "move") this._move(feature, entry, call.index);
        else this._set(feature, undefined);
    }

    /** Takes the change back. Later changes must be taken back first. */
    public revert(): void {
        for (const [feature, entry] of this.before) this._order.set(feature, entry);
        if (this.feature) this._ids[this.feature.kind] = this._idsBefore[this.feature.kind];
    }

    private _add(data: FeatureData, context: TerrainContext): FeatureHandle {
        if (this._order.features.length >= MAX_FEATURES)
            throw new TerrainError(`A terrain can have at most ${MAX_FEATURES} features.`);
        const { kind } = data.spec;
        // Each kind counts for itself, so that the ids do not depend on the order in which the kinds were added.
        this._ids[kind] = (this._ids[kind] ?? 0) + 1;
        const feature = new FeatureHandle(`${kind}-${this._ids[kind]}`, data, context);
        this._insert(feature, data, this._order.slotForNew(kind));
        return feature;
    }

    private _move(feature: FeatureHandle, entry: ListEntry, index: number): void {
        checkNumber("index", index, 0, this._order.features.length - 1, true);
        const isThere = this._order.features[index] === feature;
        this._set(feature, isThere ? entry : undefined);
        if (!isThere) this._insert(feature, entry, this._order.slotForMoved(entry, index));
    }

    /** The features that the sculpting passes go to its other side, one at a time. */
    private _moveSculpting(index: number): void {
        const order = this._order;
        checkNumber("index", index, 0, order.features.length, true);
        while (order.sculptingIndex !== index) {
            const isUnderSculpting = order.sculptingIndex < index;
            const passed = isUnderSculpting ? order.sculptingIndex : order.sculptingIndex - 1;
            const feature = order.features[passed];
            const entry = order.get(feature)!;
            this._set(feature, undefined);
            this._insert(feature, entry, { index: passed, isUnderSculpting });
        }
    }

    private _insert(feature: FeatureHandle, data: FeatureData, slot: Slot): void {
        if (this._order.placeIn(slot, feature.kind) === undefined) this._spreadOut();
        this._set(feature, { ...data, place: this._order.placeIn(slot, feature.kind)! });
    }

    /** Gives every feature a new place, in the same order. */
    private _spreadOut(): void {
        const features = [...this._order.features];
        const entries = features.map((feature) => this._order.get(feature)!);
        const places = spreadPlaces(features.length, this._order.sculptingIndex);
        features.forEach((feature, index) => this._set(feature, { ...entries[index], place: places[index] }));
    }

    private _set(feature: FeatureHandle, entry: ListEntry | undefined): void {
        if (!this.before.has(feature)) this.before.set(feature, this._order.get(feature));
        this._order.set(feature, entry);
    }
}
