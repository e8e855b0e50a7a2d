import type { Ground } from "../core/ground/ground.js";
import type { GroundChange } from "../core/groundChange.js";
import { checkOptionNames } from "../core/optionNames.js";
import type { SoilRule } from "../core/soil/rules.js";
import { TerrainError } from "../core/terrainError.js";
import { Foci } from "../gameplay/foci.js";
import { GroundProxy } from "../gameplay/groundProxy.js";
import { GroundQueries } from "../gameplay/groundQueries.js";
import type { MaterialSlot } from "../material/materialSlot.js";
import type { Lighting } from "../material/terrainGraph.js";
import type { TerrainSoils } from "../material/terrainSoils.js";
import { watchForEditor } from "../nodeEditor/editorWatch.js";
import { restoreFloatingOrigin } from "../babylon/floatingOrigin.js";
import { notifyEachObserver } from "../babylon/observers.js";
import { FrameClock } from "../rendering/frameClock.js";
import { TerrainRenderer, type TerrainStats } from "../rendering/terrainRenderer.js";
import type { GeneratorValues } from "../sources/generatorControl.js";
import type { TerrainSource } from "../sources/terrainSource.js";
import { openPartsAsync, type RuntimeHost, type RuntimeOptions, type TerrainParts } from "./terrainParts.js";
import type { TerrainSettings } from "../core/terrainSettings.js";
import type { EditQueue } from "../core/edit/editQueue.js";
import { GroundChangeNotifier, type GroundChangedEvent } from "./groundChangeNotifier.js";
import { NearCacheLoader } from "./nearCacheLoader.js";
import type { PluginType, TerrainContext, TerrainPlugin } from "./plugin.js";
import { PluginHost } from "./pluginHost.js";
import type { TerrainSystem } from "./terrainSystem.js";

/** While no frames are drawn, as behind a loading screen, a tick may spend this many frames' budgets. */
const BUDGETS_WITHOUT_FRAMES = 3;

/** The working parts of one terrain, wired together. Plugins see it as their context. */
export class TerrainRuntime implements TerrainContext {
    public readonly node: TerrainSystem;
    public readonly lifetime: AbortSignal;
    public readonly onError: (error: TerrainError) => void;
    public readonly onMissing: (error: TerrainError) => void;
    public readonly ground: Ground;
    public readonly soils: TerrainSoils;
    public readonly shading: TerrainParts["shading"];
    public readonly material: MaterialSlot;
    public readonly edits: EditQueue;
    public readonly generator: TerrainParts["generator"];
    public readonly origin: TerrainParts["origin"];
    public readonly queries: GroundQueries;
    public readonly proxy: GroundProxy;
    public readonly foci: Foci;
    public readonly renderer: TerrainRenderer;
    public readonly nearCache: NearCacheLoader;
    public readonly plugins: PluginHost = new PluginHost(this);
    declare public restoring?: Promise<void>;
    private readonly _clock: FrameClock;
    private readonly _notifier: GroundChangeNotifier;
    private _areShadersReady = false;
    /** True once coarse ground can be drawn. Shadows and foci wait for this, so that they do not delay it. */
    private _hasStarted = false;
    private _wasSoilView: boolean;

