import { EngineStore } from "@babylonjs/core/Engines/engineStore.js";
import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { RenderTargetTexture } from "@babylonjs/core/Materials/Textures/renderTargetTexture.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import { Observable } from "@babylonjs/core/Misc/observable.js";
import type { Node } from "@babylonjs/core/node.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { checkOptionNames } from "../core/optionNames.js";
import { exposeSettings, resolveSettings } from "../core/settings.js";
import type { SoilRule } from "../core/soil/rules.js";
import { TerrainError } from "../core/terrainError.js";
import type { Region } from "../gameplay/regionMesh.js";
import type { SoilAtlas } from "../material/soilAtlas.js";
import type { Lighting } from "../material/terrainGraph.js";
import { layersOf, setLayers } from "../scene/layers.js";
import type { TerrainStats } from "../rendering/terrainRenderer.js";
import type { ExportedHeightmap, HeightmapExportOptions } from "../plugins/saving/exportHeightmap.js";
import { readSave, type ReadSave } from "../plugins/saving/readSave.js";
import type { SerializedTerrain } from "../plugins/saving/savedTerrain.js";
import { isUsers, registerSceneParser } from "../plugins/saving/sceneFiles.js";
import { TerrainSaver } from "../plugins/saving/terrainSaver.js";
import type { ScatterLayer, ScatterOptions } from "../plugins/scatter/scatter.js";
import type { TerrainShadowGenerator } from "../shadows/terrainShadowGenerator.js";
import { snapshotOf } from "../sources/heightmapSnapshot.js";
import { HeightmapSource } from "../sources/heightmapSource.js";
import { ProceduralSource } from "../sources/proceduralSource.js";
import type { TerrainSource } from "../sources/terrainSource.js";
import type { GroundChangedEvent } from "./groundChangeNotifier.js";
import { superviseLoadingAsync, type LoadingOptions } from "./terrainLoading.js";
import { TerrainNode } from "./terrainNode.js";
import {
    checkCreateOptions,
    checkParseOptions,
    readRootUrl,
    takeInputs,
    type ParseOptions,
    type TerrainOptions,
} from "./terrainOptions.js";
import { applyPreset } from "./terrainPresets.js";
import { TerrainRuntime } from "./terrainRuntime.js";
import { inspectablesOf } from "./inspectables.js";
import { TERRAIN_SETTINGS, type TerrainSettings } from "../core/terrainSettings.js";

// The settings become properties in the constructor.
// eslint-disable-next-line @typescript-eslint/no-unsafe-declaration-merging, @typescript-eslint/no-empty-object-type
export interface TerrainSystem extends TerrainSettings {}

/**
 * A terrain in a scene. Its position, rotation about Y and positive scale are honoured by drawing and queries alike.
 * All coordinates in calls are world coordinates, and lengths are metres.
 */
// eslint-disable-next-line @typescript-eslint/no-unsafe-declaration-merging
export class TerrainSystem extends TerrainNode {
    /** Fires for each terrain in a scene file, before it loads. Put into `options` what you would pass to `ParseAsync`. */
    public static readonly OnParseObservable = new Observable<{ name: string; scene: Scene; options: ParseOptions }>();

    /** Faults after creation, each reported once. With no observer they are logged. */
    public readonly onErrorObservable = new Observable<TerrainError>();
    /** Fires once queries show an edit, an undo or redo, new rules or a regenerated world: once for each call and kind of change. */
    public readonly onGroundChangedObservable = new Observable<GroundChangedEvent>();
    public readonly source: TerrainSource;
    /** @internal */
    public readonly _saver: TerrainSaver;
    private readonly _lifetime = new AbortController();
    private readonly _reported = new Set<string>();
    private readonly _loading: Promise<void>;

