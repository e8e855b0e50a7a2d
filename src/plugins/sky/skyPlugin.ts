import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { TerrainError } from "../../core/terrainError.js";
import type { RenderPass } from "../../rendering/terrainRenderer.js";
import { settingRow, type InspectorRow } from "../../terrain/inspectorRows.js";
import type { PluginType, TerrainContext, TerrainPlugin } from "../../terrain/plugin.js";
import type { TerrainSystem } from "../../terrain/terrainSystem.js";
import { contextOf } from "../contextOf.js";
import { presetOf } from "../effects/preset.js";
import { effectsOf, type EffectHandle } from "../effects/sceneEffects.js";
import type { SurfaceEffect } from "../effects/surfaceEffect.js";
import { canDraw } from "../../scene/canDraw.js";
import { WeatherPlugin } from "../weather/weather.js";
import { WeatherEffectsPlugin } from "../weather/weatherEffects.js";
import { CLOUD_TEXTURE_BYTES, paintCloudsAsync, type CloudImages } from "./cloudTextures.js";
import { Dome } from "./dome.js";
import { createHaze } from "./haze.js";
import { TerrainSky, type SkyOwner } from "./sky.js";
import { hasSkybox } from "./skybox.js";
import { skyByTerrain } from "./skyByTerrain.js";
import { skyColorsOf, type SkyColorOptions } from "./skyColor.js";
import { createSkyLight } from "./skyLight.js";
import { HOUR, readSkyOptions, SKY_SETTINGS, type SkyOptions, type SkySettings } from "./skySettings.js";
import { SunClock } from "./sunClock.js";

/** The cover under a sky, until the user sets `weather.clouds`. */
const DEFAULT_CLOUDS = 0.3;

/** Each scene's skies, the oldest first. Only the first whose terrain is enabled draws its dome. */
const skiesByScene = new WeakMap<Scene, Sky[]>();

/** Keeps a terrain's dome, haze and sky light in step with their settings. */
class Sky implements TerrainPlugin, SkyOwner {
    public readonly settings: SkySettings;
    public readonly clock: SunClock;
    public readonly face: TerrainSky;
    public pending = 0;
    public isDisposed = false;
    /** Resolves when the clouds' textures have been painted, if they are being painted. */
    public painting: Promise<void> | undefined;
    private readonly _scene: Scene;
    private _images: CloudImages | undefined;
    private _dome: Dome | undefined;
    private _haze: EffectHandle | undefined;
    private _light: EffectHandle | undefined;
    private _hadFog = false;

    public constructor(
        private readonly _context: TerrainContext,
        saved?: SkyOptions,
    ) {
        this._scene = _context.node.getScene();
        this.settings = { dome: "auto", haze: 1, lighting: true, preset: presetOf(_context) };
        this.clock = new SunClock(_context);
        this.face = new TerrainSky(this);
        skyByTerrain.set(_context.node, this.face);
        skiesByScene.set(this._scene, [...(skiesByScene.get(this._scene) ?? []), this]);
        _context.use(WeatherPlugin).defaults.clouds = DEFAULT_CLOUDS;
        _context.use(WeatherEffectsPlugin).update();
        if (saved) this.assign(saved);
    }

    public get bytes(): number {
        return this._dome ? CLOUD_TEXTURE_BYTES : 0;
    }

    public get colors(): SkyColorOptions | null {
        return skyColorsOf(this._context).custom ?? null;
    }

    public set colors(colors: SkyColorOptions | null) {
        if (!this.isDisposed) skyColorsOf(this._context).custom = colors ?? undefined;
    }

    /** Takes options that have been checked. */
    public assign({ hour, colors, ...settings }: SkyOptions): void {
        Object.assign(this.settings, settings);
        if (hour !== undefined) this.clock.hour = hour;
        if (colors !== undefined) this.colors = colors;
        this.applySettings();
    }

    public applySettings(): void {
        if (this.isDisposed || !canDraw(this._scene)) return;
        const { haze, lighting } = this.settings;
        this._haze = this._switch(this._haze, haze > 0, () => createHaze(this._context, this.settings));
        this._light = this._switch(this._light, lighting, () => createSkyLight(this._context));
        this.update();
    }

