import type { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import type { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { Ground } from "../core/ground/ground.js";
import { MAX_SWEEP_LEVELS, SWEEP_SIZE } from "../core/light/sweepLevels.js";
import { describe } from "../core/settings.js";
import { TerrainError } from "../core/terrainError.js";
import { ALL_PLANES } from "../core/tree/frustum.js";
import type { TerrainShading } from "../material/chunkShading.js";
import { Subscriptions } from "../babylon/subscriptions.js";
import type { TerrainRenderer } from "../rendering/terrainRenderer.js";
import type { ShadowOptions } from "../core/terrainSettings.js";
import { refreshReceivers } from "../babylon/shadows.js";
import type { BakedShadow } from "../material/bakedShadow.js";
import type { CasterSource } from "./exponentialCascades.js";
import type { GroundShadowMap } from "./groundShadowMap.js";
import { StaticShadow } from "./staticShadow.js";
import { TerrainShadowGenerator } from "./terrainShadowGenerator.js";

/** Generators that a terrain made, and that go when their last terrain does. One that the host made is the host's to dispose. */
const madeByTerrains = new WeakSet<TerrainShadowGenerator>();

function createGenerator(sun: DirectionalLight, options: Partial<ShadowOptions>): TerrainShadowGenerator {
    const { mapSize, numCascades, ...settings } = options;
    const generator = new TerrainShadowGenerator(mapSize, sun, settings);
    generator.numCascades = numCascades ?? generator.numCascades;
    madeByTerrains.add(generator);
    return generator;
}

export function checkSun(sun: DirectionalLight | undefined, scene: Scene): void {
    if (sun === undefined) return;
    if (sun?.getClassName?.() !== "DirectionalLight")
        throw new TerrainError(`sun must be a DirectionalLight; got ${sun?.getClassName?.() ?? describe(sun)}.`);
    if (sun.getScene() !== scene) throw new TerrainError("sun must be a light of the terrain's own scene.");
}

/** One terrain's part in the shadows of its sun. Terrains under one sun share a generator. */
export class TerrainShadows implements CasterSource {
    public staticShadow: BakedShadow | undefined;
    private readonly _subscriptions = new Subscriptions();
    private readonly _local = { x: 0.5, y: 0.5, z: 0.5 };
    private _generator: TerrainShadowGenerator;
    private _renderer: TerrainRenderer | undefined;
    private _ground: Ground | undefined;
    private _GroundShadowMap: typeof GroundShadowMap | undefined;

    public constructor(
        private readonly _sun: DirectionalLight,
        private readonly _shading: Omit<TerrainShading, "shadows">,
        private readonly _onError: (error: TerrainError) => void,
        private readonly _workersUrl?: string | URL,
        /** For a generator that is made here. One that the sun already has is left as it is. */
        options: Partial<ShadowOptions> = {},
    ) {
        const present = _sun.getShadowGenerator();
        this._generator = present instanceof TerrainShadowGenerator ? present : createGenerator(_sun, options);
        this.generator._casterSources.add(this);
        this._subscriptions.add(_sun.getEngine().onContextRestoredObservable, () => this.staticShadow?.restore());
    }

    /** If the host disposes it and makes another on the same light, the terrain moves to that. */
    public get generator(): TerrainShadowGenerator {
        const old = this._generator;
        const replacement = old.getShadowMap() ? undefined : old.getLight().getShadowGenerator();
        if (!(replacement instanceof TerrainShadowGenerator)) return old;
        const sources = [...old._casterSources];
        old._casterSources.clear();
        for (const source of sources) replacement._casterSources.add(source);
        this._generator = replacement;
        return replacement;
    }

    public get isSettled(): boolean {
        return this.generator._isBlurReady && (this.staticShadow?.isSettled ?? true);
    }

    /** The static shadow that the terrain will have once it has ground, which lets its shaders compile beforehand. */
    public get bakedKind(): BakedShadow["kind"] | undefined {
        if (!this._shading.settings.staticShadows || !this.generator.getShadowMap()) return undefined;
        const caps = this._sun.getEngine().getCaps();
        if (!this._isSwept) return caps.textureFloatRender ? "map" : undefined;
        // WebGL2 promises textures of only 2048 texels a side.
        return caps.maxTextureSize < MAX_SWEEP_LEVELS * SWEEP_SIZE ? undefined : "sweep";
    }

    /** Call it before `attach`. Only ground with overhangs needs the code that this downloads. */
    public async prepareAsync({ shadowCasting }: Ground): Promise<void> {
        if (shadowCasting.from !== "heights") this._GroundShadowMap = (await import("./groundShadowMap.js")).GroundShadowMap;
    }

    public attach(ground: Ground, renderer: TerrainRenderer): void {
        this._ground = ground;
        this._renderer = renderer;
        this.applySettings();
    }

    public applySettings(): void {
        const { _ground: ground, bakedKind: kind } = this;
        if (!ground || (kind === this.staticShadow?.kind && !this.staticShadow?.isOutdated)) return;
        const { space, settings } = this._shading;
        const casting = ground.shadowCasting;
        this.staticShadow?.dispose();
        this.staticShadow =
            kind &&
            (casting.from === "heights"
                ? new StaticShadow(
                      casting.heights,
                      ground.chunks.viewDistance,
                      space,
                      this._sun.getScene(),
                      this._onError,
                      this._workersUrl,
                  )
                : new this._GroundShadowMap!(casting, this._renderer!, space, settings, this._onError));
        refreshReceivers(this.generator.getLight());
    }

    public update(deadline: number): void {
        // The generator may have gone, or another have come.
        this.applySettings();
        const size = (this._shading.settings.sunSize * Math.PI) / 180;
        this.staticShadow?.update(this.generator._readDirection(), size, this._renderer!.cameras.views[0], deadline);
    }

    public gatherCasters(worldToClip: Matrix, list: AbstractMesh[]): void {
        // Ground nearer the sun than the cascade reaches is left to the static shadow.
        if (this._shading.settings.castIntoCascades || !this._isSwept) this._renderer?.gather(worldToClip, ALL_PLANES, list);
    }

    public distanceSquaredTo(point: Vector3): number {
        const area = this._ground?.area;
        if (!area) return 0;
        const { x, z } = this._shading.space.pointToLocal(point, this._local);
        return Math.max(area.x - x, 0, x - area.x - area.width) ** 2 + Math.max(area.z - z, 0, z - area.z - area.depth) ** 2;
    }

    public onNotice(notice: TerrainError): void {
        this._shading.onNotice(notice);
    }

    public dispose(): void {
        this._subscriptions.dispose();
        this.staticShadow?.dispose();
        this.generator._casterSources.delete(this);
        if (this.generator._casterSources.size === 0 && madeByTerrains.has(this.generator)) this.generator.dispose();
        refreshReceivers(this.generator.getLight());
    }

    /** Until the ground has opened, the layout of its vertices is the best guess. */
    private get _isSwept(): boolean {
        return this._ground ? this._ground.shadowCasting.from === "heights" : this._shading.layout === "paged";
    }
}
