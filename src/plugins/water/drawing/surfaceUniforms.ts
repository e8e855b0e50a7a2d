import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { TerrainContext } from "../../../terrain/plugin.js";
import { WeatherPlugin } from "../../weather/weather.js";
import { windOf } from "../../weather/wind.js";
import type { TerrainWater } from "../terrainWater.js";
import { WAVE_COUNT } from "../waves.js";
import { STREAK_PERIOD } from "./inlandShader.js";
import { SEA_STEP } from "./seaGeometry.js";
import { FLOW_PERIOD, FOAM_SIZE, RIPPLE_LAYERS } from "./rippleShader.js";
import { VIEW_ROW } from "./waterParts.js";
import { writeRow, type WaterUniforms } from "./waterUniforms.js";

/** Seconds from one breaker to the next. */
const BREAKER_PERIOD = 7;
/** The smallest step of a 24-bit depth buffer. */
const DEPTH_STEP = 2 ** -24;
/** How far inside the far plane the sea is kept. With its depth bias, it must still lie behind everything else. */
const FAR_MARGIN = 2 * DEPTH_STEP;
/** Metres a second of wind at which whitecaps start. */
const WHITECAP_WIND = 5;

/** The uniforms of `WATER_VIEW` and `WAVE_SUM`, which only the water's own meshes need. */
export class SurfaceUniforms {
    private readonly _rows = new Array<number>(4 * VIEW_ROW.count).fill(0.5);
    private readonly _waveRows = new Array<number>(4 * WAVE_COUNT).fill(0.5);
    /** Ripples are laid out along and across the wind, from an origin in the world. */
    private readonly _frame = { x: 0, z: 0, cosine: 1, sine: 0, isSet: false };
    private _revision = -1;

    public constructor(
        private readonly _context: TerrainContext,
        private readonly _water: TerrainWater,
        private readonly _shared: WaterUniforms,
    ) {}

    /** Call after the shared uniforms have been bound. */
    public bind(effect: Effect): void {
        if (this._revision !== this._shared.revision) this._refresh();
        this._revision = this._shared.revision;
        effect.setArray4("terrainWaterView", this._rows);
        effect.setArray4("terrainWaves", this._waveRows);
    }

    private _refresh(): void {
        const scene = this._context.node.getScene();
        const { eye, daylight } = this._shared;
        const { waves } = this._water._queries;
        const { wind } = this._context.use(WeatherPlugin).values;
        const { time } = windOf(this._context);
        const rows = this._rows;
        const origin = scene.floatingOriginOffset as Vector3;
        const x = SEA_STEP * Math.round(eye.x / SEA_STEP);
        const z = SEA_STEP * Math.round(eye.z / SEA_STEP);
        writeRow(rows, VIEW_ROW.centre, x - origin.x, this._water.seaLevel - origin.y, z - origin.z, eye.y - origin.y);
        writeRow(rows, VIEW_ROW.camera, eye.x - x, eye.z - z, (time / STREAK_PERIOD) % 1, 0);
        waves.writeRows(x, z, time, this._waveRows);

        const { useReverseDepthBuffer: isReversed, isNDCHalfZRange } = scene.getEngine();
        const farPlane = isReversed ? (isNDCHalfZRange ? 0 : FAR_MARGIN - 1) : 1 - FAR_MARGIN;
        const depthStep = DEPTH_STEP / Math.max(scene.activeCamera?.minZ ?? 1, 0.01);
        writeRow(rows, VIEW_ROW.depth, farPlane, isReversed ? -1 : 1, depthStep, waves.deviation);

        const speed = Math.sqrt(wind.x * wind.x + wind.z * wind.z) || 0;
        if (speed > 0) this._turnFrame(wind.x / speed, wind.z / speed);
        const rippleSlope = 0.012 + 0.03 * Math.sqrt(Math.min(speed, 25));
        const whitecaps = Math.min(Math.max(0.14 * (speed - WHITECAP_WIND), 0), 1.4);
        writeRow(rows, VIEW_ROW.wind, this._frame.cosine, this._frame.sine, rippleSlope, this._water.foam);
        writeRow(rows, VIEW_ROW.foam, (x / FOAM_SIZE) % 1, (z / FOAM_SIZE) % 1, whitecaps, (time / BREAKER_PERIOD) % 1);
        writeRow(rows, VIEW_ROW.light, daylight.r, daylight.g, daylight.b, (time / FLOW_PERIOD) % 1);
        this._writeOffsets(x, z, time);
    }

    /** Turns the ripples about the camera. About a fixed origin, those far from it would sweep past as the wind veered. */
    private _turnFrame(cosine: number, sine: number): void {
        const frame = this._frame;
        const { eye } = this._shared;
        if (frame.isSet && (cosine !== frame.cosine || sine !== frame.sine)) {
            const along = (eye.x - frame.x) * frame.cosine + (eye.z - frame.z) * frame.sine;
            const across = (eye.z - frame.z) * frame.cosine - (eye.x - frame.x) * frame.sine;
            frame.x = eye.x - (along * cosine - across * sine);
            frame.z = eye.z - (along * sine + across * cosine);
        }
        frame.cosine = cosine;
        frame.sine = sine;
        frame.isSet = true;
    }

    private _writeOffsets(x: number, z: number, time: number): void {
        const frame = this._frame;
        const along = (x - frame.x) * frame.cosine + (z - frame.z) * frame.sine;
        const across = (z - frame.z) * frame.cosine - (x - frame.x) * frame.sine;
        for (let layer = 0; layer < RIPPLE_LAYERS.length; layer++) {
            const { size, angle, speed } = RIPPLE_LAYERS[layer];
            const at = 4 * VIEW_ROW.offsets + 2 * layer;
            this._rows[at] = ((along * Math.cos(angle) + across * Math.sin(angle) - speed * time) / size) % 1;
            this._rows[at + 1] = ((across * Math.cos(angle) - along * Math.sin(angle)) / size) % 1;
        }
    }
}
