import type { Ground } from "../core/ground/ground.js";
import type { GroundChange } from "../core/groundChange.js";
import { checkOptionNames } from "../core/optionNames.js";
import type { SoilRule } from "../core/soil/rules.js";
import { TerrainError } from "../core/terrainError.js";
import { TerrainEditor } from "../plugins/editing/terrainEditor.js";
import { Foci } from "../gameplay/foci.js";
import { GroundProxy } from "../gameplay/groundProxy.js";
import { GroundQueries } from "../gameplay/groundQueries.js";
import { TerrainPhysics } from "../plugins/physics/terrainPhysics.js";
import type { MaterialSlot } from "../material/materialSlot.js";
import type { Lighting } from "../material/terrainGraph.js";
import type { TerrainSoils } from "../material/terrainSoils.js";
import { watchForEditor } from "../nodeEditor/editorWatch.js";
import { restoreFloatingOrigin } from "../babylon/floatingOrigin.js";
import { FrameClock } from "../rendering/frameClock.js";
import { TerrainRenderer, type TerrainStats } from "../rendering/terrainRenderer.js";
import { Scatter } from "../plugins/scatter/scatter.js";
import { copyParams, type GeneratorValues } from "../sources/generatorControl.js";
import type { TerrainSource } from "../sources/terrainSource.js";
import { GroundChangeNotifier } from "./groundChangeNotifier.js";
import { openPartsAsync, type RuntimeHost, type RuntimeOptions, type TerrainParts } from "./terrainParts.js";
import { PHYSICS_SETTINGS, type PhysicsSettings } from "../plugins/physics/settings.js";
import type { TerrainSettings } from "../core/terrainSettings.js";

/** The working parts of one terrain, wired together. */
export class TerrainRuntime {
    public readonly queries: GroundQueries;
    public readonly editor: TerrainEditor;
    public readonly foci: Foci;
    public readonly scatter: Scatter;
    public readonly proxy: GroundProxy;
    public readonly ground: Ground;
    public readonly soils: TerrainSoils;
    public readonly shading: TerrainParts["shading"];
    public readonly material: MaterialSlot;
    /** Only where the ground is generated. */
    public readonly generator: TerrainParts["generator"];
    public physics: TerrainPhysics | undefined;
    public readonly renderer: TerrainRenderer;
    private readonly _clock: FrameClock;
    private readonly _notifier: GroundChangeNotifier;
    private _areShadersReady = false;
    /** Work that first ground does not need waits for this. */
    private _hasStarted = false;
    private _wasSoilView: boolean;

    private constructor(
        private readonly _host: RuntimeHost,
        public readonly parts: TerrainParts,
        /** Those that it was made with, for a save. */
        public readonly options: RuntimeOptions,
        first: TerrainSettings,
    ) {
        const { node, settings, lifetime, onError } = _host;
        const { ground, soils, shading, material, edits } = parts;
        [this.ground, this.soils, this.shading, this.material] = [ground, soils, shading, material];
        this.generator = parts.generator;
        this._wasSoilView = first.debugView === "soil";
        this.queries = new GroundQueries(ground.surface, shading.space, soils.names);
        this.proxy = new GroundProxy(node, this.queries, ground.surface, shading.space);
        this.editor = new TerrainEditor(
            edits,
            ground,
            soils,
            shading.space,
            node.getScene().useRightHandedSystem,
            options.workersUrl,
        );
        this.foci = new Foci(ground.surface, shading.space);
        this.renderer = new TerrainRenderer(node, ground, shading, material.current.graph, onError);
        material.onSwapped = (graph) => this.renderer.setMaterial(graph);
        this.scatter = new Scatter(node, ground, shading, soils.names, onError);
        this.renderer.listGuests = (list, isCamera) => this.scatter.listMeshes(list, isCamera);
        const scene = node.getScene();
        const frameBegun = scene.getEngine().onBeginFrameObservable.add(() => restoreFloatingOrigin(scene));
        this._clock = new FrameClock(scene, (isFrame) => {
            const deadline = performance.now() + settings.frameBudgetMs;
            // A host may render its scene without beginning a frame.
            restoreFloatingOrigin(scene);
            watchForEditor(scene, shading, lifetime);
            this._areShadersReady = material.current.update();
            this.renderer.update(isFrame, deadline);
            if (this._hasStarted) shading.shadows?.update(deadline);
            if (this._hasStarted) this.foci.update(this.renderer.cameras.views);
            this.scatter.update(this.renderer.cameras.views, deadline);
        });
        shading.shadows?.attach(ground, this.renderer);
        const rebuilt = soils.atlas._onRebuilt.add((error) => (error ? onError(error) : material.current.applySettings()));
        this._notifier = new GroundChangeNotifier(_host.onGroundChanged, ground.area, shading.space, onError);
        edits.editEnded.add(() => this._notifier.endEdit());
        ground.chunks.outdated?.add((isAffected) => this.renderer.tree.invalidate(isAffected));
        ground.events.beforeChange.add((change) => this._beforeChange(change));
        ground.events.afterChange.add((change) => this._afterChange(change));
        lifetime.addEventListener("abort", () => {
            rebuilt.remove(true);
            frameBegun.remove(true);
            this._clock.dispose();
            this.physics?.dispose();
            this.proxy.dispose();
            this.scatter.dispose();
            this.renderer.dispose();
            ground.dispose();
        });
    }

