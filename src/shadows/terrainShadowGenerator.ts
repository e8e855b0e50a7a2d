import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import { CascadedShadowGenerator } from "@babylonjs/core/Lights/Shadows/cascadedShadowGenerator.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import { Vector3, type Matrix } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { exposeSettings, resolveSettings, type NumberSetting } from "../core/settings.js";
import { Subscriptions } from "../rendering/subscriptions.js";
import { SHADOW_OPTIONS, SHADOW_SETTINGS, type ShadowSettings } from "../terrainSettings.js";
import { boundCasters, maxDistanceOf, refreshReceivers, renderWithThisCamera, steadyCascades } from "./babylonShadows.js";
import type { BakedShadow } from "./bakedShadow.js";
import { Cascade } from "./cascade.js";
import { EMPTY_COLOR, ExponentialBlur } from "./exponentialBlur.js";
import { HostCasters } from "./hostCasters.js";
import { ReceiverPlugins } from "./receiverPlugin.js";
import { exponentFor, ROWS_PER_MAP, writeMapRows, writeValues } from "./shadowUniforms.js";
import { StaticMeshMap } from "./staticMeshMap.js";
import { CASCADE_ROW, MAX_CASCADES } from "./sunLight.js";

const MAX_STATIC_MAP_SIZE = 4096;
/** Nearly logarithmic splits, which keep the first cascade sharp at a character's feet. */
const DEFAULT_LAMBDA = 0.85;

function clampRange(metres: number): number {
    const [least, most] = (SHADOW_SETTINGS.range as NumberSetting).range;
    return Math.min(Math.max(metres, least), most);
}

/** @internal A terrain, as its generator sees it. */
export interface ShadowGuest {
    readonly staticShadow: BakedShadow | undefined;
    /** Adds the chunks that cast into a cascade. */
    gatherCasters(worldToClip: Matrix, list: AbstractMesh[]): void;
    /** Square of the distance, seen from above, from a world point to the terrain. */
    distanceSquaredTo(point: Vector3): number;
}

// The settings become properties in the constructor.
// eslint-disable-next-line @typescript-eslint/no-unsafe-declaration-merging, @typescript-eslint/no-empty-object-type
export interface TerrainShadowGenerator extends ShadowSettings {}

/**
 * Cascaded shadows with blurred exponential maps. It stays in Babylon's PCF mode and blurs the colour array that this mode leaves
 * idle. Standard and PBR materials on meshes with `receiveShadows` read the blurred maps; other materials keep PCF.
 */
// eslint-disable-next-line @typescript-eslint/no-unsafe-declaration-merging
export class TerrainShadowGenerator extends CascadedShadowGenerator {
    /** @internal Shared with any generator of this kind that had the light before. */
    public readonly _guests: Set<ShadowGuest>;
    /** @internal */
    public _staticMeshes: StaticMeshMap | undefined;
    /** @internal The light's direction in this frame, as a unit vector. */
    public readonly _direction = new Vector3();
    private readonly _subscriptions = new Subscriptions();
    private readonly _plugins = new ReceiverPlugins();
    private readonly _hostCasters: HostCasters;
    private readonly _blur: ExponentialBlur | undefined;
    private readonly _rows = new Float32Array(4 * CASCADE_ROW.count);
    private readonly _eye = new Vector3();
    private readonly _layers = Array.from({ length: MAX_CASCADES }, (_, index) => new Cascade(index));
    private readonly _readiness = {
        isReady: (): boolean =>
            (this._blur?.isReady ?? true) &&
            (this._staticMeshes?.isReady ?? true) &&
            [...this._guests].every(({ staticShadow }) => staticShadow?.isReady ?? true),
    };
    /** What `shadowMaxZ` was left at. Any other value was set by the host. */
    private _appliedRange: number;
    private _frameId = -1;
    private _rowsRenderId = -1;