    private constructor(
        private readonly _host: RuntimeHost,
        parts: TerrainParts,
        initialSettings: TerrainSettings,
    ) {
        const { node, lifetime, onError } = _host;
        const { ground, soils, shading, material, edits } = parts;
        this.node = node;
        this.lifetime = lifetime;
        this.onError = _host.onNotice;
        this.onMissing = _host.onMissing;
        this.ground = ground;
        this.soils = soils;
        this.shading = shading;
        this.material = material;
        this.edits = edits;
        this.generator = parts.generator;
        this.origin = parts.origin;
        this._wasSoilView = initialSettings.debugView === "soil";
        this.queries = new GroundQueries(ground.surface, shading.space, soils.names);
        this.proxy = new GroundProxy(node, this.queries, ground.surface, shading.space);
        this.foci = new Foci(ground.surface, shading.space);
        this.renderer = new TerrainRenderer(node, ground, shading, material.current.graph, onError, (pass, meshes) =>
            this.plugins.callAll((plugin) => plugin.gather?.(pass, meshes)),
        );
        this.nearCache = new NearCacheLoader(this.renderer, shading, material, lifetime);
        material.onSwapped = (graph) => this.renderer.setMaterial(graph);
        const scene = node.getScene();
        const frameBegun = scene.getEngine().onBeginFrameObservable.add(() => restoreFloatingOrigin(scene));
        this._clock = new FrameClock(scene, (isFrame) => this._update(isFrame));
        shading.shadows?.attach(ground, this.renderer);
        const rebuilt = soils.atlas._onRebuilt.add((error) => (error ? onError(error) : material.current.applySettings()));
        this._notifier = new GroundChangeNotifier((event) => this._publish(event), ground.area, shading.space);
        edits.editEnded.add(() => this._notifier.endEdit());
        ground.chunks.outdated?.add((isAffected) => this.renderer.tree.invalidate(isAffected));
        ground.events.beforeChange.add((change) => this.plugins.callAll((plugin) => plugin.beforeChange?.(change)));
        ground.events.afterChange.add((change) => this._afterChange(change));
        lifetime.addEventListener("abort", () => {
            rebuilt.remove(true);
            frameBegun.remove(true);
            this._clock.dispose();
            this.plugins.dispose();
            this.proxy.dispose();
            this.renderer.dispose();
            ground.dispose();
        });
    }

    /** Resolves when coarse ground can be drawn. `soilOwner` is the terrain whose soils this one shares. */
    public static async StartAsync(
        host: RuntimeHost,
        options: RuntimeOptions & { source: TerrainSource },
        soilOwner?: TerrainRuntime,
    ): Promise<TerrainRuntime> {
        const { lifetime, settings } = host;
        const initialSettings = { ...settings };
        const parts = await openPartsAsync(host, options, soilOwner);
        lifetime.throwIfAborted();
        const runtime = new TerrainRuntime(host, parts, initialSettings);
        host.save?.restorePlugins(runtime, "ground");
        await runtime.restoring;
        await runtime._clock.untilAsync(() => runtime.renderer.hasGround, true);
        lifetime.throwIfAborted();
        runtime._hasStarted = true;
        for (const change of parts.changes) change();
        // The user may have changed a setting during loading, after a part had read it.
        for (const name of Object.keys(settings) as (keyof TerrainSettings)[])
            if (settings[name] !== initialSettings[name]) runtime.onSettingChanged(name);
        const { atlas } = parts.soils;
        if (!atlas.layout && !atlas._isBuilding) atlas._rebuild();
        return runtime;
    }

    public use<Plugin extends TerrainPlugin, Saved>(type: PluginType<Plugin, Saved>): Plugin {
        return this.plugins.use(type);
    }

    public find<Plugin extends TerrainPlugin, Saved>(type: PluginType<Plugin, Saved>): Plugin | undefined {
        return this.plugins.find(type);
    }

    public get stats(): TerrainStats {
        const { stats } = this.renderer;
        const { atlas, shadows } = this.shading;
        return {
            ...stats,
            textureBytes: stats.textureBytes + atlas.bytes + this.nearCache.bytes + (shadows?.staticShadow?.bytes ?? 0),
            pluginBytes: this.plugins.sum("bytes"),
            pending: this._countPending(),
        };
    }

    /** World metres between exact samples or blocks, along the axis on which they lie farther apart. */
    public get cellSize(): number | undefined {
        const cell = this.ground.cellSize;
        const { space } = this.shading;
        space.refresh();
        return cell && Math.max(cell.x * space.scale.x, cell.z * space.scale.z);
    }

