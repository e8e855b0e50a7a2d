// Bends objects in the wind, as in Sousa's "Vegetation Procedural Animation and Shading in Crysis" (GPU Gems 3, chapter 16).
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import type { TerrainContext } from "../../../terrain/plugin.js";
import type { ShaderPart } from "../../effects/shaderPart.js";
import { GUST_PERIOD, WIND, windOf, type Wind } from "../../weather/wind.js";
import { measureModel } from "../modelShape.js";
import type { ScatterLayer } from "../scatterLayer.js";
import type { BoundPatch, ShaderPatch } from "./shaderPatch.js";

/** A model one metre high swings this many times a minute. A taller one is slower, as a longer pendulum is. */
const SWINGS_AT_ONE_METRE = 72;
/** How much a solid surface flutters, as a share of a cut-out leaf's flutter. */
const SOLID_FLUTTER = 0.2;

/**
 * Row 0 holds the sway, the model's height and radius, and the flutter. Row 1 holds the floating origin's x and z, and the swings
 * a minute.
 */
const BENDING: ShaderPart = {
    name: "TERRAIN_BENDING",
    needs: [WIND],
    uniforms: { terrainSway: 2 },
    functions: `
        // The count is rounded, so that nothing jumps when the time starts again.
        float terrainSwingAngle(float perMinute) {
            return 6.2831853 * fract(terrainWindTime() * floor(perMinute) / 60.0);
        }

        // arm leads from the foot to the vertex, in the world. place is the vertex in the model.
        vec3 terrainBend(vec3 foot, vec3 arm, vec3 place, float scale) {
            vec4 shape = $terrainSway[0];
            float swings = $terrainSway[1].z;
            vec3 root = foot + vec3($terrainSway[1].x, 0.0, $terrainSway[1].y);
            vec2 angle = 6.2831853 * fract(root.xz * ${1 / GUST_PERIOD});
            float phase = 4.0 * sin(dot(angle, vec2(211.0, 97.0))) + 4.0 * sin(dot(angle, vec2(-83.0, 173.0)));

            // The lean of the top, as a share of the height. It levels off in a storm.
            vec2 push = 0.006 * shape.x * terrainWindAt(root).xz;
            push /= 1.0 + 1.5 * length(push);
            float swing = 0.3 * sin(terrainSwingAngle(swings) + phase) + 0.15 * sin(terrainSwingAngle(1.7 * swings) + 2.3 * phase);
            float sideways = 0.22 * sin(terrainSwingAngle(0.8 * swings) + 1.6 * phase);
            vec2 lean = push * (1.0 + swing) + vec2(-push.y, push.x) * sideways;
            float rise = clamp(place.y / shape.y, 0.0, 1.0);
            vec3 shift = vec3(lean.x, 0.0, lean.y) * rise * rise * shape.y;

            // Boughs bob and leaves flutter, the more the farther they are from the trunk.
            vec3 spot = place / max(shape.y, shape.z);
            float outward = min(length(place.xz) / shape.z, 1.0) * min(4.0 * rise, 1.0);
            float stir = min(length(push), 0.08) * outward * min(shape.y, 2.0 * shape.z);
            float bob = sin(terrainSwingAngle(2.6 * swings) + dot(spot, vec3(13.0, 9.0, 11.0)) + phase);
            vec3 flutter = sin(vec3(terrainSwingAngle(131.0), terrainSwingAngle(173.0), terrainSwingAngle(149.0)) + 90.0 * spot.yzx + 57.0 * spot.zxy + phase);
            shift += stir * (vec3(0.0, 0.35 * outward * bob, 0.0) + 0.16 * shape.w * flutter);

            // The vertex keeps its distance from the foot, so nothing stretches or leaves the sphere that it is culled by.
            vec3 moved = arm + shift * scale;
            return moved * (length(arm) / max(length(moved), 1e-9)) - arm;
        }`,
};

/** An impostor's patch has set the three variables. Far ones are left still, since they would move by less than a pixel. */
const BEND = `
    #ifndef TERRAIN_IMPOSTOR
    vec3 objectFoot = vec3(0.0);
    vec3 objectPlace = positionUpdated;
    float objectSway = 1.0;
    #endif
    if (objectSway > 0.0) {
        vec3 swayFoot = (finalWorld * vec4(objectFoot, 1.0)).xyz;
        vec3 swayArm = (finalWorld * vec4(positionUpdated - objectFoot, 0.0)).xyz;
        worldPos += vec4(terrainBend(swayFoot, swayArm, objectPlace, objectSway * length(finalWorld[1].xyz)), 0.0);
    }`;

const SWAY_PATCH: ShaderPatch = {
    name: "TERRAIN_SWAY",
    priority: 120,
    vertex: {
        parts: [BENDING],
        // A PBR shader has already written the position that it lights.
        statements: (kind) => ({
            CUSTOM_VERTEX_UPDATE_WORLDPOS: kind === "pbr" ? `${BEND}\nout.vPositionW = worldPos.xyz;` : BEND,
        }),
    },
};

/** The sway of one layer. All its levels bend as the nearest does, so they agree while they cross-fade. */
export class Sway {
    private readonly _wind: Wind;
    private readonly _rows = new Float32Array(8);

    public constructor(
        context: TerrainContext,
        private readonly _layer: ScatterLayer,
    ) {
        this._wind = windOf(context);
        const { radius, top } = measureModel(_layer._models[0]);
        const height = Math.max(top, 1e-3);
        const [least, most] = _layer._plan.rule.scale;
        this._rows[1] = height;
        this._rows[2] = Math.max(radius, 1e-3);
        this._rows[6] = Math.min(Math.max(SWINGS_AT_ONE_METRE / Math.sqrt((height * (least + most)) / 2), 8), 90);
    }

    public readonly forMeshes: BoundPatch = {
        patch: SWAY_PATCH,
        bind: (effect, subMesh) => this._bind(effect, subMesh, isCutOut(subMesh) ? 1 : SOLID_FLUTTER),
    };

    public readonly forImpostors: BoundPatch = { patch: SWAY_PATCH, bind: (effect, subMesh) => this._bind(effect, subMesh, 0) };

    private _bind(effect: Effect, subMesh: SubMesh, flutter: number): void {
        const origin = subMesh.getMesh().getScene().floatingOriginOffset as Vector3;
        const rows = this._rows;
        rows[0] = this._layer.sway;
        rows[3] = flutter;
        rows[4] = origin.x % GUST_PERIOD;
        rows[5] = origin.z % GUST_PERIOD;
        effect.setArray4("terrainSway", rows as unknown as number[]);
        this._wind.bind(effect);
    }
}

function isCutOut(subMesh: SubMesh): boolean {
    const material = subMesh.getMaterial()!;
    return material.needAlphaTestingForMesh(subMesh.getMesh()) || material.needAlphaBlendingForMesh(subMesh.getMesh());
}
