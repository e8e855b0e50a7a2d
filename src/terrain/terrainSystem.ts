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
import { checkCreateOptions, checkScene, copyOptions, type TerrainOptions } from "./terrainOptions.js";
import type { RuntimeHost } from "./terrainParts.js";
import type { GeneratorValues } from "../sources/generatorControl.js";

// The settings become properties in the constructor.
// eslint-disable-next-line @typescript-eslint/no-unsafe-declaration-merging, @typescript-eslint/no-empty-object-type
export interface TerrainSystem extends TerrainSettings {}

/**
 * A terrain in a scene. Its position, rotation about Y and positive scale are honoured by drawing and queries alike.
 * All coordinates in calls are world coordinates, and lengths are metres.
 */
// eslint-disable-next-line @typescript-eslint/no-unsafe-declaration-merging
export class TerrainSystem extends TerrainNode {
    /** Reports faults that happen after creation, each one once. If it has no observer, they are logged. */
    public readonly onErrorObservable = new Observable<TerrainError>();
    /**
     * Fires once queries show an edit, an undo or redo, new rules or a regenerated world: once for each call and kind of change.
     */
    public readonly onGroundChangedObservable = new Observable<GroundChangedEvent>();
    /** @internal True while an asset container has removed the terrain from the scene, which disables it. */
    public readonly _isSuspended: () => boolean;
    private _source: TerrainSource | undefined;
    private readonly _lifetime = new AbortController();
    private readonly _reported = new Set<string>();
    private readonly _loading: Promise<void>;