    public constructor(
        mapSize: number = SHADOW_OPTIONS.mapSize.default,
        light: DirectionalLight,
        settings: Partial<ShadowSettings> = {},
    ) {
        const values = resolveSettings(SHADOW_SETTINGS, settings);
        const displaced = light.getShadowGenerator();
        super(mapSize, light, true);
        const scene = this._scene;
        exposeSettings(this, SHADOW_SETTINGS, values, () => {});
        // A saved scene would bring back Babylon's own generator.
        this.doNotSerialize = this.stabilizeCascades = this.freezeShadowCastersBoundingInfo = true;
        this.lambda = DEFAULT_LAMBDA;
        this.numCascades = SHADOW_OPTIONS.numCascades.default;
        this._appliedRange = maxDistanceOf(this);
        steadyCascades(this, () => this._getCamera());
        this._guests = displaced instanceof TerrainShadowGenerator ? displaced._guests : new Set();
        this._hostCasters = new HostCasters(this, displaced);
        if (this._hasFloatTargets) this._blur = new ExponentialBlur(scene.getEngine(), true);

        scene.addIsReadyCheck(this._readiness);
        this._subscriptions.add(scene.onBeforeRenderObservable, () => this._prepareFrame());
        this._subscriptions.add(scene.onBeforeCameraRenderObservable, (camera) => this._prepareCamera(camera));
        this._subscriptions.add(scene.getEngine().onContextRestoredObservable, () => {
            for (const layer of this._layers) layer.isClear = false;
            this._staticMeshes?.invalidate();
        });
        this._prepareFrame();
    }

    /** False where the device cannot render to float textures, or another filter was chosen. Babylon's own filter is used then. */
    public get isExponential(): boolean {
        return this._hasFloatTargets && this.usePercentageCloserFiltering;
    }

    private get _hasFloatTargets(): boolean {
        return this._scene.getEngine().getCaps().textureFloatRender;
    }

    private get _staticMapSize(): number {
        return Math.min(2 * this.mapSize, MAX_STATIC_MAP_SIZE);
    }

    /** Adds a caster that does not move. Beyond the cascades' range it goes on casting, from a map that is drawn only when the sun turns. */
    public addStaticCaster(mesh: AbstractMesh, includeDescendants = true): this {
        this.addShadowCaster(mesh, includeDescendants);
        if (!this._hasFloatTargets || !this._shadowMap) return this;
        if (!this._staticMeshes) refreshReceivers(this._light);
        (this._staticMeshes ??= new StaticMeshMap(this._staticMapSize, this._scene)).generator.addShadowCaster(
            mesh,
            includeDescendants,
        );
        this.refreshStaticCasters();
        return this;
    }

    /** Draws the static casters again, after one has moved after all. */
    public refreshStaticCasters(): void {
        this._staticMeshes?.invalidate();
    }

    public override removeShadowCaster(mesh: AbstractMesh, includeDescendants = true): this {
        super.removeShadowCaster(mesh, includeDescendants);
        this._staticMeshes?.generator.removeShadowCaster(mesh, includeDescendants);
        return this;
    }

    /** Babylon's own setters pass false, when they are about to make the map again. */
    public override dispose(isFinal = true): void {
        if (!this._shadowMap) return;
        if (!isFinal) return super.dispose();
        this._scene.removeIsReadyCheck(this._readiness);
        this._subscriptions.dispose();
        this._plugins.dispose();
        this._blur?.dispose();
        this._staticMeshes?.dispose();
        this._hostCasters.dispose();
        super.dispose();
        refreshReceivers(this._light);
    }

    /** @internal */
    public _readDirection(): Vector3 {
        this._light.computeTransformedInformation();
        return this._light.getShadowDirection(0).normalizeToRef(this._direction);
    }

    /** @internal The static shadow of the terrain nearest to a mesh. */
    public _staticShadowOver(mesh: AbstractMesh): BakedShadow | undefined {
        let nearest: BakedShadow | undefined;
        let least = Infinity;
        for (const guest of this._guests) {
            const distance = this._guests.size > 1 ? guest.distanceSquaredTo(mesh.getBoundingInfo().boundingBox.centerWorld) : 0;
            if (!guest.staticShadow || distance >= least) continue;
            nearest = guest.staticShadow;
            least = distance;
        }
        return nearest;
    }

    /** @internal Binds all that `terrainSunLightAt` reads. */
    public _bindLookup(effect: Effect, staticShadow: BakedShadow | undefined, error = 0): void {
        // The floating origin moves with each camera and mirror, and so does the render id.
        if (this._rowsRenderId !== this._scene.getRenderId()) this._writeRows();
        effect.setArray4("terrainCascades", this._rows as unknown as number[]);
        if (this.isExponential) effect.setTexture("terrainCascadeMap", this._shadowMap);
        if (this._staticMeshes) effect.setTexture("terrainMeshMap", this._staticMeshes.texture);
        staticShadow?.bind(effect, error);
    }

    // The next three run inside the base constructor, before the fields above exist.