    public whenSettledAsync(): Promise<void> {
        return this._clock.untilAsync(() => this.renderer.tree.isSettled && this._areShadersReady && this._countPending() === 0);
    }

    public onSettingChanged(name: keyof TerrainSettings): void {
        const isSoilView = this._host.settings.debugView === "soil";
        if (name === "historyMB") this.edits.history.trim();
        if (name === "soilTextureSize" || name === "soilMipLevels") this.soils.atlas._rebuild();
        if (name === "variation" || isSoilView !== this._wasSoilView) this._bakePagesAgain();
        this._wasSoilView = isSoilView;
        this.shading.shadows?.applySettings();
        this.material.current.applySettings();
    }

    public setRules(rules: readonly SoilRule[]): void {
        this.soils.rules = rules;
        this._bakePagesAgain();
        this._afterChange({ kind: "rules", boxes: [] });
    }

    public async regenerateAsync(values: Partial<GeneratorValues>): Promise<void> {
        checkOptionNames("regenerateAsync", values ?? {}, ["seed", "params"]);
        const copy = { seed: values?.seed, params: this.generator?.copyParams(values?.params) };
        return this.edits.runAsync(async () => {
            if (!this.generator)
                throw new TerrainError("Only a ProceduralSource or a VoxelSource has a seed and params to change.");
            this.plugins.callAll((plugin) => plugin.beforeChange?.({ kind: "replaced", boxes: [] }));
            await this.generator.changeAsync(copy);
            if (this.soils.hasDefaultRules) await this.soils.suitRulesAsync(this.ground);
            this.renderer.tree.restart();
            this._afterChange({ kind: "replaced", boxes: [] });
        });
    }

    public async setLightingAsync(lighting: Lighting): Promise<void> {
        await this.material.setLightingAsync(lighting);
        this.origin.options.lighting = this.material.lighting;
    }

    private _update(isFrame: boolean): void {
        const { shading, renderer } = this;
        const scene = this.node.getScene();
        const deadline = performance.now() + this._host.settings.frameBudgetMs * (isFrame ? 1 : BUDGETS_WITHOUT_FRAMES);
        // A game may render its scene without calling the engine's beginFrame.
        restoreFloatingOrigin(scene);
        watchForEditor(scene, shading, this.lifetime);
        this._areShadersReady = this.material.current.update();
        renderer.update(isFrame, deadline);
        if (!this._hasStarted) return;
        if (isFrame) this.nearCache.update();
        shading.shadows?.update(deadline);
        this.foci.update(renderer.cameras.views);
        if (this.node.isLoaded) this.plugins.callAll((plugin) => plugin.update?.(renderer.cameras.views, deadline));
    }

    private _countPending(): number {
        const { atlas, shadows } = this.shading;
        const queued = this.renderer.tree.pending + this.foci.pending + this.edits.pending + this.plugins.sum("pending");
        return (
            queued + Number(atlas._isBuilding) + Number(this.ground.chunks.isBusy ?? false) + Number(shadows?.isSettled === false)
        );
    }

    private _publish(event: GroundChangedEvent): void {
        this.plugins.callAll((plugin) => plugin.invalidate?.(event));
        notifyEachObserver(this.node.onGroundChangedObservable, event, (error) =>
            this._host.onError(TerrainError.From(error, "An observer of onGroundChangedObservable failed")),
        );
    }

    private _afterChange(change: GroundChange): void {
        for (const box of change.boxes)
            this.renderer.tree.invalidate(this.ground.chunks.markChanged(change.kind, box, change.rise), true);
        this.plugins.callAll((plugin) => plugin.afterChange?.(change));
        this.shading.shadows?.staticShadow?.invalidate?.(change);
        this._notifier.add(change);
    }

    private _bakePagesAgain(): void {
        this.soils.publish();
        this.renderer.tree.invalidate((node) => this.ground.chunks.dependsOnSoils(node));
    }
}
