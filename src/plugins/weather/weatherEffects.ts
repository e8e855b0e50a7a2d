import { Subscriptions } from "../../babylon/subscriptions.js";
import type { PluginType, TerrainContext, TerrainPlugin } from "../../terrain/plugin.js";
import { effectsOf, type EffectHandle } from "../effects/sceneEffects.js";
import type { SurfaceEffect } from "../effects/surfaceEffect.js";
import { canDraw } from "../../scene/canDraw.js";
import { createCloudShadows } from "./cloudShadows.js";
import { createPrecipitation } from "./precipitation.js";
import { AMOUNTS, WeatherPlugin, type Amounts, type WeatherState } from "./weather.js";
import { windOf } from "./wind.js";

/**
 * Puts each kind of weather into the shaders when it is first above 0. It then stays there, so that animating it compiles nothing.
 */
class WeatherEffects implements TerrainPlugin {
    private readonly _weather: WeatherState;
    private readonly _effects: Record<keyof Amounts, SurfaceEffect>;
    private readonly _handles: Partial<Record<keyof Amounts, EffectHandle>> = {};
    private readonly _subscriptions = new Subscriptions();
    private _exposedCount = 0;

    public constructor(private readonly _context: TerrainContext) {
        this._weather = _context.use(WeatherPlugin);
        this._effects = { clouds: createCloudShadows(_context), ...createPrecipitation(_context) };
        windOf(_context);
        // The clouds, and the haze and light of a sky, apply only while their terrain is enabled.
        const { node } = _context;
        this._subscriptions.add(node.onEffectiveEnabledStateChangedObservable, () => effectsOf(node.getScene()).refresh());
        this.update();
    }

    public update(): void {
        const scene = this._context.node.getScene();
        if (!canDraw(scene)) return;
        const { values, given } = this._weather;
        for (const name of AMOUNTS) {
            if (values[name] > 0) {
                this._handles[name] ??= effectsOf(scene).add(this._effects[name]);
            } else if (given[name] === undefined) {
                // These were the clouds of a sky that has gone.
                this._handles[name]?.dispose();
                this._handles[name] = undefined;
            }
        }
        if (values.exposedMeshes.size !== this._exposedCount) this._followExposedMeshes();
    }

    public dispose(): void {
        this._subscriptions.dispose();
        for (const name of AMOUNTS) this._handles[name]?.dispose();
    }

    private _followExposedMeshes(): void {
        const { exposedMeshes } = this._weather.values;
        for (const mesh of exposedMeshes) if (mesh.isDisposed()) exposedMeshes.delete(mesh);
        this._exposedCount = exposedMeshes.size;
        effectsOf(this._context.node.getScene()).refresh();
    }
}

export const WeatherEffectsPlugin: PluginType<WeatherEffects> = {
    name: "terrain.weatherEffects",
    create: (context) => new WeatherEffects(context),
};