    protected override _createTargetRenderTexture(): void {
        // Babylon would choose half floats where full ones cannot be filtered, but nothing filters these.
        if (this._hasFloatTargets) this._textureType = Constants.TEXTURETYPE_FLOAT;
        super._createTargetRenderTexture();
    }

    protected override _applyFilterValues(): void {
        super._applyFilterValues();
        if (this._hasFloatTargets) this._shadowMap?.updateSamplingMode(Constants.TEXTURE_NEAREST_SAMPLINGMODE);
        if (!this._layers) return;
        for (const layer of this._layers) layer.isClear = false;
        refreshReceivers(this._light);
    }

    protected override _initializeShadowMap(): void {
        super._initializeShadowMap();
        const map = this._shadowMap!;
        const engine = this._scene.getEngine();
        const stockClear = map.onClearObservable.observers[0].callback;
        let layer: Cascade;
        map.onBeforeBindObservable.add(() => this._gatherCasters());
        map.getCustomRenderList = (index) => this._layers[index].casters;
        map.onBeforeRenderObservable.add((index) => {
            layer = this._layers[index];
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
            for (let index = 0; index < this.numCascades && this.isExponential && this._blur!.isReady; index++) {
                const cascade = this._layers[index];
                if (cascade.casters.length === 0) continue;
                this._blur!.run(map, index, exponentFor(cascade, this.exponent), this.softness, cascade.findCoveredArea());
            }
        });
    }

    private _prepareFrame(): void {
        this._hostCasters.update();
        this._plugins.update(this._scene);
        const statics = this._staticMeshes;
        if (!statics || statics.frame.size === this._staticMapSize) return;
        this._staticMeshes = new StaticMeshMap(this._staticMapSize, this._scene);
        for (const mesh of statics.meshes) this._staticMeshes.meshes.push(mesh);
        statics.dispose();
    }

    private _prepareCamera(camera: Camera): void {
        const scene = this._scene;
        const light = this._light;
        // Babylon's name for the range works too.
        if (maxDistanceOf(this) !== this._appliedRange) this.range = clampRange(maxDistanceOf(this));
        this.shadowMaxZ = Math.max(Math.min(this.range, camera.maxZ || Infinity), camera.minZ * 2);
        this._appliedRange = maxDistanceOf(this);
        this.splitFrustum();
        boundCasters(this, camera);
        if (!scene.shadowsEnabled || !light.shadowEnabled || !light.isEnabled() || light.getShadowGenerator() !== this) return;
        // Babylon draws the map once a frame, which would leave a second view without shadows.
        if (this._frameId === scene.getFrameId()) return renderWithThisCamera(scene, this._shadowMap!);
        this._frameId = scene.getFrameId();
        const direction = this._readDirection();
        this._staticMeshes?.update(direction, this.exponent);
        for (const guest of this._guests) guest.staticShadow?.draw?.(direction);
    }

    private _gatherCasters(): void {
        const meshes = this._shadowMap!.renderList ?? this._scene.meshes;
        this._eye.copyFrom(this._getCamera()!.globalPosition);
        for (let index = 0; index < this.numCascades; index++) {
            const cascade = this._layers[index];
            cascade.update(this, meshes);
            for (const guest of this._guests) guest.gatherCasters(cascade.transform, cascade.casters);
        }
    }

    private _writeRows(): void {
        const rows = this._rows;
        const origin = this._scene.floatingOriginOffset as Vector3;
        this._rowsRenderId = this._scene.getRenderId();
        let count = 0;
        for (let index = 0; index < this.numCascades; index++) {
            const cascade = this._layers[index];
            const hasCasters = cascade.casters.length > 0;
            writeMapRows(rows, CASCADE_ROW.maps + ROWS_PER_MAP * index, cascade, this.exponent, this.bias, hasCasters, origin);
            if (hasCasters) count = index + 1;
        }
        const statics = this._staticMeshes;
        if (statics) writeMapRows(rows, CASCADE_ROW.staticMeshes, statics.frame, this.exponent, 0, statics.isValid, origin);
        const range = this.shadowMaxZ;
        writeValues(rows, CASCADE_ROW.camera, this._eye.x - origin.x, this._eye.y - origin.y, this._eye.z - origin.z, range);
        writeValues(rows, CASCADE_ROW.fade, Math.max(range * this.crossfade, 1e-3), this.getDarkness(), count, 0);
    }
}
