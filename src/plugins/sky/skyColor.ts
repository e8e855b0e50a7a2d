// The colour of the air in each direction. The dome, the haze and the water all use it, so the horizon has no seam.
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { TerrainContext } from "../../terrain/plugin.js";
import type { ShaderPart } from "../effects/shaderPart.js";
import { overcastOf } from "../weather/cloudLayer.js";
import { directionToSun, sunOf } from "../weather/sunDirection.js";
import { WeatherPlugin } from "../weather/weather.js";
import { computeDaylight, createDaylight } from "./daylight.js";
import { directionAtHour } from "./sunPath.js";

/** The hour that a scene with no directional light shows. */
export const DEFAULT_HOUR = 15;

/**
 * All three results are in linear light, or are unit vectors in the world. `terrainSkySunColor` is black once the sun has set.
 *
 * The rows of `terrainSky` hold the sun's direction, and five colours in gamma space. The last numbers of the rows hold two more:
 * the glow round the sun, and the sun.
 */
export const SKY_COLOR: ShaderPart = {
    name: "TERRAIN_SKY_COLOR",
    uniforms: { terrainSky: 6 },
    functions: `
        vec3 terrainSkyToSun() {
            return $terrainSky[0].xyz;
        }

        // The moon is full, so it stands opposite the sun, though a little higher.
        vec3 terrainSkyToMoon() {
            return normalize(vec3(0.0, 0.12, 0.0) - $terrainSky[0].xyz * vec3(1.0, 0.6, 1.0));
        }

        vec3 terrainSkySunColor() {
            return vec3($terrainSky[3].w, $terrainSky[4].w, $terrainSky[5].w);
        }

        vec3 terrainSkyColor(vec3 direction) {
            float above = max(direction.y, 0.0);
            // This rounds the corner at the horizon, which would show as a line.
            float height = above * above / (above + 0.012);
            float towards = 0.5 + 0.5 * dot(direction, $terrainSky[0].xyz);
            float wide = towards * towards * towards;
            vec3 low = mix($terrainSky[2].xyz, $terrainSky[3].xyz, wide);
            vec3 horizon = mix($terrainSky[4].xyz, $terrainSky[5].xyz, wide * towards);
            vec3 color = mix($terrainSky[1].xyz, low, exp(-height * (2.0 + 6.0 * height)));
            color = mix(color, horizon, exp(-11.0 * height));
            float spread = 1.0 - towards;
            float halo = 0.3 / (1.0 + 45.0 * spread) + 0.45 / (1.0 + 600.0 * spread);
            vec3 glow = halo * towards * vec3($terrainSky[0].w, $terrainSky[1].w, $terrainSky[2].w);
            // The glow is screened on, so that no channel clips.
            return pow(max(color + glow * (1.0 - color), vec3(0.0)), vec3(2.2));
        }`,
};

/** `terrainSkyDither` gives noise of one step of an 8-bit colour, which hides the bands of a smooth gradient. */
export const DITHER: ShaderPart = {
    name: "TERRAIN_SKY_DITHER",
    functions: `
        float terrainSkyDither(vec3 direction) {
            vec3 mixed = fract(direction * vec3(443.897, 441.423, 437.195));
            mixed += dot(mixed, mixed.yzx + 19.19);
            return (fract((mixed.x + mixed.y) * mixed.z) - 0.5) * ${1.4 / 255};
        }`,
};

/** The colours of a host's own sky, in gamma space. */
export interface SkyColorOptions {
    zenith: Color3;
    horizon: Color3;
}

/** The sky's colours in the present frame. They follow the sun and the clouds, whether or not the terrain has a dome. */
export class SkyColors {
    public readonly toSun = new Vector3();
    public readonly daylight = createDaylight();
    /** From 0 once the sun has set to 1 when it is clear of the horizon. */
    public sunShare = 1;
    public overcast = 0;
    /** Replaces the computed gradient. */
    public custom: SkyColorOptions | undefined;
    /** Stands in for the direction of a sun that the scene does not have. */
    public hour = DEFAULT_HOUR;
    private readonly _rows = new Array<number>(24).fill(0);
    private _frameId = -1;

    public constructor(private readonly _context: TerrainContext) {}

    /** Sets the uniforms of `SKY_COLOR`. */
    public bind(effect: Effect): void {
        effect.setArray4("terrainSky", this.refresh()._rows);
    }

    /** Brings the fields up to date, at most once a frame. */
    public refresh(): this {
        const scene = this._context.node.getScene();
        if (scene.getFrameId() === this._frameId) return this;
        this._frameId = scene.getFrameId();
        const sun = sunOf(this._context);
        if (sun) directionToSun(sun, this.toSun);
        else directionAtHour(this.hour, scene.useRightHandedSystem, this.toSun);
        this.sunShare = Math.min(Math.max(this.toSun.y / 0.03, 0), 1);
        this.overcast = overcastOf(this._context.find(WeatherPlugin)?.values.clouds ?? 0);
        computeDaylight(this.toSun.y, this.overcast, this.daylight);
        if (this.custom) this._useCustom(this.custom);
        // The host's own fog takes the place of the haze, so the horizon must have its colour.
        if (scene.fogEnabled && scene.fogMode !== 0) this._useHorizon(scene.fogColor);
        this._writeRows();
        return this;
    }

    private _useCustom({ zenith, horizon }: SkyColorOptions): void {
        const { daylight } = this;
        daylight.zenith.copyFrom(zenith);
        zenith.addToRef(horizon, daylight.lowAway).scaleInPlace(0.5);
        daylight.lowNear.copyFrom(daylight.lowAway);
        this._useHorizon(horizon);
    }

    private _useHorizon(color: Color3): void {
        this.daylight.horizonAway.copyFrom(color);
        this.daylight.horizonNear.copyFrom(color);
        this.daylight.glow.setAll(0);
    }

    private _writeRows(): void {
        const { zenith, lowAway, lowNear, horizonAway, horizonNear, glow, sunlight } = this.daylight;
        const rows = this._rows;
        this.toSun.toArray(rows, 0);
        zenith.toArray(rows, 4);
        lowAway.toArray(rows, 8);
        lowNear.toArray(rows, 12);
        horizonAway.toArray(rows, 16);
        horizonNear.toArray(rows, 20);
        rows[3] = glow.r;
        rows[7] = glow.g;
        rows[11] = glow.b;
        // The disc still shows while its upper edge is above the horizon.
        const brightness = Math.min(Math.max(1 + this.toSun.y / 0.015, 0), 1) * (1 - this.overcast);
        rows[15] = brightness * sunlight.r ** 2.2;
        rows[19] = brightness * sunlight.g ** 2.2;
        rows[23] = brightness * sunlight.b ** 2.2;
    }
}

const colorsByTerrain = new WeakMap<TerrainContext, SkyColors>();

export function skyColorsOf(context: TerrainContext): SkyColors {
    if (!colorsByTerrain.has(context)) colorsByTerrain.set(context, new SkyColors(context));
    return colorsByTerrain.get(context)!;
}