    /** Starts loading. If that fails, it disposes itself. */
    private constructor(name: string, given: TerrainOptions, scene: Scene, save?: ReadSave) {
        const options = takeInputs(given);
        const settings = resolveSettings(TERRAIN_SETTINGS, options);
        super(name, scene);
        exposeSettings(
            this,
            TERRAIN_SETTINGS,
            settings,
            (setting) => this.isDisposed() || this._loaded?.onSettingChanged(setting),
        );
        this.inspectableCustomProperties = inspectablesOf(TERRAIN_SETTINGS);
        this.source = options.source ?? new ProceduralSource();
        const [lender, lifetime] = [options.soilsFrom, this._lifetime.signal];
        this._saver = new TerrainSaver(this, lender, lifetime, save);
        scene.addPendingData(this._lifetime);
        this._loading = superviseLoadingAsync(options, lifetime, async (onProgress, fail) => {
            const onError = (error: TerrainError): void => (this._loaded ? this._report(error) : fail(error));
            const onNotice = (notice: TerrainError): void => this._reportLater(notice);
            const onMissing = (error: TerrainError): void => this._reportLater(asMissing(error), error.message);
            const fromSave = save && { edits: save.edits, hasDefaultRules: save.hasDefaultRules, onMissing };
            const onGroundChanged = this.onGroundChangedObservable;
            const host = { node: this, settings, lifetime, onProgress, onError, onNotice, onGroundChanged, ...fromSave };
            // A source copies its inputs as it opens, which is before this call returns unless it must wait for the lender.
            const mustWait = lender !== undefined && !lender.isLoaded;
            const source = mustWait && this.source instanceof HeightmapSource ? snapshotOf(this.source) : this.source;
            if (mustWait) await lender._loading;
            const runtime = await TerrainRuntime.StartAsync(host, { ...options, source }, lender?._runtime);
            await this._saver.finishOpeningAsync(runtime, onMissing);
            this._loaded = runtime;
        })
            .catch((error: unknown) => {
                this._saver.leaveStandIn();
                // The user's own nodes may hang from a clone.
                for (const child of this.getChildren(isUsers)) if (!this.isDisposed()) child.parent = this.parent;
                this.dispose();
                throw TerrainError.From(error, "The terrain could not be created");
            })
            .finally(() => scene.removePendingData(this._lifetime));
    }

    /**
     * Resolves when coarse ground can be drawn; no render loop is needed. Detail then streams in as frames are rendered.
     * On failure it rejects with a `TerrainError`, and leaves nothing in the scene.
     */
    public static async CreateAsync(
        name: string,
        options: TerrainOptions = {},
        scene = EngineStore.LastCreatedScene,
    ): Promise<TerrainSystem> {
        checkScene(scene);
        checkCreateOptions(options);
        const { soilsFrom } = options;
        const isLender = soilsFrom instanceof TerrainSystem && soilsFrom.getScene() === scene && !soilsFrom.isDisposed();
        if (soilsFrom !== undefined && !isLender)
            throw new TerrainError("soilsFrom must be a terrain in the same scene that has not been disposed.");
        return new TerrainSystem(name, applyPreset(options), scene).whenLoadedAsync();
    }

    /** Makes a terrain from what `serialize` gave, or from its text. Relative URLs in it follow `rootUrl`. */
    public static async ParseAsync(
        json: unknown,
        scene = EngineStore.LastCreatedScene,
        rootUrl = "",
        options: ParseOptions = {},
    ): Promise<TerrainSystem> {
        checkScene(scene);
        checkParseOptions(options);
        const save = readSave(json, scene, readRootUrl(rootUrl), options);
        return TerrainSystem._Open(save, scene, options).whenLoadedAsync();
    }

    static {
        registerSceneParser((saved, scene, rootUrl, nearby) => {
            const options: ParseOptions = {};
            TerrainSystem.OnParseObservable.notifyObservers({ name: saved.name, scene, options });
            checkParseOptions(options);
            const save = { ...readSave(saved, scene, rootUrl, options, nearby), sceneEntry: saved };
            return TerrainSystem._Open(save, scene, options)._logFailure();
        });
    }