    public update(): void {
        const scene = this._scene;
        this.clock.update();
        if (!canDraw(scene)) return;
        const hasFog = scene.fogMode !== 0 || !scene.fogEnabled;
        if (hasFog !== this._hadFog) this._haze?.refresh();
        this._hadFog = hasFog;

        const isShown = this._isDomeWanted();
        if (isShown) this._createDome();
        this._dome?.update(isShown);
    }

    public gather(_pass: RenderPass, meshes: AbstractMesh[]): void {
        const mesh = this._dome?.mesh;
        if (mesh?.isVisible && mesh.isEnabled()) meshes.push(mesh);
    }

    public save(): object {
        const { colors } = this;
        const plain = ({ r, g, b }: SkyColorOptions["zenith"]): object => ({ r, g, b });
        return {
            ...this.settings,
            hour: this.clock.givenHour,
            colors: colors && { zenith: plain(colors.zenith), horizon: plain(colors.horizon) },
        };
    }

    public inspect(): InspectorRow[] {
        const { face, colors } = this;
        const rows = Object.entries({ hour: HOUR, ...SKY_SETTINGS }).map(([name, setting]) => settingRow(face, name, setting));
        const colorRow = (name: keyof SkyColorOptions, label: string): InspectorRow => ({
            kind: "color",
            label,
            value: colors![name],
            change: (color) => Object.assign(face, { colors: { ...colors, [name]: color } }),
        });
        return colors ? [...rows, colorRow("zenith", "Zenith"), colorRow("horizon", "Horizon")] : rows;
    }

    public removeFromTerrain(): void {
        if (!this.isDisposed) this._context.plugins.remove(SkyPlugin as PluginType);
    }

    public dispose(): void {
        this.colors = null;
        this.isDisposed = true;
        skyByTerrain.delete(this._context.node);
        const others = skiesByScene.get(this._scene)!.filter((sky) => sky !== this);
        skiesByScene.set(this._scene, others);
        this._dome?.dispose();
        this._dome = undefined;
        this._haze?.dispose();
        this._light?.dispose();
        this.clock.dispose();
        delete this._context.find(WeatherPlugin)?.defaults.clouds;
        this._context.find(WeatherEffectsPlugin)?.update();
    }

    private _switch(handle: EffectHandle | undefined, isOn: boolean, create: () => SurfaceEffect): EffectHandle | undefined {
        if (isOn) return handle ?? effectsOf(this._scene).add(create());
        handle?.dispose();
        return undefined;
    }

    private _isDomeWanted(): boolean {
        for (const sky of skiesByScene.get(this._scene)!) {
            if (sky === this) break;
            if (sky._dome?.mesh.isVisible && sky._dome.mesh.isEnabled()) return false;
        }
        const { dome } = this.settings;
        return dome === "auto" ? !hasSkybox(this._scene) : dome;
    }

    private _createDome(): void {
        const { preset } = this.settings;
        if (!this._images) {
            this.painting ??= this._paintAsync();
        } else if (this._dome?.preset !== preset) {
            this._dome?.dispose();
            this._dome = new Dome(this._context, this._images, preset);
        }
    }

    private async _paintAsync(): Promise<void> {
        this.pending++;
        try {
            this._images = await paintCloudsAsync();
            if (!this.isDisposed) this.update();
        } catch (error) {
            this._context.onError(TerrainError.From(error, "The sky could not be made"));
        }
        this.pending--;
    }
}

export const SkyPlugin: PluginType<Sky, SkyOptions> = {
    name: "terrain.sky",
    read: (data) => readSkyOptions(data as SkyOptions),
    create: (context, saved) => new Sky(context, saved),
};

export async function addSkyAsync(terrain: TerrainSystem, options: SkyOptions = {}): Promise<TerrainSky> {
    const given = readSkyOptions(options);
    await terrain.whenLoadedAsync();
    const { lifetime } = contextOf(terrain);
    const sky = terrain.use(SkyPlugin);
    sky.assign(given);
    await sky.painting;
    lifetime.throwIfAborted();
    return sky.face;
}
