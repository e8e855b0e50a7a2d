import { EngineStore } from "@babylonjs/core/Engines/engineStore.js";
import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { RenderTargetTexture } from "@babylonjs/core/Materials/Textures/renderTargetTexture.js";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import { Observable } from "@babylonjs/core/Misc/observable.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { exposeSettings, resolveSettings } from "../core/settings.js";
import type { SoilRule } from "../core/soil/rules.js";
import { TerrainError } from "../core/terrainError.js";
import type { SoilAtlas } from "../material/soilAtlas.js";
import type { Lighting } from "../material/terrainGraph.js";
import { layersOf, setLayers } from "../scene/layers.js";
import type { TerrainStats } from "../rendering/terrainRenderer.js";
import type { TerrainShadowGenerator } from "../shadows/terrainShadowGenerator.js";
import { snapshotOf } from "../sources/heightmapSnapshot.js";
import { HeightmapSource } from "../sources/heightmapSource.js";
import type { TerrainSource } from "../sources/terrainSource.js";
import type { GroundChangedEvent } from "./groundChangeNotifier.js";
import { TerrainNode } from "./terrainNode.js";
import { applyPreset } from "./terrainPresets.js";
import { TerrainRuntime } from "./terrainRuntime.js";
import { inspectablesOf } from "./inspectables.js";
import { TERRAIN_SETTINGS, type TerrainSettings } from "../core/terrainSettings.js";
import { followSceneMembership } from "../babylon/sceneMembership.js";
import { isUserNode } from "../scene/userNodes.js";
import type { SaveOpening } from "./saveOpening.js";
import { superviseLoadingAsync } from "./terrainLoading.js";
import { checkCreateOptions, checkScene, takeInputs, type TerrainOptions } from "./terrainOptions.js";
import type { RuntimeHost } from "./terrainParts.js";
import { copyParams, type GeneratorValues } from "../sources/generatorControl.js";

// The settings become properties in the constructor.
// eslint-disable-next-line @typescript-eslint/no-unsafe-declaration-merging, @typescript-eslint/no-empty-object-type
export interface TerrainSystem extends TerrainSettings {}

/**
 * A terrain in a scene. Its position, rotation about Y and positive scale are honoured by drawing and queries alike.
 * All coordinates in calls are world coordinates, and lengths are metres.
 */
// eslint-disable-next-line @typescript-eslint/no-unsafe-declaration-merging
export class TerrainSystem extends TerrainNode {
    /** Faults after creation, each reported once. With no observer they are logged. */
    public readonly onErrorObservable = new Observable<TerrainError>();
    /** Fires once queries show an edit, an undo or redo, new rules or a regenerated world: once for each call and kind of change. */
    public readonly onGroundChangedObservable = new Observable<GroundChangedEvent>();
    /** @internal True while a container has taken it out of the scene, which disables it. */
    public readonly _isSuspended: () => boolean;
    private _source: TerrainSource | undefined;
    private readonly _lifetime = new AbortController();
    private readonly _reported = new Set<string>();
    private readonly _loading: Promise<void>;

    /** Starts loading. If that fails, it disposes itself. */
    private constructor(name: string, given: TerrainOptions, scene: Scene, save?: SaveOpening) {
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
        this._source = options.source;
        save?.begin(this);
        const lifetime = this._lifetime.signal;
        this._isSuspended = followSceneMembership(this, lifetime);
        scene.addPendingData(this._lifetime);
        this._loading = superviseLoadingAsync(options, lifetime, (onProgress, fail) =>
            this._loadAsync(options, {
                node: this,
                settings,
                lifetime,
                save,
                onProgress,
                onError: (error) => (this._loaded ? this._report(error) : fail(error)),
                onNotice: (notice) => this._reportLater(notice),
                onMissing: (error) => this._reportLater(asMissing(error), error.message),
            }),
        )
            .catch((error: unknown) => {
                if (!lifetime.aborted) save?.fail(this);
                // The user may have given a clone children of their own.
                for (const child of this.getChildren(isUserNode)) if (!this.isDisposed()) child.parent = this.parent;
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
        const canShare = soilsFrom instanceof TerrainSystem && soilsFrom.getScene() === scene && !soilsFrom.isDisposed();
        if (soilsFrom !== undefined && !canShare)
            throw new TerrainError("soilsFrom must be a terrain in the same scene that has not been disposed.");
        return new TerrainSystem(name, applyPreset(options), scene).whenLoadedAsync();
    }

    /** @internal Returns a terrain that has begun to load from a save. */
    public static _Open(name: string, options: TerrainOptions, scene: Scene, save: SaveOpening): TerrainSystem {
        return new TerrainSystem(name, options, scene, save);
    }

    /** Where the ground comes from. */
    public get source(): TerrainSource {
        return this._source!;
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

    /** True while the rules are those that suit the built-in soils to this ground. They then follow `regenerateAsync`. */
    public get hasDefaultRules(): boolean {
        return this._runtime.soils.hasDefaultRules;
    }

    /** The kind of built-in graph that was last asked for. */
    public get lighting(): Lighting {
        return this._runtime.origin.options.lighting ?? "lambert";
    }

    /** The present seed and a copy of the params of a generated world. Undefined for other ground. */
    public get generator(): GeneratorValues | undefined {
        const { generator } = this._runtime;
        return generator && { seed: generator.seed, params: copyParams(generator.params) };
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

    /** @internal For a terrain that is handed over while it loads, so that nobody may be waiting for it. */
    public _logFailure(): this {
        this._loading.catch((error: TerrainError) => error === this._lifetime.signal.reason || Logger.Error(error.message));
        return this;
    }

    private async _loadAsync(options: TerrainOptions, host: RuntimeHost): Promise<void> {
        const soilOwner = options.soilsFrom;
        this._source ??= (await import("./defaultSource.js")).createDefaultSource();
        let source = this._source;
        if (soilOwner && !soilOwner.isLoaded) {
            // A source copies its inputs as it opens. That is usually at once, but here the caller could change them first.
            if (source instanceof HeightmapSource) source = snapshotOf(source);
            await soilOwner._loading;
        }
        host.lifetime.throwIfAborted();
        const runtime = await TerrainRuntime.StartAsync(host, { ...options, source }, soilOwner?._runtime);
        await host.save?.restoreLookAsync(runtime);
        host.lifetime.throwIfAborted();
        this._loaded = runtime;
        host.save?.restorePlugins(runtime, "scene");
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
