import type { Extent, Footprint } from "../../../core/box.js";
import type { HeightLayer, StackedLayers } from "../../../core/heightfield/layers/heightLayer.js";
import { PieceIndex } from "../model/pieceIndex.js";
import { differingPieces } from "../model/sameData.js";

/** One feature's layers, and its place in the stack. */
export interface LayerChange {
    readonly id: string;
    /**
     * Features are laid in rising order of this. Below 0 they lie under the sculpting. Only the order counts, so numbering them
     * all again changes no ground.
     */
    readonly place: number;
    /** All of its layers, which are never changed in place. With none, it leaves the stack. */
    readonly layers: readonly HeightLayer[];
}

/** Chooses features by their ids and places. */
export type FeatureFilter = (feature: LayerChange) => boolean;

interface Feature extends LayerChange {
    place: number;
    readonly entries: Entry[];
}

interface Entry {
    readonly box: Extent;
    readonly layer: HeightLayer;
    readonly feature: Feature;
    /** Its index among the feature's layers. */
    readonly order: number;
}

/** The layers of all features, in order, with an index by place. It knows nothing of the ground. */
export class LayerList {
    private readonly _features = new Map<string, Feature>();
    private readonly _index = new PieceIndex<Entry>();

    public get isEmpty(): boolean {
        return this._index.isEmpty;
    }

    /** The changes that would undo these, if they were made now. */
    public reverseOf(changes: readonly LayerChange[]): LayerChange[] {
        return changes.map(({ id }) => {
            const feature = this._features.get(id);
            return { id, place: feature?.place ?? 0, layers: feature?.layers ?? [] };
        });
    }

    /** False if the feature has this very array of layers, and this place, already. */
    public differs({ id, place, layers }: LayerChange): boolean {
        const feature = this._features.get(id);
        return feature ? feature.layers !== layers || feature.place !== place : layers.length > 0;
    }

    /** Returns the layers, old and new, outside whose boxes no height changes. */
    public change(changes: readonly LayerChange[]): HeightLayer[] {
        const changed: (readonly HeightLayer[])[] = [];
        const hasNewPlaces = changes.some(({ id, place }) => (this._features.get(id)?.place ?? place) !== place);
        const order = hasNewPlaces ? [...this._features.values()].sort((a, b) => a.place - b.place).map(({ id }) => id) : [];
        for (const change of changes) {
            const old = this._features.get(change.id);
            const hasCrossedSculpting = old !== undefined && old.place < 0 !== change.place < 0;
            if (hasCrossedSculpting) changed.push(old.layers, change.layers);
            else changed.push(differingPieces(old?.layers ?? [], change.layers));
            if (old?.layers === change.layers) old.place = change.place;
            else this._replace(old, change);
        }
        for (const feature of this._rearrangedSince(order)) changed.push(feature.layers);
        return changed.flat();
    }

    public within(box: Footprint, filter?: FeatureFilter): StackedLayers {
        const entries = this._index.within(box).filter(({ feature }) => !filter || filter(feature));
        entries.sort((a, b) => a.feature.place - b.feature.place || a.order - b.order);
        return {
            underSculpting: layersOf(entries.filter(({ feature }) => feature.place < 0)),
            overSculpting: layersOf(entries.filter(({ feature }) => feature.place >= 0)),
        };
    }

    private _replace(old: Feature | undefined, { id, place, layers }: LayerChange): void {
        for (const entry of old?.entries ?? []) this._index.delete(entry);
        this._features.delete(id);
        if (layers.length === 0) return;
        const feature: Feature = { id, place, layers, entries: [] };
        layers.forEach((layer, order) => feature.entries.push({ box: layer.box, layer, feature, order }));
        for (const entry of feature.entries) this._index.add(entry);
        this._features.set(id, feature);
    }

    /** Enough features that, of any two which have changed order, one is among them. */
    private _rearrangedSince(before: readonly string[]): Feature[] {
        const features = before.flatMap((id) => this._features.get(id) ?? []);
        const forwards = outOfOrder(features, 1);
        const backwards = outOfOrder(features.toReversed(), -1);
        return forwards.length <= backwards.length ? forwards : backwards;
    }
}

function areOfOneGroup(a: HeightLayer, b: HeightLayer): boolean {
    return a.kind === "bed" && b.kind === "bed" && a.group === b.group;
}

/** The features to leave out, so that the places of the rest rise (with a `direction` of 1) or fall (with -1). */
function outOfOrder(features: readonly Feature[], direction: number): Feature[] {
    let reached = -Infinity;
    return features.filter(({ place }) => {
        reached = Math.max(reached, direction * place);
        return direction * place < reached;
    });
}

/** The beds of two features are never one bed. Where they follow each other with one group, the later is given another group. */
function layersOf(entries: readonly Entry[]): HeightLayer[] {
    const layers: HeightLayer[] = [];
    let isRenamed = false;
    entries.forEach(({ layer, feature }, at) => {
        if (at > 0 && feature !== entries[at - 1].feature) isRenamed = areOfOneGroup(layers[at - 1], layer);
        layers.push(isRenamed && layer.kind === "bed" ? { ...layer, group: -1 - layer.group } : layer);
    });
    return layers;
}
