import type { TerrainContext } from "../../terrain/plugin.js";
import { WeatherPlugin } from "../weather/weather.js";
import { windOf } from "../weather/wind.js";
import type { WaterSettings } from "./settings.js";
import { stillWaterOf, type StillWater } from "./stillWater.js";
import { Waves } from "./waves.js";

/** Answers questions about the moving surface, in world coordinates. It needs no GPU. */
export class WaterQueries {
    public readonly still: StillWater;
    private readonly _waves = new Waves();

    public constructor(
        private readonly _context: TerrainContext,
        private readonly _settings: Readonly<WaterSettings>,
    ) {
        this.still = stillWaterOf(_context);
    }

    /** The waves that the present wind raises. */
    public get waves(): Waves {
        this._waves.setWind(this._context.use(WeatherPlugin).values.wind, this._settings.waves);
        return this._waves;
    }

    public surfaceAt(x: number, z: number): number | undefined {
        this._context.shading.space.refreshUpright();
        const height = this.levelWithWavesAt(x, z);
        return this.still.found.depth > 0 ? height : undefined;
    }

    /**
     * Always answers: under land with the still level, and over ground that is not exact yet as if the water were deep. Away from
     * lakes and rivers it is -Infinity if there is no sea.
     */
    public levelWithWavesAt(x: number, z: number): number {
        if (!this._context.shading.space.isUpright) return this.still.seaLevel;
        this.still.find(x, z);
        const { level, depth, isInland } = this.still.found;
        if (isInland) return level;
        return level + this.waves.heightAt(x, z, Number.isNaN(depth) ? Infinity : depth, windOf(this._context).time);
    }
}
