import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { PluginType, TerrainPlugin } from "../../terrain/plugin.js";

export interface Weather {
    /** In metres a second, in the world. */
    wind: Vector3;
    /** The share of the sky that clouds cover, from 0 to 1. */
    clouds: number;
    wetness: number;
    snow: number;
}

export const WeatherPlugin: PluginType<TerrainPlugin & { values: Weather }> = {
    name: "terrain.weather",
    create: () => ({ values: { wind: new Vector3(4, 0, 2), clouds: 0, wetness: 0, snow: 0 }, dispose() {} }),
};
