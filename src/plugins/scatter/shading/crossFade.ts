// Where one level of detail gives way to the next, both are drawn, and each pixel shows one or the other.
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { TerrainSpace } from "../../../scene/terrainSpace.js";
import type { ShaderPart } from "../../effects/shaderPart.js";
import { CROSS_FADE } from "../streaming/tile.js";
import type { Viewers } from "../streaming/viewers.js";
import type { BoundPatch, ShaderPatch } from "./shaderPatch.js";

/** A shader measures distances to this many cameras: the one that is drawing, and those nearest to it. */
const LANES = 4;

/** The first four rows hold the cameras' x, y, z and weight of height, one camera in each lane. */
export const FADE_SHARES: ShaderPart = {
    name: "TERRAIN_FADE_SHARES",
    uniforms: { terrainFade: 5 },
    functions: `
        // From a place in the mesh's own space to the nearest camera.
        float terrainViewerDistance(vec3 place) {
            vec4 x = $terrainFade[0] - place.x;
            vec4 y = ($terrainFade[1] - place.y) * $terrainFade[3];
            vec4 z = $terrainFade[2] - place.z;
            vec4 squares = x * x + y * y + z * z;
            return sqrt(min(min(squares.x, squares.y), min(squares.z, squares.w)));
        }

        // How far this level has faded in, and how far the next has. They go a little past 0 and 1, to allow for rounding.
        vec2 terrainFadeShares(float away) {
            return clamp(away * $terrainFade[4].xz + $terrainFade[4].yw, vec2(-0.01), vec2(1.01));
        }`,
};

/** Jimenez's interleaved gradient noise, from "Next Generation Post Processing in Call of Duty: Advanced Warfare". */
export const DITHER: ShaderPart = {
    name: "TERRAIN_DITHER",
    functions: `
        float terrainDither(vec2 spot) {
            return fract(52.9829189 * fract(dot(floor(spot), vec2(0.06711056, 0.00583715))));
        }`,
};

const DISCARD = `
    float fadeNoise = terrainDither(pixel.xy);
    if (fadeNoise >= in.terrainShares.x || fadeNoise < in.terrainShares.y) {
        discard;
    }`;

const FADE_PATCH: ShaderPatch = {
    name: "TERRAIN_CROSS_FADE",
    priority: 110,
    varyings: ["terrainShares"],
    vertex: {
        parts: [FADE_SHARES],
        statements: () => ({
            CUSTOM_VERTEX_UPDATE_POSITION: `
                vec2 fadeShares = terrainFadeShares(terrainViewerDistance(in.world3.xyz));
                out.terrainShares = vec4(fadeShares, 0.0, 0.0);
                // An object with no share shrinks to a point, and so costs no pixels.
                positionUpdated *= step(0.001, fadeShares.x - fadeShares.y);`,
        }),
    },
    fragment: {
        parts: [DITHER],
        // Derivatives are undefined after a discard, so it comes after the material has read its textures. A depth pre-pass ends
        // before that point.
        statements: () => ({
            CUSTOM_FRAGMENT_MAIN_BEGIN: `#ifdef DEPTHPREPASS${DISCARD}\n#endif`,
            CUSTOM_FRAGMENT_BEFORE_LIGHTS: `#ifndef DEPTHPREPASS${DISCARD}\n#endif`,
        }),
    },
};

const rows = new Float32Array(20);
const eye = { x: 0.5, y: 0.5, z: 0.5 };
const FIRST_VIEWERS = [0, 1, 2, 3];

/** Sets the uniforms that fade the levels of one layer. */
export class CrossFade {
    /** `swaps` has the distance at which each level gives way to the next. */
    public constructor(
        private readonly _swaps: readonly number[],
        private readonly _viewers: Viewers,
        private readonly _space: TerrainSpace,
    ) {}

    public patchFor(level: number): BoundPatch {
        return { patch: FADE_PATCH, bind: (effect, subMesh) => this.bind(effect, subMesh.getMesh(), level) };
    }

    /** Sets the uniforms of `FADE_SHARES`, for a mesh that is a child of the terrain. Impostors read only the first share. */
    public bind(effect: Effect, mesh: AbstractMesh, level: number): void {
        const { places } = this._viewers;
        const count = places.length / 4;
        const chosen = count > LANES ? this._listNearestViewers(mesh) : FIRST_VIEWERS;
        for (let lane = 0; lane < LANES && count > 0; lane++) {
            const at = 4 * chosen[lane % count];
            rows[lane] = places[at] - mesh.position.x;
            rows[4 + lane] = places[at + 1];
            rows[8 + lane] = places[at + 2] - mesh.position.z;
            rows[12 + lane] = places[at + 3];
        }
        writeRamp(16, level > 0 ? this._swaps[level - 1] : 0);
        writeRamp(18, level < this._swaps.length ? this._swaps[level] : Infinity);
        effect.setArray4("terrainFade", rows as unknown as number[]);
    }

    private _listNearestViewers(mesh: AbstractMesh): number[] {
        const { places } = this._viewers;
        this._space.pointToLocal(mesh.getScene().activeCamera!.globalPosition, eye);
        const distanceOf = (viewer: number): number => Math.hypot(places[4 * viewer] - eye.x, places[4 * viewer + 2] - eye.z);
        return Array.from({ length: places.length / 4 }, (_, viewer) => viewer).sort((a, b) => distanceOf(a) - distanceOf(b));
    }
}

/** Writes the slope and the offset of a line that rises from 0 to 1 across the fade before a swap. */
function writeRamp(at: number, swap: number): void {
    const width = CROSS_FADE.to - CROSS_FADE.from;
    rows[at] = swap > 0 ? 1 / (width * swap) : 0;
    rows[at + 1] = swap > 0 ? -CROSS_FADE.from / width : 2;
}
