// The list, as the calls and the history have left it. The ground may still be catching up with it.
import { FEATURE_KINDS, type FeatureKindName } from "../model/featureKind.js";
import type { FeatureHandle } from "./featureHandle.js";
import type { ListEntry } from "./listEntry.js";

/** Places lie within this distance of the sculpting's 0. */
const PLACE_LIMIT = 2 ** 30;

/** A gap in the list: how many features come before it, and on which side of the sculpting it is. */
export interface Slot {
    readonly index: number;
    readonly isUnderSculpting: boolean;
}

/** Evenly spaced places for a whole list. */
export function spreadPlaces(count: number, sculptingIndex: number): number[] {
    const step = Math.floor(PLACE_LIMIT / (count + 1));
    return Array.from({ length: count }, (_, index) => (index - sculptingIndex + Number(index >= sculptingIndex)) * step);
}

/** Features in order. Each has a number for its place, so that adding or moving one leaves the entries of the others alone. */
export class FeatureOrder {
    private readonly _entries = new Map<FeatureHandle, ListEntry>();
    private readonly _features: FeatureHandle[] = [];

    public get features(): readonly FeatureHandle[] {
        return this._features;
    }

    public get sculptingIndex(): number {
        return this._countBelow(0);
    }

    public get(feature: FeatureHandle): ListEntry | undefined {
        return this._entries.get(feature);
    }

    /** With no entry, the feature leaves the list. */
    public set(feature: FeatureHandle, entry: ListEntry | undefined): void {
        const old = this._entries.get(feature);
        if (old?.place !== entry?.place) {
            if (old) this._features.splice(this._features.indexOf(feature, this._countBelow(old.place)), 1);
            if (entry) this._features.splice(this._countBelow(entry.place), 0, feature);
        }
        if (entry) this._entries.set(feature, entry);
        else this._entries.delete(feature);
    }

    /** A new feature goes after the last one whose kind is no later than its own in the default order. */
    public slotForNew(kind: FeatureKindName): Slot {
        const rank = FEATURE_KINDS.indexOf(kind);
        const index = this._features.findLastIndex((other) => FEATURE_KINDS.indexOf(other.kind) <= rank) + 1;
        const { sculptingIndex } = this;
        if (kind === "stamp") return { index, isUnderSculpting: index <= sculptingIndex };
        return { index: Math.max(index, sculptingIndex), isUnderSculpting: false };
    }

    /** Next to the sculpting, a feature stays on the side that it was on. It must have been taken out of the list. */
    public slotForMoved(entry: ListEntry, index: number): Slot {
        const { sculptingIndex } = this;
        return { index, isUnderSculpting: index === sculptingIndex ? entry.place < 0 : index < sculptingIndex };
    }

    /** A place for a feature in a gap. It is undefined if the gap has become too narrow for a number to fit. */
    public placeIn({ index, isUnderSculpting }: Slot, kind: FeatureKindName): number | undefined {
        const low = Math.max(this._placeAt(index - 1) ?? -Infinity, isUnderSculpting ? -PLACE_LIMIT : 0);
        const high = Math.min(this._placeAt(index) ?? Infinity, isUnderSculpting ? 0 : PLACE_LIMIT);
        const half = (high - low) / 2;
        // More of the same kind are likely to follow, so leave them most of the room.
        const place = low + (this._features[index - 1]?.kind === kind ? Math.min(half, 1) : half);
        return low < place && place < high ? place : undefined;
    }

    private _placeAt(index: number): number | undefined {
        return this._entries.get(this._features[index])?.place;
    }

    private _countBelow(place: number): number {
        let low = 0;
        let high = this._features.length;
        while (low < high) {
            const middle = (low + high) >> 1;
            if (this._placeAt(middle)! < place) low = middle + 1;
            else high = middle;
        }
        return low;
    }
}
