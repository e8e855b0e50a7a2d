// What a plugin gives a terrain, and what it gets. docs/plugins.md is the guide.
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Node } from "@babylonjs/core/node.js";
import type { EditQueue } from "../core/edit/editQueue.js";
import type { Ground } from "../core/ground/ground.js";
import type { GroundChange } from "../core/groundChange.js";
import type { TerrainError } from "../core/terrainError.js";
import type { Point } from "../core/point.js";
import type { Foci } from "../gameplay/foci.js";
import type { MaterialSlot } from "../material/materialSlot.js";
import type { TerrainSoils } from "../material/terrainSoils.js";
import type { RenderPass, TerrainRenderer } from "../rendering/terrainRenderer.js";
import type { GeneratorControl } from "../sources/generatorControl.js";
import type { InspectorRow } from "./inspectorRows.js";
import type { NearCacheLoader } from "./nearCacheLoader.js";
import type { PluginHost } from "./pluginHost.js";
import type { TerrainOrigin, TerrainParts } from "./terrainParts.js";
import type { TerrainSystem } from "./terrainSystem.js";
import type { GroundChangedEvent } from "./groundChangeNotifier.js";

/** A feature of one terrain. If any method but `save` throws, the terrain reports the error and carries on. */
export interface TerrainPlugin {
    /** How many pieces of work are unfinished. `whenSettledAsync` waits until this is 0. */
    readonly pending?: number;
    /** The memory that the plugin holds, for `stats.pluginBytes`. */
    readonly bytes?: number;
    /**
     * Runs once a frame, before anything is drawn.
     * @param views Where the cameras are, in the terrain's own space.
     * @param deadline The `performance.now()` at which the frame's budget is spent.
     */
    update?(views: readonly Readonly<Point>[], deadline: number): void;
    /**
     * Runs once queries show a change to the ground, just before `onGroundChangedObservable`.
     * @param change What that observable gives, in world coordinates.
     */
    invalidate?(change: GroundChangedEvent): void;
    /**
     * Adds the plugin's meshes to a pass that has its own list. It is not called for ordinary cameras, which use the scene's.
     * @param pass `"renderTarget"` for a target given to `addToRenderTargets`, and `"camera"` for a frame graph's camera.
     * @param meshes The list to add to.
     */
    gather?(pass: RenderPass, meshes: AbstractMesh[]): void;
    /** Returns the plain data, typed arrays included, that saves and clones keep. `undefined` leaves the plugin out of them. */
    save?(): unknown;
    /** Returns the plugin's rows for the Inspector, which calls this a few times a second. */
    inspect?(): InspectorRow[];
    /** Removes everything that the plugin added to the scene. */
    dispose(): void;
    /** @internal Runs in the middle of an edit, before each piece of ground changes. Boxes are in the terrain's space. */
    beforeChange?(change: GroundChange): void;
    /** @internal Runs in the middle of an edit, straight after each piece of ground has changed. */
    afterChange?(change: GroundChange): void;
    /** @internal Extra parse options for a clone. They supply the objects that the saved data refers to only by name. */
    cloneOptions?(): object;
}

/** A kind of plugin. A terrain has at most one plugin of each. */
export interface PluginType<Plugin extends TerrainPlugin = TerrainPlugin, Saved = unknown> {
    /** Its key in a save. Names that start with "terrain." are the library's. */
    readonly name: string;
    /**
     * A `"ground"` plugin is restored before any chunk is built, and is updated first. A save cannot be opened without it.
     * A `"scene"` plugin, the default, is restored once there is ground.
     */
    readonly phase?: PluginPhase;
    /** The version of the data that it saves. Data of a later version is refused. Default 1. */
    readonly version?: number;
    /** @internal The arrays that it saves never change, so each is packed only once. */
    readonly hasFixedArrays?: boolean;
    /**
     * Checks saved data, and brings that of an earlier version up to date. If it throws, the save is refused.
     * @param data What `save` returned.
     * @param reading The data's version, and what the save is being opened with.
     * @returns What `create` is given. Without this method, that is the data itself.
     */
    read?(data: unknown, reading: PluginReading): Saved;
    /**
     * Makes the plugin for one terrain.
     * @param context The terrain, and the services that it offers.
     * @param saved The plugin's data, if the terrain came from a save that has some.
     */
    create(context: TerrainContext, saved?: Saved): Plugin;
}

export type PluginPhase = "ground" | "scene";

export interface PluginReading {
    /** The plugin's `version` when the data was saved. */
    readonly version: number;
    /** @internal The options of `ParseAsync`. */
    readonly options: object;
    /** @internal Where to look for a node that the data names, in order: the same scene file, then the scene. */
    readonly nodeGroups: Node[][];
    /** @internal Checks a URL in the data, and resolves it against the root URL. Later saves write it as it came. */
    resolveUrl(url: string): string;
}

/** What a terrain offers its plugins. */
export interface TerrainContext {
    /** The terrain. A ground plugin that comes from a save is created while it is still loading. */
    readonly node: TerrainSystem;
    /** Aborts when the terrain is disposed. */
    readonly lifetime: AbortSignal;
    /**
     * Reports a fault through the terrain's `onErrorObservable`.
     * @param error The fault. Those whose messages differ only in their numbers are reported once.
     */
    onError(error: TerrainError): void;
    /**
     * Returns another plugin of this terrain, and creates it if need be.
     * @param type Its kind.
     */
    use<Plugin extends TerrainPlugin, Saved>(type: PluginType<Plugin, Saved>): Plugin;
    /**
     * Returns another plugin of this terrain, if it has one.
     * @param type Its kind.
     */
    find<Plugin extends TerrainPlugin, Saved>(type: PluginType<Plugin, Saved>): Plugin | undefined;
    /** @internal Reports a part of a save that the terrain has opened without. */
    onMissing(error: TerrainError): void;
    /** @internal */
    readonly ground: Ground;
    /** @internal */
    readonly soils: TerrainSoils;
    /** @internal */
    readonly shading: TerrainParts["shading"];
    /** @internal */
    readonly material: MaterialSlot;
    /** @internal */
    readonly renderer: TerrainRenderer;
    /** @internal */
    readonly nearCache: NearCacheLoader;
    /** @internal */
    readonly foci: Foci;
    /** @internal */
    readonly edits: EditQueue;
    /** @internal Undefined unless the ground is generated. */
    readonly generator: GeneratorControl | undefined;
    /** @internal */
    readonly origin: TerrainOrigin;
    /** @internal A ground plugin that is restored from a save may set this. The terrain then waits for it, or fails with it. */
    restoring?: Promise<void>;
    /** @internal */
    readonly plugins: PluginHost;
}
