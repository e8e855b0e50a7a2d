import type { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { RenderTargetTexture } from "@babylonjs/core/Materials/Textures/renderTargetTexture.js";
import { Vector3, type Matrix } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { FloatCascadedShadowGenerator } from "../babylon/floatShadowGenerators.js";
import { exposeSettings } from "../core/settings.js";
import type { ChunkData } from "../core/tree/chunkData.js";
import type { TerrainError } from "../core/terrainError.js";
import { watchShader } from "../material/shaderLifetime.js";
import { SHADOW_SETTINGS, type ShadowSettings } from "../core/terrainSettings.js";
import type { SunShadows } from "../material/shadowReceiver.js";
import { cameraOf, maxDistanceOf, refreshReceivers } from "../babylon/shadows.js";
import type { BakedShadow } from "../material/bakedShadow.js";
import { Cascade } from "./cascade.js";
import { BlurLoader } from "./blurLoader.js";
import { EMPTY_COLOR, stopBlending } from "./mapClearing.js";
import { exponentFor, UniformRows, writeMapRows, writeRow, writeValues } from "./shadowUniforms.js";
import type { StaticMeshMap } from "./staticMeshMap.js";
import { CASCADE_ROW, MAX_CASCADES } from "../material/sunLight.js";

/** The cascades' textures are freed when nothing has cast into them for this long. */
const KEEP_MS = 3000;
const nearest = new Vector3();

/** Something that casts into a generator's cascades and culls its own meshes for them: a terrain, or its scatter. */
export interface CasterSource {
    readonly staticShadow: BakedShadow | undefined;
    /** Adds the chunks that cast into a cascade. */
    gatherCasters(worldToClip: Matrix, list: AbstractMesh[]): void;
    /** Square of the distance, seen from above, from a world point to the terrain. */
    distanceSquaredTo(point: Vector3): number;
    /** Reports a fault of a material that receives the shadows. */
    onNotice?(notice: TerrainError): void;
}

// The settings become properties in the constructor.
// eslint-disable-next-line @typescript-eslint/no-unsafe-declaration-merging, @typescript-eslint/no-empty-object-type
export interface ExponentialCascades extends ShadowSettings {}

/**
 * The half of `TerrainShadowGenerator` that draws the cascades, and that receivers read. It stays in Babylon's PCF mode, and blurs
 * the colour array that this mode leaves idle.
 */
// eslint-disable-next-line @typescript-eslint/no-unsafe-declaration-merging
export abstract class ExponentialCascades extends FloatCascadedShadowGenerator implements SunShadows {
    /** @internal Shared with any generator of this kind that had the light before. */
    public readonly _casterSources: Set<CasterSource>;
    /** @internal */
    public _staticMeshes: StaticMeshMap | undefined;
    /** @internal The light's direction in this frame, as a unit vector. */
    public readonly _direction = new Vector3();
    protected readonly _blur: BlurLoader | undefined;
    private readonly _rows = new UniformRows("terrainCascades", CASCADE_ROW.count, this._hostScene, (rows) =>
        this._writeRows(rows),
    );
    private readonly _eye = new Vector3();
    private readonly _layers = Array.from({ length: MAX_CASCADES }, (_, index) => new Cascade(index));
    /** When something last cast into a cascade. */
    private _usedAt = -Infinity;
    private _isInUse = false;

    protected constructor(mapSize: number, light: DirectionalLight, settings: ShadowSettings) {
        const displaced = light.getShadowGenerator();
        super(mapSize, light, true);
        exposeSettings(this, SHADOW_SETTINGS, settings, () => {});
        this._casterSources = displaced instanceof ExponentialCascades ? displaced._casterSources : new Set();
        if (this._hasFloatTargets) this._blur = new BlurLoader(this._hostScene.getEngine(), true);
    }

    /** False where the device cannot render to float textures, or another filter was chosen. Babylon's own filter is used then. */
    public get isExponential(): boolean {
        return this._hasFloatTargets && this.usePercentageCloserFiltering;
    }

    /** @internal False while there are casters, and the blur cannot run yet. */
    public get _isBlurReady(): boolean {
        const map = this.getShadowMap();
        if (!map) return true;
        // With no list, every mesh of the scene casts.
        if (map.renderList?.length !== 0) this._blur?.load();
        return this._blur?.isReady ?? true;
    }

    /** @internal */
    public _readDirection(): Vector3 {
        this.getLight().computeTransformedInformation();
        return this.getLight().getShadowDirection(0).normalizeToRef(this._direction);
    }

    /** @internal The static shadow of the terrain nearest to a mesh. */
    public _staticShadowOver(mesh: AbstractMesh): BakedShadow | undefined {
        let found: BakedShadow | undefined;
        let least = Infinity;
        for (const source of this._casterSources) {
            const distance =
                this._casterSources.size > 1 ? source.distanceSquaredTo(mesh.getBoundingInfo().boundingBox.centerWorld) : 0;
            if (!source.staticShadow || distance >= least) continue;
            found = source.staticShadow;
            least = distance;
        }
        return found;
    }

    /** @internal Binds all that `terrainSunLightAt` reads. */
    public _bindLookup(effect: Effect, staticShadow: BakedShadow | undefined, chunk?: ChunkData): void {
        this._rows.bind(effect);
        if (this.isExponential) effect.setTexture("terrainCascadeMap", this.getShadowMap());
        if (this._staticMeshes) effect.setTexture("terrainMeshMap", this._staticMeshes.texture);
        staticShadow?.bind(effect, chunk);
    }

    /** @internal */
    public _cascadesReach({ minimumWorld, maximumWorld }: { minimumWorld: Vector3; maximumWorld: Vector3 }): boolean {
        if (!this._isInUse) return false;
        Vector3.ClampToRef(this._eye, minimumWorld, maximumWorld, nearest);
        return Vector3.Distance(this._eye, nearest) < maxDistanceOf(this);
    }

    /** Makes even empty layers be cleared again, for when their contents are no longer known. */
    protected _clearLayersAgain(): void {
        for (const layer of this._layers) layer.isClear = false;
    }

    protected override _onFilterApplied(): void {
        // Within the base constructor, there are no layers yet.
        if (!this._layers) return;
        this._clearLayersAgain();
        refreshReceivers(this.getLight());
    }

    protected override _onMapCreated(map: RenderTargetTexture): void {
        const engine = this._hostScene.getEngine();
        const stockClear = map.onClearObservable.observers[0].callback;
        let layer: Cascade;
        this.onBeforeShadowMapRenderObservable.removeCallback(watchShader);
        this.onBeforeShadowMapRenderObservable.add(watchShader);
        map.onBeforeBindObservable.add(() => this._gatherCasters());
        map.getCustomRenderList = (index) => this._layers[index].casters;
        map.onBeforeRenderObservable.add((index) => {
            layer = this._layers[index];
            stopBlending(engine);
            if (this.isExponential) engine.setColorWrite(true);
        });
        map.onClearObservable.clear();
        map.onClearObservable.add((_, event) => {
            if (layer.isClear && layer.casters.length === 0) return;
            layer.isClear = layer.casters.length === 0;
            if (this.isExponential) engine.clear(EMPTY_COLOR, true, true, false);
            else stockClear(engine, event);
        });
        map.onAfterUnbindObservable.add(() => {
            const blur = this._blur?.loaded;
            for (let index = 0; index < this.numCascades && this.isExponential; index++) {
                const cascade = this._layers[index];
                if (cascade.casters.length === 0) continue;
                const areas = cascade.findCoveredAreas();
                if (blur?.isReady) blur.run(map, index, exponentFor(cascade, this.exponent), this.softness, areas);
            }
        });
    }

    private _gatherCasters(): void {
        const meshes = this.getShadowMap()!.renderList ?? this._hostScene.meshes;
        const now = performance.now();
        this._eye.copyFrom(cameraOf(this)!.globalPosition);
        for (let index = 0; index < this.numCascades; index++) {
            const cascade = this._layers[index];
            cascade.update(this, meshes);
            for (const source of this._casterSources) source.gatherCasters(cascade.transform, cascade.casters);
            if (cascade.casters.length > 0) this._usedAt = now;
        }
        // A cascade that is no longer used would keep its last casters from the collector.
        for (let index = this.numCascades; index < MAX_CASCADES; index++) this._layers[index].casters.length = 0;
        this._isInUse = now < this._usedAt + KEEP_MS;
        if (this._isInUse) this._blur?.load();
        const size = this._isInUse ? this.mapSize : 1;
        if (size === this.getShadowMap()!.getRenderSize()) return;
        this._resizeTextures(size);
        this._clearLayersAgain();
        this._blur?.loaded?.freeScratch();
    }

    private _writeRows(rows: Float32Array): void {
        const origin = this._hostScene.floatingOriginOffset as Vector3;
        const eye = this._eye;
        const first = this._layers[0];
        const range = this.shadowMaxZ;
        const band = Math.max(range * this.crossfade, 1e-3);
        writeValues(rows, CASCADE_ROW.camera, eye.x - origin.x, eye.y - origin.y, eye.z - origin.z, range);
        writeValues(rows, CASCADE_ROW.fade, band, this.getDarkness(), first.size, exponentFor(first, this.exponent));
        for (let axis = 0; axis < 3; axis++) writeRow(rows, CASCADE_ROW.axes + axis, first.view, axis, 1, 0, origin);
        for (const cascade of this._layers) cascade.writeRows(rows, eye, this.bias);
        const statics = this._staticMeshes;
        if (statics) writeMapRows(rows, CASCADE_ROW.staticMeshes, statics.frame, this.exponent, statics.isValid, origin);
    }
}
