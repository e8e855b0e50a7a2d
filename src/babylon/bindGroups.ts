// On WebGPU, Babylon caches a bind group for each set of textures and buffers that it has drawn with, and never drops
// one, so streaming would fill the heap. Emptying the cache is safe, since a group that is still wanted is made again. It is also
// instant, where finding the dead entries would take a long task.
import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";

const RELEASES_PER_SWEEP = 128;

interface CacheOwner {
    _cacheBindGroups?: { constructor: { _Cache?: { values: object } } };
}

const releases = new WeakMap<AbstractEngine, number>();

/** Call whenever a mesh or a page leaves the GPU. */
export function noteRelease(engine: AbstractEngine): void {
    const cache = (engine as unknown as CacheOwner)._cacheBindGroups?.constructor._Cache;
    if (!cache) return;
    const count = (releases.get(engine) ?? 0) + 1;
    releases.set(engine, count % RELEASES_PER_SWEEP);
    if (count === RELEASES_PER_SWEEP) cache.values = {};
}