    private static _Open(save: ReadSave, scene: Scene, { signal, onProgress }: LoadingOptions): TerrainSystem {
        const shared = save.lender && { soilsFrom: save.lender as TerrainSystem, soils: undefined };
        return new TerrainSystem(save.name, { ...save.options, ...shared, signal, onProgress }, scene, save);
    }

    public get isLoaded(): boolean {
        return this._loaded !== undefined;
    }

    /** For a terrain from a scene file or from `clone`, which is handed over before it has loaded. */
    public whenLoadedAsync(): Promise<this> {
        return this._loading.then(() => this);
    }

    public override getClassName(): string {
        return "TerrainSystem";
    }

    /** The graph that shades the ground at every distance. Babylon asks any node for this, so until it has loaded it is undefined and no error. */
    public get material(): NodeMaterial {
        return this._loaded?.material.current.graph as NodeMaterial;
    }

    /** Add your casters to this. Undefined without a `sun`, and on an engine that cannot draw cascades, such as NullEngine. */
    public get shadows(): TerrainShadowGenerator | undefined {
        return this._runtime.shading.shadows?.generator;
    }

    /** For the atlas blocks, on meshes of your own. */
    public get atlas(): SoilAtlas {
        return this._runtime.soils.atlas;
    }

    /** Assign a new array to change them. Queries follow at once, and the picture as its pages are baked again. */
    public get rules(): readonly SoilRule[] {
        return this._runtime.soils.rules;
    }

    public set rules(rules: readonly SoilRule[]) {
        this._runtime.setRules(rules);
    }

    /** Shades the ground with an edited graph. If it does not compile, this rejects and the old one stays. Yours is never disposed. */
    public setMaterialAsync(material: NodeMaterial): Promise<void> {
        return this._runtime.material.setGraphAsync(material);
    }

    /** Replaces the material, an edited one too, by the built-in graph of that kind. With the present lighting it does nothing. */
    public setLightingAsync(lighting: Lighting): Promise<void> {
        return this._runtime.setLightingAsync(lighting);
    }

    /** Gives a generated world another seed or other params. Edits ride on the new ground, and can still be undone. */
    public regenerateAsync(values: { seed?: number; params?: unknown }): Promise<void> {
        return this._runtime.regenerateAsync(values);
    }

    /** As on a mesh, for the ground and its scatter. */
    public get layerMask(): number {
        return layersOf(this).layerMask;
    }

    public set layerMask(layerMask: number) {
        setLayers(this, { layerMask });
    }

    /** As on a mesh, for the ground, and for scattered meshes that are in group 0 themselves. */
    public get renderingGroupId(): number {
        return layersOf(this).renderingGroupId;
    }

    public set renderingGroupId(renderingGroupId: number) {
        setLayers(this, { renderingGroupId });
    }

    /** Draws the ground into mirrors and the like, such as a WaterMaterial's two textures, culled for each. */
    public addToRenderTargets(...targets: RenderTargetTexture[]): void {
        for (const target of targets) this._runtime.renderer.setRenderTarget(target, !this.isDisposed());
    }

    public removeFromRenderTargets(...targets: RenderTargetTexture[]): void {
        for (const target of targets) this._runtime.renderer.setRenderTarget(target, false);
    }

    /** A snapshot of what the terrain costs. */
    public get stats(): TerrainStats {
        return this._runtime.stats;
    }

    /** Resolves when, for the cameras as they stand at the next frame, nothing is left to load or build; or on dispose. */
    public whenSettledAsync(): Promise<void> {
        return this._loaded?.whenSettledAsync() ?? this._loading.then(() => this.whenSettledAsync());
    }

    /** Places copies of a mesh on the ground, by soil, slope, height and density. They stream in round the cameras. */
    public addScatter(options: ScatterOptions): ScatterLayer {
        return this._runtime.scatter.add(options);
    }

    public get scatterLayers(): readonly ScatterLayer[] {
        return this._runtime.scatter.layers;
    }

    /** Plain JSON of the source, settings, soils, rules, scatter, an edited graph and all edits that have resolved. It holds no script. */
    public override serialize(into?: object): SerializedTerrain {
        return this._saver.save(into);
    }

