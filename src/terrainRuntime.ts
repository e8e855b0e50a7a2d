import type { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { EditQueue } from "./core/edit/editQueue.js";
import { loadEdits, type SavedEdits } from "./core/formats/saved/savedEdits.js";
import type { Ground } from "./core/ground.js";
import { checkChoice } from "./core/settings.js";
import type { SoilRule } from "./core/soil/rules.js";
import { TerrainError } from "./core/terrainError.js";
import { Box } from "./core/tree/box.js";
import { pauseAsync } from "./core/yieldAsync.js";
import { TerrainEditor } from "./editing/terrainEditor.js";
import { Foci } from "./gameplay/foci.js";
import { groundOf } from "./gameplay/groundBelow.js";
import { GroundProxy } from "./gameplay/groundProxy.js";
import { GroundQueries } from "./gameplay/groundQueries.js";
import { TerrainPhysics } from "./gameplay/physics/terrainPhysics.js";
import type { TerrainShading } from "./material/chunkShading.js";
import { createTerrainGraph, LIGHTINGS, type Lighting } from "./material/terrainGraph.js";
import { TerrainMaterial } from "./material/terrainMaterial.js";
import { TerrainSoils, type SoilOptions } from "./material/terrainSoils.js";
import { FrameClock } from "./rendering/frameClock.js";
import { TerrainRenderer, type TerrainStats } from "./rendering/terrainRenderer.js";
import { TerrainSpace } from "./rendering/terrainSpace.js";
import { readBlobsAsync } from "./saving/blobUrls.js";
import { Scatter } from "./scatter/scatter.js";
import { supportsCascades } from "./shadows/babylonShadows.js";
import { checkSun, TerrainShadows } from "./shadows/terrainShadows.js";
import type { GeneratorControl, GeneratorValues } from "./sources/generatorControl.js";
import type { SavedSource, TerrainSource } from "./sources/terrainSource.js";
import type { PhysicsSettings, ShadowOptions, TerrainSettings } from "./terrainSettings.js";

/** Share of the progress bar that opening the source takes. */
const SOURCE_SHARE = 0.9;
const WORKER_START_MS = 8;

/** The options that are fixed once a terrain is made. */
export interface RuntimeOptions extends SoilOptions {
    /** Where the ground comes from. Default: a generated island of 10 km². */
    source?: TerrainSource;
    /** `"lambert"`, the default, lights the ground as a StandardMaterial is lit. `"pbr"` uses roughness and the scene's environment. */
    lighting?: Lighting;
    /** The light that casts the terrain's shadows. Default: no shadows. */
    sun?: DirectionalLight;
    /** How the generator for that sun starts out, unless the sun has a `TerrainShadowGenerator` already. */
    shadows?: Partial<ShadowOptions>;
}

export interface RuntimeHost {
    node: TransformNode;
    settings: TerrainSettings;
    /** Aborts when the terrain is disposed. Each part that is made here is undone then. */
    lifetime: AbortSignal;
    onProgress(fraction: number, stage: string): void;
    onError(error: TerrainError): void;
    /** From a save. */
    edits?: SavedEdits;
}

/** The working parts of one terrain, wired together. */
export class TerrainRuntime {
    public readonly queries: GroundQueries;
    public readonly editor: TerrainEditor;
    public readonly foci: Foci;
    public readonly scatter: Scatter;
    public readonly proxy: GroundProxy;
    /** Only where the ground is generated. */
    public generator: GeneratorControl | undefined;
    public physics: TerrainPhysics | undefined;
    public readonly renderer: TerrainRenderer;
    private readonly _clock: FrameClock;
    private _areShadersReady = false;
    /** Work that first ground does not need waits for this. */
    private _hasStarted = false;
    private _wasSoilView: boolean;
    private _materialChange = new AbortController();

    private constructor(
        private readonly _host: RuntimeHost,
        public readonly ground: Ground,
        public readonly soils: TerrainSoils,
        public readonly shading: TerrainShading,
        public material: TerrainMaterial,
        edits: EditQueue,
        /** What a save needs of how it was made. */
        public readonly options: RuntimeOptions,
        public readonly describeSource: () => SavedSource,
        public readonly blobs: ReadonlyMap<string, Uint8Array>,
    ) {
        const { node, settings, lifetime, onError } = _host;
        this._wasSoilView = settings.debugView === "soil";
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
        this.renderer = new TerrainRenderer(node, ground, shading, material.graph, onError);
        this.scatter = new Scatter(node, ground, shading, soils.names, onError);
        this.renderer.listGuests = (list) => this.scatter.listMeshes(list);
        this._clock = new FrameClock(node.getScene(), (isFrame) => {
            const deadline = performance.now() + settings.frameBudgetMs;
            this._areShadersReady = this.material.update();
            this.renderer.update(isFrame, deadline);
            if (this._hasStarted) shading.shadows?.update(deadline);
            if (this._hasStarted) this.foci.update(this.renderer.cameras.views);
            this.scatter.update(this.renderer.cameras.views, deadline);
        });
        shading.shadows?.attach(ground, this.renderer);
        const rebuilt = soils.atlas._onRebuilt.add((error) => (error ? onError(error) : this.material.applySettings()));
        ground.onRevised = (isAffected) => this.renderer.tree.invalidate(isAffected);
        ground.onEdited = (box, isAffected) => {
            this.renderer.tree.invalidate(isAffected, true);
            this.scatter.invalidate(box);
            if (soils.paint.isChanging) return;
            this.physics?._invalidate(box);
            shading.shadows?.staticShadow?.invalidate(box);
        };
        lifetime.addEventListener("abort", () => {
            rebuilt.remove();
            this._materialChange.abort();
            this._clock.dispose();
            this.physics?.dispose();
            this.proxy.dispose();
            this.scatter.dispose();
            this.renderer.dispose();
            this.material.dispose();
            ground.dispose();
        });
    }

    /** Resolves when coarse ground can be drawn. `lender` is the terrain whose soils it shares. */
    public static async StartAsync(
        host: RuntimeHost,
        options: RuntimeOptions & { source: TerrainSource },
        lender?: TerrainRuntime,
    ): Promise<TerrainRuntime> {
        const { node, settings, lifetime, onProgress } = host;
        const { source, lighting = "lambert", sun, workersUrl } = options;
        const scene = node.getScene();
        checkChoice("lighting", lighting, LIGHTINGS);
        checkSun(sun);
        const soils = new TerrainSoils(options, settings, scene, lender?.soils);
        lifetime.addEventListener("abort", () => soils.dispose());
        const space = new TerrainSpace(node);
        const changes: (() => void)[] = [];
        const edits = new EditQueue(() => settings.historyMB * 1e6, lifetime);
        let generator: GeneratorControl | undefined;
        let describeSource!: () => SavedSource;
        const opening = source._openAsync({
            isRightHanded: scene.useRightHandedSystem,
            edits,
            offerGenerator: (control) => (generator = control),
            describe: (describe) => (describeSource = describe),
            soilNames: soils.names,
            groundBelow: lender && groundOf(lender.queries, space),
            signal: lifetime,
            workersUrl,
            onError: host.onError,
            onCreated: (change) => changes.push(change),
            onProgress: (fraction, stage) => onProgress(fraction * SOURCE_SHARE, stage),
        });
        // Making the graph holds the main thread for a while, and a worker can start only when it is free.
        opening.catch(() => {});
        await pauseAsync(WORKER_START_MS, lifetime);
        const unshadowed = { settings, space, atlas: soils.atlas, layout: source._layout };
        const shadows =
            sun && supportsCascades(scene)
                ? new TerrainShadows(sun, unshadowed, host.onError, workersUrl, options.shadows)
                : undefined;
        lifetime.addEventListener("abort", () => shadows?.dispose());
        const shading = { ...unshadowed, shadows };
        const material = new TerrainMaterial(createTerrainGraph(`${node.name} material`, lighting, scene), shading, true);
        lifetime.addEventListener("abort", () => material.dispose());
        const [ground, blobs] = await Promise.all([
            opening,
            readBlobsAsync(options, lifetime),
            material.prepareAsync(lifetime),
            soils.loadAsync(opening, lifetime),
        ]);
        lifetime.throwIfAborted();
        if (host.edits) loadEdits(host.edits, ground, soils.paint, soils.names.length);

        onProgress(SOURCE_SHARE, "Building ground");
        const runtime = new TerrainRuntime(host, ground, soils, shading, material, edits, { ...options }, describeSource, blobs);
        runtime.generator = generator;
        await runtime._clock.untilAsync(() => runtime.renderer.hasGround, true);
        lifetime.throwIfAborted();
        runtime._hasStarted = true;
        for (const change of changes) change();
        if (!soils.atlas.layout && !soils.atlas._isBuilding) soils.atlas._rebuild();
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
                Number(this.ground.isBusy ?? false) +
                Number(shadows?.isSettled === false),
        };
    }

    public whenSettledAsync(): Promise<void> {
        return this._clock.untilAsync(() => this.renderer.tree.isSettled && this._areShadersReady && this.stats.pending === 0);
    }

    public enablePhysics(settings: Partial<PhysicsSettings>): TerrainPhysics {
        const { node, lifetime } = this._host;
        if (lifetime.aborted) throw new TerrainError("The terrain has been disposed.");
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
        this.material.applySettings();
    }

    public setRules(rules: readonly SoilRule[]): void {
        this.soils.rules = rules;
        this.scatter.invalidate();
        this._bakePagesAgain();
    }

    public regenerateAsync(values: Partial<GeneratorValues>): Promise<void> {
        return this.editor.queue.runAsync(async (history) => {
            if (!this.generator)
                throw new TerrainError("Only a ProceduralSource or a VoxelSource has a seed and params to change.");
            await this.generator.changeAsync({ ...values });
            history.clear();
            if (this.soils.hasDefaultRules) await this.soils.suitRulesAsync(this.ground);
            this.renderer.tree.restart();
            this.ground.onEdited!(new Box(-Infinity, -Infinity, -Infinity, Infinity, Infinity, Infinity), () => false);
        });
    }

    public async setLightingAsync(lighting: Lighting): Promise<void> {
        checkChoice("lighting", lighting, LIGHTINGS);
        const { node } = this._host;
        await this._swapMaterialAsync(
            () => new TerrainMaterial(createTerrainGraph(`${node.name} material`, lighting, node.getScene()), this.shading, true),
        );
        this.options.lighting = lighting;
    }

    private _bakePagesAgain(): void {
        this.soils.publish();
        const isMesh = this.shading.layout === "mesh";
        this.renderer.tree.invalidate((node) => isMesh || !node.parent || node.isFarOnly || node.wantsSoil);
    }

    public setMaterialAsync(graph: NodeMaterial): Promise<void> {
        return this._swapMaterialAsync(() =>
            graph === this.material.graph
                ? this.material
                : TerrainMaterial.Adopt(graph, this.shading, this._host.node.getScene()),
        );
    }

    /** The old graph is drawn until the new one has compiled, and stays if it does not. */
    private async _swapMaterialAsync(make: () => TerrainMaterial): Promise<void> {
        this._host.lifetime.throwIfAborted();
        this._materialChange.abort(new TerrainError("Another material was set before this one was ready."));
        const { signal } = (this._materialChange = new AbortController());
        const material = make();
        if (material === this.material) return material.prepareAsync(signal);
        try {
            await material.prepareAsync(signal);
        } catch (error) {
            material.dispose();
            throw TerrainError.From(error, "The material could not be used");
        }
        this.renderer.setMaterial(material.graph);
        this.material.dispose();
        this.material = material;
    }
}