    /** Starts loading. If loading fails, the terrain disposes itself. */
    private constructor(name: string, given: TerrainOptions, scene: Scene, save?: SaveOpening) {
        const options = copyOptions(given);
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
                // The user may have added children to a clone while it loaded. They must survive it.
                for (const child of this.getChildren(isUserNode)) if (!this.isDisposed()) child.parent = this.parent;
                this.dispose();
                throw TerrainError.From(error, "The terrain could not be created");
            })
            .finally(() => scene.removePendingData(this._lifetime));
    }

    /**
     * Makes a terrain. It resolves when coarse ground can be drawn, and needs no render loop. Detail then streams in as frames
     * are rendered. On failure it rejects with a `TerrainError`, and leaves nothing in the scene.
     * @param name The name of the terrain's node.
     * @param options The source, soils, sun and settings. Default: a generated island.
     * @param scene Default: the scene that was made last.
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

    /** Resolves to the terrain once it has loaded. `clone` and scene files return a terrain that is still loading. */
    public whenLoadedAsync(): Promise<this> {
        return this._loading.then(() => this);
    }

    public override getClassName(): string {
        return "TerrainSystem";
    }

    /**
     * The node material that shades the ground. While the terrain loads it is undefined rather than an error, since Babylon reads
     * it on any node.
     */
    public get material(): NodeMaterial {
        return this._loaded?.material.current.graph as NodeMaterial;
    }

    /**
     * Add your shadow casters to this. Undefined without a `sun`, and on an engine that cannot draw cascades, such as NullEngine.
     */
    public get shadows(): TerrainShadowGenerator | undefined {
        return this._runtime.shading.shadows?.generator;
    }

    /** The texture atlas of the soils. Give it to the atlas blocks to use the soils on your own meshes. */
    public get atlas(): SoilAtlas {
        return this._runtime.soils.atlas;
    }

    /**
     * The rules that place the soils. Assign a new array to change them. Queries change at once, and the picture within a few
     * frames.
     */
    public get rules(): readonly SoilRule[] {
        return this._runtime.soils.rules;
    }

    public set rules(rules: readonly SoilRule[]) {
        this._runtime.setRules(rules);
    }

    /**
     * True while the terrain uses the rules that it chose itself for the built-in soils. `regenerateAsync` then chooses them
     * again.
     */
    public get hasDefaultRules(): boolean {
        return this._runtime.soils.hasDefaultRules;
    }

    /** The lighting model of the built-in material, as it was last set. */
    public get lighting(): Lighting {
        return this._runtime.origin.options.lighting ?? "lambert";
    }

    /** The present seed and a copy of the params of a generated world. Undefined for other ground. */
    public get generator(): GeneratorValues | undefined {
        const { generator } = this._runtime;
        return generator && { seed: generator.seed, params: generator.copyParams(generator.params) };
    }

    /**
     * Shades the ground with an edited graph. If it does not compile, this rejects and the old material stays.
     * @param material Your graph. The terrain never disposes it.
     */
    public setMaterialAsync(material: NodeMaterial): Promise<void> {
        return this._runtime.material.setGraphAsync(material);
    }

    /**
     * Replaces the material, even an edited one, with a built-in graph.
     * @param lighting The lighting model. If the terrain already has this one, nothing changes.
     */
    public setLightingAsync(lighting: Lighting): Promise<void> {
        return this._runtime.setLightingAsync(lighting);
    }

    /**
     * Generates the world again. Edits are kept on top of the new ground, and can still be undone.
     * @param values The new seed, the new params, or both.
     */
    public regenerateAsync(values: { seed?: number; params?: unknown }): Promise<void> {
        return this._runtime.regenerateAsync(values);
    }

    /** Like a mesh's `layerMask`. It applies to the ground and its scatter. */
    public get layerMask(): number {
        return layersOf(this).layerMask;
    }

    public set layerMask(layerMask: number) {
        setLayers(this, { layerMask });
    }

    /** Like a mesh's `renderingGroupId`. It applies to the ground, and to scattered meshes whose own group is 0. */
    public get renderingGroupId(): number {
        return layersOf(this).renderingGroupId;
    }

    public set renderingGroupId(renderingGroupId: number) {
        setLayers(this, { renderingGroupId });
    }

    /**
     * Draws the ground into render targets too, culled for each one.
     * @param targets For example a mirror, or a WaterMaterial's two textures.
     */
    public addToRenderTargets(...targets: RenderTargetTexture[]): void {
        for (const target of targets) this._runtime.renderer.setRenderTarget(target, !this.isDisposed());
    }

    /**
     * Stops drawing the ground into render targets.
     * @param targets Those that were given to `addToRenderTargets`.
     */
    public removeFromRenderTargets(...targets: RenderTargetTexture[]): void {
        for (const target of targets) this._runtime.renderer.setRenderTarget(target, false);
    }

    /** A snapshot of what the terrain costs. */
    public get stats(): TerrainStats {
        return this._runtime.stats;
    }

    /**
     * Resolves when nothing is left to load or build for the cameras' positions at the next frame, or when the terrain is
     * disposed.
     */
    public whenSettledAsync(): Promise<void> {
        return this._loaded?.whenSettledAsync() ?? this._loading.then(() => this.whenSettledAsync());
    }

    /**
     * Stops the terrain's work, and removes everything that it added to the scene. It is safe to call at any moment.
     * @param doNotRecurse Keeps the nodes that you added as children.
     * @param disposeMaterialAndTextures Also disposes the materials and textures of those children.
     */
    public override dispose(doNotRecurse?: boolean, disposeMaterialAndTextures?: boolean): void {
        if (this._lifetime.signal.aborted) return;
        this._lifetime.abort(
            new TerrainError(this._loaded ? "The terrain has been disposed." : "The terrain was disposed before it had loaded."),
        );
        this.onErrorObservable.clear();
        this.onGroundChangedObservable.clear();
        super.dispose(doNotRecurse, disposeMaterialAndTextures);
    }

    /** @internal Logs a failure to load. It is for a terrain that is returned while it loads, whose promise nobody may await. */
    public _logFailure(): this {
        this._loading.catch((error: TerrainError) => error === this._lifetime.signal.reason || Logger.Error(error.message));
        return this;
    }

    private async _loadAsync(options: TerrainOptions, host: RuntimeHost): Promise<void> {
        const soilOwner = options.soilsFrom;
        this._source ??= (await import("./defaultSource.js")).createDefaultSource();
        let source = this._source;
        if (soilOwner && !soilOwner.isLoaded) {
            // A source copies its inputs when it opens. Here that is delayed, so copy them now, before the caller changes them.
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

    /** Reports an error once loading has resolved, so that the user has had the chance to add an observer. */
    private _reportLater(error: TerrainError, kind?: string): void {
        const report = (): unknown => this.isDisposed() || this._report(error, kind);
        this._loading.then(() => setTimeout(report)).catch(() => {});
    }

    /** Reports each kind of error once. Numbers are ignored, since one cause fails many chunks, each with its own coordinates. */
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
