import type { Ray } from "@babylonjs/core/Culling/ray.core.js";
import { EngineStore } from "@babylonjs/core/Engines/engineStore.js";
import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { RenderTargetTexture } from "@babylonjs/core/Materials/Textures/renderTargetTexture.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import { Observable } from "@babylonjs/core/Misc/observable.js";
import type { Node } from "@babylonjs/core/node.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { describe, exposeSettings, resolveSettings } from "./core/settings.js";
import type { SoilRule } from "./core/soil/rules.js";
import { TerrainError } from "./core/terrainError.js";
import type { TerrainFocus } from "./gameplay/foci.js";
import type { TerrainPhysics } from "./gameplay/physics/terrainPhysics.js";
import { createRegionMesh, type Region } from "./gameplay/regionMesh.js";
import { TerrainHit } from "./gameplay/terrainHit.js";
import type { SoilAtlas } from "./material/soilAtlas.js";
import type { TerrainStats } from "./rendering/terrainRenderer.js";
import type { ScatterLayer, ScatterOptions } from "./scatter/scatter.js";
import type { TerrainShadowGenerator } from "./shadows/terrainShadowGenerator.js";
import { TerrainSource } from "./sources/terrainSource.js";
import { TerrainRuntime, type RuntimeOptions } from "./terrainRuntime.js";
import { inspectablesOf, TERRAIN_SETTINGS, type PhysicsSettings, type TerrainSettings } from "./terrainSettings.js";

export interface TerrainOptions extends RuntimeOptions, Partial<TerrainSettings> {
    /** Another terrain, whose soils, atlas and rules this one takes. A mesh then blends into that ground where the two meet. */
    soilsFrom?: TerrainSystem;
    /** Called while `CreateAsync` works, with a fraction that rises to 1 and the name of the stage. */
    onProgress?: (fraction: number, stage: string) => void;
    /** Cancels `CreateAsync`. It has no effect afterwards. */
    signal?: AbortSignal;
}

// The settings become properties in the constructor.
// eslint-disable-next-line @typescript-eslint/no-unsafe-declaration-merging, @typescript-eslint/no-empty-object-type
export interface TerrainSystem extends TerrainSettings {}

/**
 * A terrain in a scene. Its position, rotation about Y and positive scale are honoured by drawing and queries alike.
 * All coordinates in calls are world coordinates, and lengths are metres.
 */
// eslint-disable-next-line @typescript-eslint/no-unsafe-declaration-merging
export class TerrainSystem extends TransformNode {
    /** Faults after creation, each reported once. With no observer they are logged. */
    public readonly onErrorObservable = new Observable<TerrainError>();
    private readonly _lifetime = new AbortController();
    private readonly _reported = new Set<string>();
    private _runtime!: TerrainRuntime;

    private constructor(name: string, settings: TerrainSettings, scene: Scene) {
        super(name, scene);
        exposeSettings(
            this,
            TERRAIN_SETTINGS,
            settings,
            (setting) => this.isDisposed() || this._runtime?.onSettingChanged(setting),
        );
        this.inspectableCustomProperties = inspectablesOf(TERRAIN_SETTINGS);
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
        if (!scene || scene.isDisposed) throw new TerrainError("A terrain needs a scene that has not been disposed.");
        if (typeof options !== "object" || options === null || "getEngine" in options) {
            throw new TerrainError("CreateAsync takes a name, an object of options, which may be empty, and a scene.");
        }
        if (options.source !== undefined && !(options.source instanceof TerrainSource)) {
            throw new TerrainError(`source must be a source, such as new HeightmapSource(url); got ${describe(options.source)}.`);
        }
        const { soilsFrom } = options;
        if (
            soilsFrom !== undefined &&
            !(soilsFrom instanceof TerrainSystem && soilsFrom.getScene() === scene && !soilsFrom.isDisposed())
        ) {
            throw new TerrainError("soilsFrom must be a terrain in the same scene that has not been disposed.");
        }
        const settings = resolveSettings(TERRAIN_SETTINGS, options);
        const terrain = new TerrainSystem(name, settings, scene);
        scene.addPendingData(terrain);
        try {
            await terrain._loadAsync(options, settings);
            return terrain;
        } catch (error) {
            terrain.dispose();
            throw TerrainError.From(error, "The terrain could not be created");
        } finally {
            scene.removePendingData(terrain);
        }
    }

    public override getClassName(): string {
        return "TerrainSystem";
    }

    /** The graph that shades the ground at every distance. */
    public get material(): NodeMaterial {
        return this._runtime.material.graph;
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
        return this._runtime.setMaterialAsync(material);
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
        return this._runtime.whenSettledAsync();
    }

    /** Height of the exact surface; undefined off the terrain, over a hole, or where the data is not exact yet. */
    public getHeightAtCoordinates(x: number, z: number): number | undefined {
        const height = this._runtime.queries.heightAt(x, z);
        return Number.isNaN(height) ? undefined : height;
    }

    /** For each pair of x and z, writes the height, or NaN where there is none. It allocates nothing. */
    public getHeightsAtCoordinatesToRef<Result extends Float32Array | Float64Array>(
        coordinates: ArrayLike<number>,
        result: Result,
    ): Result {
        this._runtime.queries.heightsAt(coordinates, result);
        return result;
    }

    /** Unit normal of the exact surface's triangle; undefined where the height is. */
    public getNormalAtCoordinates(x: number, z: number): Vector3 | undefined {
        return this.getNormalAtCoordinatesToRef(x, z, new Vector3());
    }

