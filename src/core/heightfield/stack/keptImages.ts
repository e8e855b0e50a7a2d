// A drag lays the same stamp again and again, and a job for a coarse node needs all of its image. So a worker keeps the tiles of
// images that it is sent, in numbered slots, and later jobs name only the slots.
import type { HeightLayer, StackedLayers, StampLayer } from "../layers/heightLayer.js";

/** A worker keeps at most 34 MB. */
const SLOTS = 512;
/** A tile with fewer samples than this is sent every time. */
const LEAST_KEPT_SAMPLES = 1024;
const NOT_SENT = new Float32Array();

type SlottedLayer = Omit<StampLayer, "heights"> & { heights: Float32Array; slot?: number };

/** What the main thread knows of one worker's slots. */
interface SentTiles {
    readonly slots: WeakMap<Float32Array, number>;
    count: number;
}

const sentByWorker = new WeakMap<object, SentTiles>();
/** In a worker, the tile in each slot. */
const kept: Float32Array[] = [];

/** Leaves out the tiles that a worker has. The results must reach it, and be given to `restoreImages`, in the order of these calls. */
export function withoutKeptImages(layers: StackedLayers, worker: object): StackedLayers {
    const slotted = (layer: HeightLayer): HeightLayer =>
        layer.kind === "stamp" && layer.heights.length >= LEAST_KEPT_SAMPLES ? inSlot(layer, worker) : layer;
    return { underSculpting: layers.underSculpting.map(slotted), overSculpting: layers.overSculpting.map(slotted) };
}

function inSlot(layer: StampLayer, worker: object): SlottedLayer {
    let sent = sentByWorker.get(worker);
    const slot = sent?.slots.get(layer.heights);
    if (slot !== undefined) return { ...layer, slot, heights: NOT_SENT };
    // When all slots are taken, they are filled again from the first.
    if (!sent || sent.count === SLOTS) sent = { slots: new WeakMap(), count: 0 };
    sentByWorker.set(worker, sent);
    sent.slots.set(layer.heights, sent.count);
    sent.count++;
    return { ...layer, slot: sent.count - 1 };
}

/** Puts the tiles back, in place, and keeps the new ones. A job must do this before anything that can fail. */
export function restoreImages(layers: StackedLayers | undefined): void {
    if (!layers) return;
    for (const layer of [...layers.underSculpting, ...layers.overSculpting] as SlottedLayer[]) {
        if (layer.slot === undefined) continue;
        if (layer.heights.length > 0) kept[layer.slot] = layer.heights;
        layer.heights = kept[layer.slot];
    }
}