    /** What `serialize` gives once the edits asked for so far have ended, packed off the main thread. */
    public serializeAsync(): Promise<SerializedTerrain> {
        return this._saver.saveAsync();
    }

    /** The heights, edits included, as a 16-bit file. */
    public async exportHeightmapAsync(options: HeightmapExportOptions = {}): Promise<ExportedHeightmap> {
        checkOptionNames("exportHeightmapAsync", options ?? {}, ["format", "region"]);
        const copy = { format: options?.format, region: options?.region && { ...options.region } };
        return this._runtime.editor.queue.runAsync(async () =>
            (await import("../plugins/saving/exportHeightmap.js")).exportHeightmapAsync(this, copy),
        );
    }

    /** The exact ground that touches a region, which is made exact first, with its soils' colours in the vertices. */
    public async exportGlbAsync(region: Region): Promise<Uint8Array> {
        const copy = { ...region };
        return this._runtime.editor.queue.runAsync(async () =>
            (await import("../plugins/saving/exportGlb.js")).exportGlbAsync(this, copy),
        );
    }

    /** A terrain of its own, with copies of the edits. It is still loading when it is returned. */
    public override clone(name: string, parent: Node | null = this.parent, doNotCloneChildren = false): TerrainSystem {
        const copy = TerrainSystem._Open(this._saver.readCopy(name), this.getScene(), {})._logFailure();
        copy.parent = parent ?? this.parent;
        for (const child of doNotCloneChildren ? [] : this.getChildren(isUsers)) child.clone(`${name}.${child.name}`, copy);
        return copy;
    }

    public override instantiateHierarchy(
        ...[parent, options, onCreated]: Parameters<TransformNode["instantiateHierarchy"]>
    ): TerrainSystem {
        const copy = this.clone(`Clone of ${this.name}`, parent, true);
        onCreated?.(this, copy);
        for (const child of this.getChildTransformNodes(true, isUsers)) child.instantiateHierarchy(copy, options, onCreated);
        return copy;
    }

    /** Stops the workers, and removes all that the terrain added to the scene. It is safe at any moment. */
    public override dispose(doNotRecurse?: boolean, disposeMaterialAndTextures?: boolean): void {
        if (this._lifetime.signal.aborted) return;
        this._lifetime.abort(
            new TerrainError(this._loaded ? "The terrain has been disposed." : "The terrain was disposed before it had loaded."),
        );
        this.onErrorObservable.clear();
        this.onGroundChangedObservable.clear();
        super.dispose(doNotRecurse, disposeMaterialAndTextures);
    }

    /** For a loading that nobody may be waiting for. */
    private _logFailure(): this {
        this._loading.catch((error: TerrainError) => error === this._lifetime.signal.reason || Logger.Error(error.message));
        return this;
    }

    /** Waits until the host has the terrain, and so can have an observer on it. */
    private _reportLater(error: TerrainError, kind?: string): void {
        const report = (): unknown => this.isDisposed() || this._report(error, kind);
        this._loading.then(() => setTimeout(report)).catch(() => {});
    }

    /** Each kind is reported once. One cause fails many chunks, with messages that differ only in their coordinates. */
    private _report(error: TerrainError, kind = error.message.replace(/-?[\d.]+/g, "")): void {
        if (this._reported.has(kind)) return;
        this._reported.add(kind);
        if (this.onErrorObservable.hasObservers()) this.onErrorObservable.notifyObservers(error);
        else Logger.Error(error.message);
    }
}

function asMissing(cause: TerrainError): TerrainError {
    return new TerrainError(`${cause.message.replace(/\.$/, "")}. The terrain opened without it, and its saves keep it.`, {
        cause,
    });
}

function checkScene(scene: Scene | null): asserts scene is Scene {
    if (!scene?.transformNodes || scene.isDisposed) throw new TerrainError("A terrain needs a scene that has not been disposed.");
}
