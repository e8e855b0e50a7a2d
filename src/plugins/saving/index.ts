// Saves, clones, scene files and exports: "babylon-terrain-system/plugins/saving".
import { EngineStore } from "@babylonjs/core/Engines/engineStore.js";
import { Observable } from "@babylonjs/core/Misc/observable.js";
import type { Node } from "@babylonjs/core/node.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { checkOptionNames } from "../../core/optionNames.js";
import type { Region } from "../../gameplay/regionMesh.js";
import { isUserNode } from "../../scene/userNodes.js";
import { extendTerrain } from "../../terrain/extendTerrain.js";
import { checkScene } from "../../terrain/terrainOptions.js";
import { TerrainSystem } from "../../terrain/terrainSystem.js";
import type { ExportedHeightmap, HeightmapExportOptions } from "./exportHeightmap.js";
import { openSave, saverOf } from "./opening.js";
import { checkParseOptions, readRootUrl, type ParseOptions } from "./parseOptions.js";
import { readSave } from "./readSave.js";
import type { SerializedTerrain } from "./savedTerrain.js";
import { registerSceneParser } from "./sceneFiles.js";
import { SavingPlugin } from "./terrainSaver.js";

export type { ExportedHeightmap, HeightmapExportOptions, ParseOptions, SerializedTerrain };

declare module "../../terrain/terrainSystem.js" {
    interface TerrainSystem {
        /**
         * Returns plain JSON of the source, settings, soils, rules, plugins, an edited graph and all edits that have resolved.
         * It holds no script.
         * @param into As on any node: an object that is given the node's own fields too.
         */
        serialize(into?: object): SerializedTerrain;
        /** Like `serialize`, but it waits for the edits requested so far, and packs the data in a worker. */
        serializeAsync(): Promise<SerializedTerrain>;
        /**
         * Writes the heights, edits included, as a 16-bit file.
         * @param options The format, and the region if it is not the whole terrain.
         */
        exportHeightmapAsync(options?: HeightmapExportOptions): Promise<ExportedHeightmap>;
        /**
         * Writes the exact ground as a GLB file, with its soils' colours in the vertices.
         * @param region The ground that touches this is made exact, and exported.
         */
        exportGlbAsync(region: Region): Promise<Uint8Array>;
        /**
         * Returns a separate terrain with copies of the edits. It is still loading when it is returned.
         * @param name The copy's name.
         * @param parent The copy's parent. Default: this terrain's.
         * @param doNotCloneChildren Leaves out the nodes that you have given this terrain as children.
         */
        clone(name: string, parent?: Node | null, doNotCloneChildren?: boolean): TerrainSystem;
    }

    // eslint-disable-next-line @typescript-eslint/no-namespace -- Only a namespace can add static members to a class.
    namespace TerrainSystem {
        /** Fires for each terrain in a scene file, before it loads. Set on `options` whatever you would pass to `ParseAsync`. */
        let OnParseObservable: Observable<{ name: string; scene: Scene; options: ParseOptions }>;
        /**
         * Makes a terrain from a save.
         * @param json What `serialize` gave, or its text.
         * @param scene Default: the scene that was made last.
         * @param rootUrl Relative URLs in the save start from here.
         * @param options What a save cannot hold, such as your generator, meshes and plugins.
         */
        function ParseAsync(
            json: unknown,
            scene?: Scene | null,
            rootUrl?: string,
            options?: ParseOptions,
        ): Promise<TerrainSystem>;
    }
}

TerrainSystem.OnParseObservable = new Observable();

TerrainSystem.ParseAsync = async (json, scene = EngineStore.LastCreatedScene, rootUrl = "", options = {}) => {
    checkScene(scene);
    checkParseOptions(options);
    const save = readSave(json, scene, readRootUrl(rootUrl), options);
    return openSave(save, scene, options).whenLoadedAsync();
};

registerSceneParser((saved, scene, rootUrl, nearby) => {
    const options: ParseOptions = {};
    TerrainSystem.OnParseObservable.notifyObservers({ name: saved.name, scene, options });
    checkParseOptions(options);
    const save = { ...readSave(saved, scene, rootUrl, options, nearby), sceneEntry: saved };
    return openSave(save, scene, options)._logFailure();
});

extendTerrain({
    serialize(into) {
        return saverOf(this).serialize(into);
    },

    async serializeAsync() {
        return saverOf(this).serializeAsync();
    },

    async exportHeightmapAsync(options = {}) {
        checkOptionNames("exportHeightmapAsync", options ?? {}, ["format", "region"]);
        const copy = { format: options?.format, region: options?.region && { ...options.region } };
        const { context } = this.use(SavingPlugin);
        return context.edits.runAsync(async () => (await import("./exportHeightmap.js")).exportHeightmapAsync(context, copy));
    },

    async exportGlbAsync(region) {
        const copy = { ...region };
        const { context } = this.use(SavingPlugin);
        return context.edits.runAsync(async () => (await import("./exportGlb.js")).exportGlbAsync(context, copy));
    },

    clone(name, parent, doNotCloneChildren = false) {
        const copy = openSave(saverOf(this).readCopy(name), this.getScene())._logFailure();
        // The metadata is shared and not copied, as in Babylon's own clones.
        copy.metadata = this.metadata;
        copy.parent = parent ?? this.parent;
        for (const child of doNotCloneChildren ? [] : this.getChildren(isUserNode)) child.clone(`${name}.${child.name}`, copy);
        return copy;
    },

    instantiateHierarchy(parent, options, onCreated) {
        const copy = this.clone(`Clone of ${this.name}`, parent, true);
        onCreated?.(this, copy);
        for (const child of this.getChildTransformNodes(true, isUserNode)) child.instantiateHierarchy(copy, options, onCreated);
        return copy;
    },
});