    /** Resolves when coarse ground can be drawn. `lender` is the terrain whose soils it shares. */
    public static async StartAsync(
        host: RuntimeHost,
        options: RuntimeOptions & { source: TerrainSource },
        lender?: TerrainRuntime,
    ): Promise<TerrainRuntime> {
        const { lifetime, settings } = host;
        const first = { ...settings };
        const parts = await openPartsAsync(host, options, lender);
        lifetime.throwIfAborted();
        const runtime = new TerrainRuntime(host, parts, { ...options }, first);
        await runtime._clock.untilAsync(() => runtime.renderer.hasGround, true);
        lifetime.throwIfAborted();
        runtime._hasStarted = true;
        for (const change of parts.changes) change();
        // The parts may have read a setting before it was changed.
        for (const name of Object.keys(first) as (keyof TerrainSettings)[])
            if (settings[name] !== first[name]) runtime.onSettingChanged(name);
        const { atlas } = parts.soils;
        if (!atlas.layout && !atlas._isBuilding) atlas._rebuild();
        return runtime;
    }

    public get stats(): TerrainStats {
        const { stats } = this.renderer;
        const { atlas, shadows } = this.shading;
        return {
            ...stats,
            textureBytes: stats.textureBytes + atlas.bytes + (shadows?.staticShadow?.bytes ?? 0),
            pending:
                stats.pending +
                this.foci.pending +
                this.editor.queue.pending +
                this.scatter.pending +
                Number(atlas._isBuilding) +
                Number(this.ground.chunks.isBusy ?? false) +
                Number(shadows?.isSettled === false),
        };
    }

    public whenSettledAsync(): Promise<void> {
        return this._clock.untilAsync(() => this.renderer.tree.isSettled && this._areShadersReady && this.stats.pending === 0);
    }

    public enablePhysics(settings: Partial<PhysicsSettings>): TerrainPhysics {
        const { node, lifetime } = this._host;
        if (lifetime.aborted) throw new TerrainError("The terrain has been disposed.");
        checkOptionNames("enablePhysics", settings, Object.keys(PHYSICS_SETTINGS));
        if (this.physics?.isActive) return Object.assign(this.physics, settings);
        this.physics?.dispose();
        return (this.physics = new TerrainPhysics(this.ground, this.shading.space, this.foci, node.getScene(), settings));
    }

    public onSettingChanged(name: keyof TerrainSettings): void {
        const isSoilView = this._host.settings.debugView === "soil";
        if (name === "historyMB") this.editor.queue.history.trim();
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
        const copy = { seed: values?.seed, params: copyParams(values?.params) };
        return this.editor.queue.runAsync(async () => {
            if (!this.generator)
                throw new TerrainError("Only a ProceduralSource or a VoxelSource has a seed and params to change.");
            this._beforeChange({ kind: "replaced", boxes: [] });
            await this.generator.changeAsync(copy);
            if (this.soils.hasDefaultRules) await this.soils.suitRulesAsync(this.ground);
            this.renderer.tree.restart();
            this._afterChange({ kind: "replaced", boxes: [] });
        });
    }

    public async setLightingAsync(lighting: Lighting): Promise<void> {
        await this.material.setLightingAsync(lighting);
        this.options.lighting = this.material.lighting;
    }

    private _beforeChange(change: GroundChange): void {
        this.physics?.beforeChange(change);
    }

    private _afterChange(change: GroundChange): void {
        for (const box of change.boxes) this.renderer.tree.invalidate(this.ground.chunks.markChanged(change.kind, box), true);
        this.scatter.invalidate(change);
        this.physics?.invalidate(change);
        this.shading.shadows?.staticShadow?.invalidate?.(change);
        this._notifier.add(change);
    }

    private _bakePagesAgain(): void {
        this.soils.publish();
        this.renderer.tree.invalidate((node) => this.ground.chunks.dependsOnSoils(node));
    }
}
