// Roads, rivers, lakes and other features that can be moved: "babylon-terrain-system/plugins/features".
import type { Observable } from "@babylonjs/core/Misc/observable.js";
import { extendTerrain } from "../../terrain/extendTerrain.js";
import { RegisterTerrainPlugin } from "../../terrain/pluginRegistry.js";
import { copyOptions, linkOf, queueCallAsync } from "./featureCall.js";
import type { FeatureOptions } from "./model/featureOptions.js";
import type { OptionsOfKind, TerrainFeature } from "./model/terrainFeature.js";

export type * from "./model/featureOptions.js";
export type { TerrainFeature };

declare module "../../terrain/terrainSystem.js" {
    interface TerrainSystem {
        /**
         * Adds a road, river, lake, stamp, site or area, as one step of undo. It resolves when queries show the feature.
         * @param options Its kind, and the options of that kind.
         * @returns The feature, which can be changed, moved in the list or removed at any time.
         */
        addFeatureAsync<Kind extends FeatureOptions["kind"]>(
            options: FeatureOptions & { kind: Kind },
        ): Promise<TerrainFeature<OptionsOfKind<Kind>>>;
        /** The features from the bottom up. The array is frozen, and is replaced when the list changes. */
        readonly features: readonly TerrainFeature[];
        /** How many of the features lie under the sculpting. */
        readonly sculptingIndex: number;
        /**
         * Moves the sculpting among the features, as one step of undo.
         * @param index How many features are to lie under it.
         */
        moveSculptingAsync(index: number): Promise<void>;
        /** Fires with the features that were added, changed, moved, removed or solved again, once queries show them. */
        readonly onFeaturesChangedObservable: Observable<readonly TerrainFeature[]>;
    }
}

const NONE = Object.freeze([]);

RegisterTerrainPlugin({ name: "terrain.features", loadAsync: async () => (await import("./featuresPlugin.js")).FeaturesPlugin });
extendTerrain({
    async addFeatureAsync(options) {
        return queueCallAsync(this, { does: "add", options: copyOptions(options) }) as Promise<never>;
    },
    async moveSculptingAsync(index) {
        await queueCallAsync(this, { does: "moveSculpting", index });
    },
    get features() {
        return linkOf(this).list?.features ?? NONE;
    },
    get sculptingIndex() {
        return linkOf(this).list?.sculptingIndex ?? 0;
    },
    get onFeaturesChangedObservable() {
        return linkOf(this).changed;
    },
});
