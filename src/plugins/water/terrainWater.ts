import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { exposeSettings, resolveSettings } from "../../core/settings.js";
import type { TerrainPreset } from "../../terrain/terrainPresets.js";
import type { TerrainContext } from "../../terrain/plugin.js";
import { presetOf } from "../effects/preset.js";
import { readColor, WATER_COLORS, WATER_SETTINGS, type WaterColors, type WaterSettings } from "./settings.js";
import { WaterQueries } from "./waterQueries.js";

// `exposeSettings` gives the class these properties.
// eslint-disable-next-line @typescript-eslint/no-empty-object-type, @typescript-eslint/no-unsafe-declaration-merging
export interface TerrainWater extends WaterSettings {}

/** A terrain's water. Its settings can be changed at any time. */
// eslint-disable-next-line @typescript-eslint/no-unsafe-declaration-merging
export class TerrainWater implements WaterColors {
    /** @internal */
    public readonly _queries: WaterQueries;
    private _shallowColor = Color3.FromHexString(WATER_COLORS.shallowColor.default);
    private _deepColor = Color3.FromHexString(WATER_COLORS.deepColor.default);
    private _preset: TerrainPreset;

    /** @internal */
    public constructor(
        private readonly _context: TerrainContext,
        private readonly _remove: () => void,
    ) {
        const settings = resolveSettings(WATER_SETTINGS, {});
        exposeSettings(this, WATER_SETTINGS, settings, () => {});
        this._preset = presetOf(_context);
        this._queries = new WaterQueries(_context, settings);
    }

    /** The water's own colour in the shallows, in full daylight. */
    public get shallowColor(): Color3 {
        return this._shallowColor;
    }

    public set shallowColor(color: Color3) {
        this._shallowColor = readColor("shallowColor", color);
    }

    /** Its colour where the bed is out of sight. */
    public get deepColor(): Color3 {
        return this._deepColor;
    }

    public set deepColor(color: Color3) {
        this._deepColor = readColor("deepColor", color);
    }

    /** `"low"` suits a phone. A change compiles the shaders again. */
    public get preset(): TerrainPreset {
        return this._preset;
    }

    public set preset(preset: TerrainPreset) {
        this._preset = presetOf(this._context, preset);
    }

    /**
     * The world height of the surface now, with its waves. Float a boat on it. It is undefined wherever
     * `getWaterAtCoordinates` is.
     * @param x The world x.
     * @param z The world z.
     */
    public getHeightAtCoordinates(x: number, z: number): number | undefined {
        return this._queries.surfaceAt(x, z);
    }

    /** Removes the water, and leaves the scene as it was. */
    public dispose(): void {
        this._remove();
    }
}