    /** Returns `result`, or undefined without changing it. */
    public getNormalAtCoordinatesToRef(x: number, z: number, result: Vector3): Vector3 | undefined {
        return this._runtime.queries.normalAt(x, z, result);
    }

    /** The name of the soil that shows most; undefined where the height is. */
    public getSoilAtCoordinates(x: number, z: number): string | undefined {
        return this._runtime.queries.soilAt(x, z);
    }

    /** The first hit, from either side, within the ray's length. Ground that is not exact yet is passed through. */
    public raycast(ray: Ray): TerrainHit | null {
        const hit = new TerrainHit();
        return this.raycastToRef(ray, hit) ? hit : null;
    }

    /** Returns false, and leaves `result` as it was, on a miss. It allocates nothing. */
    public raycastToRef(ray: Ray, result: TerrainHit): boolean {
        return this._runtime.queries.raycast(ray, result);
    }

    /** For each ray, writes the distance to its hit, or Infinity. It allocates nothing. */
    public raycastManyToRef<Result extends Float32Array | Float64Array>(rays: readonly Ray[], distances: Result): Result {
        this._runtime.queries.raycastAll(rays, distances);
        return distances;
    }

    /**
     * The `pickedMesh` of every pick and collision that meets this terrain. It has no geometry. Set `isPickable`, `actionManager`,
     * `collisionGroup` and the like on it.
     */
    public get groundMesh(): AbstractMesh {
        return this._runtime.proxy;
    }

    /** Makes the ground solid for cameras and `moveWithCollisions`. Default false, as on a mesh. */
    public get checkCollisions(): boolean {
        return this.groundMesh.checkCollisions;
    }

    public set checkCollisions(value: boolean) {
        this.groundMesh.checkCollisions = value;
    }

    /** Gives the ground colliders, in the scene's physics engine, under every moving body and every focus. Dispose the result to stop. */
    public enablePhysics(settings: Partial<PhysicsSettings> = {}): TerrainPhysics {
        return this._runtime.enablePhysics(settings);
    }

    /** Places copies of a mesh on the ground, by soil, slope, height and density. They stream in round the cameras. */
    public addScatter(options: ScatterOptions): ScatterLayer {
        return this._runtime.scatter.add(options);
    }

    public get scatterLayers(): readonly ScatterLayer[] {
        return this._runtime.scatter.layers;
    }

    /** A new mesh, which is yours to dispose, of the exact ground that touches a region: for navigation, say. It must all be exact. */
    public createRegionMesh(region: Region): Mesh {
        return createRegionMesh(
            `${this.name} region`,
            region,
            this._runtime.ground.surface,
            this._runtime.shading.space,
            this.getScene(),
        );
    }

    /** A world-space box round the ground. Where not all of it is loaded, the heights, and in an endless world the sides, are of what is. */
    public getBounds(): { min: Vector3; max: Vector3 } {
        return this._runtime.renderer.getBounds();
    }

    /** Tells "no ground" (true, with no height) from "not ready" (false). */
    public isExactAt(x: number, z: number): boolean {
        return this._runtime.queries.isExactAt(x, z);
    }

    /** Keeps the ground exact within `radius` of a node or position, and follows it. It needs no camera and no render loop. */
    public addFocus(target: Node | Vector3, radius: number): TerrainFocus {
        return this._runtime.foci.add(target, radius);
    }

    /** Stops the workers, and removes all that the terrain added to the scene. It is safe at any moment. */
    public override dispose(doNotRecurse?: boolean, disposeMaterialAndTextures?: boolean): void {
        if (this._lifetime.signal.aborted) return;
        this._lifetime.abort(new TerrainError("The terrain was disposed before it had loaded."));
        this.onErrorObservable.clear();
        super.dispose(doNotRecurse, disposeMaterialAndTextures);
    }

    /** Ends at the first of: success, a fault, the caller's signal, and dispose. */
    private _loadAsync(options: TerrainOptions, settings: TerrainSettings): Promise<void> {
        const { signal, onProgress } = options;
        const lifetime = this._lifetime.signal;
        let progress = 0;
        return new Promise((resolve, reject) => {
            const report = (fraction: number, stage: string): void => {
                try {
                    if (!lifetime.aborted) onProgress?.((progress = Math.max(progress, fraction)), stage);
                } catch (error) {
                    reject(TerrainError.From(error, "onProgress threw"));
                }
            };
            const cancel = (): void => reject(new TerrainError("Loading the terrain was aborted.", { cause: signal?.reason }));
            if (signal?.aborted) return cancel();
            signal?.addEventListener("abort", cancel);
            lifetime.addEventListener("abort", () => reject(lifetime.reason));
            const onError = (error: TerrainError): void => (this._runtime ? this._report(error) : reject(error));
            report(0, "Starting");
            TerrainRuntime.StartAsync(
                { node: this, settings, lifetime, onProgress: report, onError },
                options,
                options.soilsFrom?._runtime,
            )
                .then((runtime) => {
                    this._runtime = runtime;
                    report(1, "Ready");
                })
                .then(resolve, reject)
                .finally(() => signal?.removeEventListener("abort", cancel));
        });
    }

    private _report(error: TerrainError): void {
        // One cause fails many chunks, with messages that differ only in their coordinates.
        const kind = error.message.replace(/-?[\d.]+/g, "");
        if (this._reported.has(kind)) return;
        this._reported.add(kind);
        if (this.onErrorObservable.hasObservers()) this.onErrorObservable.notifyObservers(error);
        else Logger.Error(error.message);
    }
}
