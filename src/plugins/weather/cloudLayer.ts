// Where the clouds are. The dome and the cloud shadows both read this, so the sun is hidden exactly where the ground is shaded.
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { ease } from "../../core/generation/arithmetic.js";
import type { TerrainContext } from "../../terrain/plugin.js";
import type { ShaderPart } from "../effects/shaderPart.js";
import { thresholdOf } from "./cloudField.js";
import { extentOf } from "./extent.js";
import { directionToSun, sunOf } from "./sunDirection.js";
import { WeatherPlugin } from "./weather.js";
import { windOf } from "./wind.js";

/** Metres after which the clouds repeat, and their height above the lowest ground. Both grow over high mountains. */
const TILE_SIZE = 20000;
const ALTITUDE = 1500;
/** The clouds are at least this many times as high as the terrain. */
const CLEARANCE = 1.5;
/** Clouds move faster than the air on the ground. */
const WIND_ALOFT = 3;
/** The place in the pattern that starts over the world's origin. It is fairly clear, so that a first picture is sunny. */
const START = { x: 0.86, z: 0.82 };
/** The cover from which the sky starts to turn grey. */
const OVERCAST_FROM = 0.55;

/**
 * The rows of `terrainClouds`:
 * 0. How far the clouds have drifted, in tiles; tiles per metre; and the clouds' altitude.
 * 1. The value above which the cloud field is cloud, and the direction of the sun.
 */
export const CLOUD_LAYER: ShaderPart = {
    name: "TERRAIN_CLOUD_LAYER",
    uniforms: { terrainClouds: 2 },
    functions: `
        // How far a ray goes to reach the clouds, in units of their height. The layer curves down to meet the horizon.
        float terrainCloudReach(float upwards) {
            return 2.0 / (abs(upwards) + sqrt(upwards * upwards + 0.02));
        }`,
};

/** From 0 under scattered clouds to 1 under a closed, grey sky. */
export function overcastOf(cover: number): number {
    return ease((cover - OVERCAST_FROM) / (1 - OVERCAST_FROM));
}

export class CloudLayer {
    public tilesPerMetre = 0;
    public altitude = 0;
    /** In tiles. */
    public readonly drift = { x: 0, z: 0 };
    private readonly _rows = new Array<number>(8).fill(0);
    private readonly _toSun = Vector3.Up();
    private _frameId = -1;

    public constructor(private readonly _context: TerrainContext) {}

    /** Sets the uniforms of `CLOUD_LAYER`. Without `hasPattern`, a surface is shaded evenly. */
    public bind(effect: Effect, hasPattern = true): void {
        this._refresh();
        this._rows[2] = hasPattern ? this.tilesPerMetre : 0;
        effect.setArray4("terrainClouds", this._rows);
    }

    private _refresh(): void {
        const context = this._context;
        const frameId = context.node.getScene().getFrameId();
        if (frameId === this._frameId) return;
        this._frameId = frameId;
        const { bottom, top } = extentOf(context);
        const scale = Math.max(1, (CLEARANCE * (top - bottom)) / ALTITUDE);
        this.tilesPerMetre = 1 / (TILE_SIZE * scale);
        this.altitude = bottom + ALTITUDE * scale;
        const { drift } = windOf(context);
        this.drift.x = (WIND_ALOFT * drift.x * this.tilesPerMetre - START.x) % 1;
        this.drift.z = (WIND_ALOFT * drift.z * this.tilesPerMetre - START.z) % 1;
        const sun = sunOf(context);
        if (sun) directionToSun(sun, this._toSun);
        const rows = this._rows;
        rows[0] = this.drift.x;
        rows[1] = this.drift.z;
        rows[3] = this.altitude;
        rows[4] = thresholdOf(context.use(WeatherPlugin).values.clouds);
        this._toSun.toArray(rows, 5);
    }
}

const layers = new WeakMap<TerrainContext, CloudLayer>();

export function cloudLayerOf(context: TerrainContext): CloudLayer {
    if (!layers.has(context)) layers.set(context, new CloudLayer(context));
    return layers.get(context)!;
}
