// Every game downloads this file. What draws the weather loads when one of its amounts is first set.
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { readPoint } from "../../core/readPoint.js";
import { checkNumber } from "../../core/settings.js";
import { TerrainError } from "../../core/terrainError.js";
import type { PluginType, TerrainContext, TerrainPlugin } from "../../terrain/plugin.js";

export interface Weather {
    /** In metres a second, in the world. */
    wind: Vector3;
    /** The share of the sky that clouds cover, from 0 to 1. Default: 0, or 0.3 while the terrain has a sky. */
    clouds: number;
    /** From 0 for dry ground to 1 for soaked ground. */
    wetness: number;
    /** From 0 to 1. Snow starts on the peaks, and at 1 it reaches the lowest ground. */
    snow: number;
    /** Add your own meshes to this for them and their children to get wet and snowy, as the ground and scattered objects do. */
    readonly exposedMeshes: Set<AbstractMesh>;
}

const DEFAULT_WIND = new Vector3(4, 0, 2);
export const AMOUNTS = ["clouds", "wetness", "snow"] as const;
export type Amounts = Partial<Pick<Weather, (typeof AMOUNTS)[number]>>;

export interface WeatherState extends TerrainPlugin {
    pending: number;
    readonly values: Weather;
    /** The amounts that the user has set. */
    readonly given: Amounts;
    /** What the others read as. */
    readonly defaults: Amounts;
}

/** Returns the fields of a save that the weather has. A bad one refuses the save, before anything has started to load. */
function readWeather(data: unknown): Partial<Weather> {
    const saved = data as Partial<Weather> | null;
    const checked = { wind: readPoint("wind", saved?.wind) } as Partial<Weather>;
    for (const name of AMOUNTS) {
        if (saved![name] === undefined) continue;
        checkNumber(name, saved![name], 0, 1);
        checked[name] = saved![name];
    }
    return checked;
}

function createWeather(context: TerrainContext, saved?: Partial<Weather>): WeatherState {
    const wind = DEFAULT_WIND.clone();
    const given: Amounts = {};
    const defaults: Amounts = {};
    let loading: Promise<unknown> | undefined;
    const values = {
        exposedMeshes: new Set(),
        get wind() {
            return wind;
        },
        set wind(value) {
            const { x, y, z } = readPoint("wind", value);
            wind.set(x, y, z);
        },
    } as Weather;
    const state: WeatherState = {
        pending: 0,
        values,
        given,
        defaults,
        // Swaying scatter uses the wind in games that have not imported this plugin, and could not open a save that names it.
        save: () =>
            Object.keys(given).length > 0 || !wind.equals(DEFAULT_WIND) ? { ...given, wind: readPoint("wind", wind) } : undefined,
        dispose() {},
    };

    async function loadAsync(): Promise<void> {
        state.pending++;
        try {
            const { WeatherEffectsPlugin } = await import("./weatherEffects.js");
            if (!context.lifetime.aborted) context.use(WeatherEffectsPlugin);
        } catch (error) {
            // The next change of an amount tries again.
            loading = undefined;
            context.onError(TerrainError.From(error, "The weather could not be loaded"));
        }
        state.pending--;
    }

    for (const name of AMOUNTS) {
        Object.defineProperty(values, name, {
            enumerable: true,
            get: () => given[name] ?? defaults[name] ?? 0,
            set(value: number) {
                checkNumber(name, value, 0, 1);
                given[name] = value;
                if (value > 0) loading ??= loadAsync();
            },
        });
    }
    Object.assign(values, saved);
    return state;
}

export const WeatherPlugin: PluginType<WeatherState, Partial<Weather>> = {
    name: "terrain.weather",
    read: readWeather,
    create: createWeather,
};
