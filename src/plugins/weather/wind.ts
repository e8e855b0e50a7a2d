// The one wind of a terrain, which moves its grass, trees, waves and clouds.
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { PluginType, TerrainContext, TerrainPlugin } from "../../terrain/plugin.js";
import type { ShaderPart } from "../effects/shaderPart.js";
import { WeatherPlugin } from "./weather.js";

/** Seconds after which a shader's time starts again. Whatever repeats a whole number of times in a minute shows no jump then. */
export const TIME_PERIOD = 1200;
/** Metres after which the gusts repeat, along x and along z. */
export const GUST_PERIOD = 1024;
/** Seconds. After a longer frame, as when a tab was hidden, the wind goes on from where it was. */
const LONGEST_STEP = 0.25;

/** A wave that repeats `x` and `z` times in a period. */
const wave = (x: number, z: number): string => `dot(angle, vec2(${x}.0, ${z}.0))`;

/** `terrainWindAt` gives the wind with its gusts, in metres a second, at a place in the world. `terrainWindTime` is in seconds. */
export const WIND: ShaderPart = {
    name: "TERRAIN_WIND",
    uniforms: { terrainWind: 2 },
    functions: `
        float terrainWindTime() {
            return $terrainWind[0].w;
        }

        // From 0 to 2. The gusts are carried along by the wind, and the long waves bend the short ones.
        float terrainGustAt(vec3 place) {
            vec2 angle = fract((place.xz - $terrainWind[1].xy) * ${1 / GUST_PERIOD}) * 6.2831853;
            float broad = sin(${wave(9, 5)}) + sin(${wave(-6, 13)});
            float middle = sin(${wave(41, 23)} + 1.7 * broad) + sin(${wave(-29, 53)} - 1.3 * broad);
            return 1.0 + 0.2 * broad + 0.2 * middle + 0.2 * sin(${wave(131, 97)} + 2.0 * middle);
        }

        vec3 terrainWindAt(vec3 place) {
            return $terrainWind[0].xyz * terrainGustAt(place);
        }`,
};

export class Wind implements TerrainPlugin {
    /** Seconds. It advances once a frame, at the scene's `animationTimeScale`, so all passes of a frame agree. */
    public time = 0;
    /** The metres that the air has moved. A change of wind alters how fast these grow, so nothing jumps. */
    public readonly drift = { x: 0, z: 0 };
    private readonly _rows = new Array<number>(8).fill(0);
    private _frameId = -1;

    public constructor(private readonly _context: TerrainContext) {}

    public update(): void {
        const scene = this._context.node.getScene();
        if (scene.getFrameId() === this._frameId) return;
        this._frameId = scene.getFrameId();
        const seconds = Math.min(scene.getEngine().getDeltaTime() / 1000, LONGEST_STEP);
        this.advance(scene.animationsEnabled ? seconds * scene.animationTimeScale : 0);
    }

    public advance(seconds: number): void {
        const { wind } = this._context.use(WeatherPlugin).values;
        this.time += seconds;
        // The user can write to the vector directly, and one NaN would otherwise stay in the sums for good.
        if (!Number.isFinite(wind.x + wind.z)) return;
        this.drift.x += wind.x * seconds;
        this.drift.z += wind.z * seconds;
    }

    /** Sets the uniforms of `WIND`. */
    public bind(effect: Effect): void {
        const { wind } = this._context.use(WeatherPlugin).values;
        const rows = this._rows;
        rows[0] = wind.x;
        rows[1] = wind.y;
        rows[2] = wind.z;
        rows[3] = this.time % TIME_PERIOD;
        rows[4] = this.drift.x % GUST_PERIOD;
        rows[5] = this.drift.z % GUST_PERIOD;
        effect.setArray4("terrainWind", rows);
    }

    public dispose(): void {}
}

const WindPlugin: PluginType<Wind> = { name: "terrain.wind", create: (context) => new Wind(context) };

export function windOf(context: TerrainContext): Wind {
    return context.use(WindPlugin);
}
