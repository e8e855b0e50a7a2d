import type { Camera } from "@babylonjs/core/Cameras/camera.js";
import type { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import type { MaterialDefines } from "@babylonjs/core/Materials/materialDefines.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import { checkOptionNames } from "../core/optionNames.js";
import { resolveSettings, type NumberSetting } from "../core/settings.js";
import { drawTargetsFor, joinDrawingTasks, type DrawingTask } from "../babylon/frameGraphs.js";
import { Subscriptions } from "../babylon/subscriptions.js";
import { SHADOW_OPTIONS, SHADOW_SETTINGS, type ShadowSettings } from "../core/terrainSettings.js";
import {
    boundCasters,
    maxDistanceOf,
    refreshReceivers,
    renderWithThisCamera,
    setMaxDistance,
    steadyCascades,
} from "../babylon/shadows.js";
import { ExponentialCascades } from "./exponentialCascades.js";
import { HostCasters } from "./hostCasters.js";
import { ReceiverPlugins } from "./receiverPlugin.js";
import { StaticMeshMap } from "./staticMeshMap.js";

const MAX_STATIC_MAP_SIZE = 4096;
/** Nearly logarithmic splits, which keep the first cascade sharp at a character's feet. */
const DEFAULT_LAMBDA = 0.85;

function clampRange(metres: number): number {
    const [least, most] = (SHADOW_SETTINGS.range as NumberSetting).range;
    return Math.min(Math.max(metres, least), most);
}

/** False for a camera on layers of its own, such as one for a GUI. */
function seesReceivers(camera: Camera): boolean {
    const { meshes } = camera.getScene();
    for (let index = 0; index < meshes.length; index++)
        if ((meshes[index].layerMask & camera.layerMask) !== 0 && meshes[index].receiveShadows) return true;
    return false;
}

/**
 * Cascaded shadows with blurred exponential maps. Standard and PBR materials on meshes with `receiveShadows` read the blurred maps;
 * other materials keep PCF.
 */
export class TerrainShadowGenerator extends ExponentialCascades {
    private readonly _subscriptions = new Subscriptions();
    /** @internal */
    public readonly _receivers = new ReceiverPlugins((notice) => {
        if (this._casterSources.size === 0) Logger.Error(notice.message);
        for (const source of this._casterSources) source.onNotice?.(notice);
    });
    private readonly _hostCasters: HostCasters;
    private readonly _readiness = {
        isReady: (): boolean =>
            this._isBlurReady &&
            (this._staticMeshes?.isReady ?? true) &&
            [...this._casterSources].every(({ staticShadow }) => staticShadow?.isReady ?? true),
    };
    /** What `shadowMaxZ` was left at. Any other value was set by the host. */
    private _appliedRange: number;
    private _frameId = -1;
    /** The light's `shadowEnabled`, as the host left it before the frame graph's task ran. */
    private _castsInGraph = false;
    /** The last task's camera that the cascades were drawn for in this frame. */
    private _taskCamera: Camera | undefined;

    /**
     * @param mapSize Texels along a side of each cascade.
     * @param light The sun. If it has a generator already, this one takes over its casters until it is disposed.
     * @param settings The first values of the properties of the same names, such as `range`.
     */
    public constructor(
        mapSize: number = SHADOW_OPTIONS.mapSize.default,
        light: DirectionalLight,
        settings: Partial<ShadowSettings> = {},
    ) {
        checkOptionNames("TerrainShadowGenerator", settings, Object.keys(SHADOW_SETTINGS));
        const displaced = light.getShadowGenerator();
        super(mapSize, light, resolveSettings(SHADOW_SETTINGS, settings));
        const scene = this._hostScene;
        // A saved scene would bring back Babylon's own generator.
        this.doNotSerialize = true;
        this.stabilizeCascades = true;
        this.freezeShadowCastersBoundingInfo = true;
        this.lambda = DEFAULT_LAMBDA;
        this.numCascades = SHADOW_OPTIONS.numCascades.default;
        this._appliedRange = maxDistanceOf(this);
        steadyCascades(this);
        this._hostCasters = new HostCasters(this, displaced);

        scene.addIsReadyCheck(this._readiness);
        this._subscriptions.add(scene.onBeforeRenderObservable, () => this._prepareFrame());
        this._subscriptions.add(scene.onBeforeCameraRenderObservable, (camera) => this._prepareCamera(camera));
        // A task switches off the shadows of every light whose generator is not one of the graph's.
        joinDrawingTasks(
            scene,
            this._subscriptions,
            (task) => {
                light.shadowEnabled = this._castsInGraph && !task.disableShadows;
            },
            (task) => this._prepareTask(task),
        );
        this._subscriptions.add(scene.getEngine().onContextRestoredObservable, () => {
            this._clearLayersAgain();
            this._staticMeshes?.invalidate();
        });
        this._prepareFrame();
    }

    private get _staticMapSize(): number {
        return Math.min(2 * this.mapSize, MAX_STATIC_MAP_SIZE);
    }

    /** @internal */
    public get _isCasting(): boolean {
        const light = this.getLight();
        return this._hostScene.shadowsEnabled && light.shadowEnabled && light.isEnabled() && light.getShadowGenerator() === this;
    }

    /**
     * Adds a caster that does not move. Beyond the cascades' range it goes on casting, from a map that is drawn only when the sun turns.
     * @param mesh The caster.
     * @param includeDescendants Whether its child meshes cast too.
     */
    public addStaticCaster(mesh: AbstractMesh, includeDescendants = true): this {
        this.addShadowCaster(mesh, includeDescendants);
        if (!this._hasFloatTargets || !this.getShadowMap()) return this;
        if (!this._staticMeshes) refreshReceivers(this.getLight());
        this._staticMeshes ??= new StaticMeshMap(this._staticMapSize, this._hostScene);
        this._staticMeshes.generator.addShadowCaster(mesh, includeDescendants);
        this.refreshStaticCasters();
        return this;
    }

    /** Draws the static casters' map again. Call it if you have moved one of them. */
    public refreshStaticCasters(): void {
        this._staticMeshes?.invalidate();
    }

    public override removeShadowCaster(mesh: AbstractMesh, includeDescendants = true): this {
        super.removeShadowCaster(mesh, includeDescendants);
        this._staticMeshes?.generator.removeShadowCaster(mesh, includeDescendants);
        return this;
    }

    // Babylon decides whether the cascades end at `shadowMaxZ` by the camera that happens to be active. Ours always do.
    public override prepareDefines(defines: MaterialDefines, lightIndex: number): void {
        super.prepareDefines(defines, lightIndex);
        if (defines[`SHADOWCSM${lightIndex}`]) defines[`SHADOWCSMUSESHADOWMAXZ${lightIndex}`] = true;
    }

    /**
     * Gives the light back to the generator that it had before.
     * @param isFinal Leave it out. Babylon's own setters pass false, when they are about to make the map again.
     */
    public override dispose(isFinal = true): void {
        if (!this.getShadowMap()) return;
        if (!isFinal) return super.dispose();
        this._hostScene.removeIsReadyCheck(this._readiness);
        this._subscriptions.dispose();
        this._receivers.dispose();
        this._blur?.dispose();
        this._staticMeshes?.dispose();
        this._hostCasters.dispose();
        super.dispose();
        refreshReceivers(this.getLight());
    }

    private _prepareFrame(): void {
        this._taskCamera = undefined;
        this._hostCasters.update();
        this._receivers.update(this._hostScene);
        const statics = this._staticMeshes;
        if (!statics || statics.frame.size === this._staticMapSize) return;
        this._staticMeshes = new StaticMeshMap(this._staticMapSize, this._hostScene);
        for (const mesh of statics.meshes) this._staticMeshes.meshes.push(mesh);
        statics.dispose();
    }

    private _prepareTask({ camera, disableShadows }: DrawingTask): void {
        this._castsInGraph = this.getLight().shadowEnabled;
        if (disableShadows || camera === this._taskCamera) return;
        this._taskCamera = camera;
        drawTargetsFor(camera, () => this._prepareCamera(camera));
    }

    private _prepareCamera(camera: Camera): void {
        const scene = this._hostScene;
        // Babylon's name for the range works too.
        if (maxDistanceOf(this) !== this._appliedRange) this.range = clampRange(maxDistanceOf(this));
        setMaxDistance(this, Math.max(Math.min(this.range, camera.maxZ || Infinity), camera.minZ * 2));
        this._appliedRange = maxDistanceOf(this);
        this.splitFrustum();
        boundCasters(this, camera);
        if (!this._isCasting) return;
        // Babylon draws the map for a frame's first view alone, and under a frame graph for none.
        const isLater = this._frameId === scene.getFrameId();
        if ((isLater || scene.frameGraph) && seesReceivers(camera)) renderWithThisCamera(scene, this.getShadowMap()!);
        if (isLater) return;
        this._frameId = scene.getFrameId();
        const direction = this._readDirection();
        this._staticMeshes?.update(direction, this.exponent);
        for (const source of this._casterSources) source.staticShadow?.draw?.(direction);
    }
}
