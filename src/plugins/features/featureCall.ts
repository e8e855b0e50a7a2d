// The part of the features that every game downloads. It takes a call's place in the queue of edits at once, and the rest loads there.
import { Observable } from "@babylonjs/core/Misc/observable.js";
import { coordinatesOf } from "../../core/readPoint.js";
import { snapshotOf } from "../../sources/heightmapSnapshot.js";
import { HeightmapSource } from "../../sources/heightmapSource.js";
import type { TerrainContext } from "../../terrain/plugin.js";
import type { TerrainSystem } from "../../terrain/terrainSystem.js";
import type { FeatureHandle } from "./list/featureHandle.js";
import type { TerrainFeature } from "./model/terrainFeature.js";

/** Options that have been copied, but not yet checked. */
export type GivenOptions = Readonly<Record<string, unknown>>;

export type FeatureRequest =
    | { does: "add"; options: GivenOptions }
    | { does: "update"; feature: FeatureHandle; options: GivenOptions }
    | { does: "remove"; feature: FeatureHandle }
    | { does: "move"; feature: FeatureHandle; index: number }
    | { does: "moveSculpting"; index: number };

/** A request, with the terrain's world matrix at the time of the call. It is also the call's label in the queue of edits. */
export type FeatureCall = FeatureRequest & { readonly toWorld: readonly number[] };

/** What a terrain's getters read. It has no list until the plugin has loaded. */
interface Link {
    readonly changed: Observable<readonly TerrainFeature[]>;
    list?: Pick<TerrainSystem, "features" | "sculptingIndex">;
}

const links = new WeakMap<object, Link>();
/** Even a loaded module takes a browser dozens of tasks to import again, and a drag makes a call in every frame. */
let loaded: typeof import("./featuresPlugin.js") | undefined;

/** Its only use is to reach the terrain's context before the real plugin has loaded. */
const CallsPlugin = { name: "terrain.featureCalls", create: (context: TerrainContext) => ({ context, dispose() {} }) };

export function linkOf(terrain: object): Link {
    if (!links.has(terrain)) links.set(terrain, { changed: new Observable() });
    return links.get(terrain)!;
}

export function queueCallAsync(terrain: TerrainSystem, request: FeatureRequest): Promise<TerrainFeature | undefined> {
    const { context } = terrain.use(CallsPlugin);
    const { space } = context.shading;
    space.refresh();
    const call = { ...request, toWorld: [...space.toWorld.m] };
    return context.edits.runAsync(async () => {
        // It waits even for a loaded module, so that calls which are made together are solved together.
        loaded = await (loaded ?? import("./featuresPlugin.js"));
        return context.use(loaded.FeaturesPlugin).runAsync(call);
    }, call);
}

/** The caller may go on to change its points and its heightmap. Anything that is no object is left for the checks to refuse. */
export function copyOptions(options: unknown): GivenOptions {
    if (Object(options) !== options) return options as GivenOptions;
    return Object.fromEntries(Object.entries(options as object).map(([name, value]) => [name, copyValue(value)]));
}

function copyValue(value: unknown): unknown {
    if (value instanceof HeightmapSource) return snapshotOf(value);
    return Array.isArray(value) ? value.map(copyPoint) : copyPoint(value);
}

function copyPoint(value: unknown): unknown {
    const point = coordinatesOf(value);
    return point.x === undefined ? value : { ...(value as object), ...point };
}
