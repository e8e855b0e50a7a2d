import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Triple } from "../../core/exactSurface.js";
import type { TerrainContext } from "../../terrain/plugin.js";
import { WeatherPlugin } from "../weather/weather.js";
import { windOf } from "../weather/wind.js";
import type { WaterSettings } from "./settings.js";
import { createWaterSample, raiseToBodies, type WaterBody } from "./waterBody.js";
import { Waves } from "./waves.js";

/** What `getWaterAtCoordinates` returns. */
export interface WaterAtPlace {
    /** The world height of the surface, without its waves. */
    level: number;
    /** Metres down to the ground. It is `Infinity` over a hole, and beyond the terrain's edge. */
    depth: number;
    /** The current, in metres a second. The sea has none. */
    flow: Vector3;
}

/** Answers questions about the water from the exact ground, in world coordinates. It needs no GPU. */
export class WaterQueries {
    private readonly _waves = new Waves();
    private readonly _point: Triple = new Float64Array(3);
    private readonly _sample = createWaterSample();
    /** What the last `_find` found. The depth is NaN where the ground is not exact. */
    private readonly _found = { level: 0.5, depth: 0.5, isInland: false };

    public constructor(
        private readonly _context: TerrainContext,
        private readonly _settings: Readonly<WaterSettings>,
        private readonly _bodies: readonly WaterBody[],
    ) {}

    /** The waves that the present wind raises. */
    public get waves(): Waves {
        this._waves.setWind(this._context.use(WeatherPlugin).values.wind, this._settings.waves);
        return this._waves;
    }

    /** The sea's level in the terrain's own space. */
    public get localSeaLevel(): number {
        const { m } = this._context.shading.space.toWorld;
        return (this._settings.seaLevel - m[13]) / m[5];
    }

    public waterAt(x: number, z: number): WaterAtPlace | undefined {
        this._context.shading.space.refreshUpright();
        this._find(x, z);
        const { level, depth } = this._found;
        if (!(depth > 0)) return undefined;
        const flow = new Vector3(this._sample.flowX, 0, this._sample.flowZ);
        return { level, depth, flow: Vector3.TransformNormalToRef(flow, this._context.shading.space.rotation, flow) };
    }

    public surfaceAt(x: number, z: number): number | undefined {
        this._context.shading.space.refreshUpright();
        const height = this.levelWithWavesAt(x, z);
        return this._found.depth > 0 ? height : undefined;
    }

    /** Always answers: under land with the still level, and over ground that is not exact yet as if the water were deep. */
    public levelWithWavesAt(x: number, z: number): number {
        if (!this._context.shading.space.isUpright) return this._settings.seaLevel;
        this._find(x, z);
        const { level, depth, isInland } = this._found;
        if (isInland) return level;
        return level + this.waves.heightAt(x, z, Number.isNaN(depth) ? Infinity : depth, windOf(this._context).time);
    }

    private _find(x: number, z: number): void {
        const { surface } = this._context.ground;
        const { space } = this._context.shading;
        const { m } = space.toWorld;
        const point = this._point;
        const sample = this._sample;
        const found = this._found;
        point[0] = x;
        point[1] = 0;
        point[2] = z;
        space.toLocalPoint(point);
        sample.level = this.localSeaLevel;
        sample.flowX = 0;
        sample.flowZ = 0;
        found.isInland = raiseToBodies(this._bodies, point[0], point[2], sample);
        found.level = found.isInland ? sample.level * m[5] + m[13] : this._settings.seaLevel;
        surface.readHeight(point);
        found.depth = found.level - (point[1] * m[5] + m[13]);
        if (Number.isNaN(point[1]) && Number.isFinite(x + z) && surface.isExactAt(point[0], point[2])) found.depth = Infinity;
    }
}
