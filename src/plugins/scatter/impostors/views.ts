// The views of an impostor, laid out as in Brucks's "Octahedral Impostors". They look at the model from the upper half of an
// octahedron, which unfolds into the square atlas: the horizon is the atlas's border, and the top is its middle.
import { float } from "../../../babylon/shaderDialect.js";
import { Box } from "../../../core/box.js";
import type { ShaderPart } from "../../effects/shaderPart.js";
import type { Model } from "../model.js";
import { forEachVertex } from "../modelShape.js";

/** Views along a side of the atlas. */
export const GRID = 8;
/** The octahedron is flattened by this much, which puts more views near the horizon, where they are needed most. */
const FLATTENING = 0.7;
/** Each view has an empty border, so that filtering does not reach the next. */
const MARGIN = 1.04;

/** The numbers for `terrainImpostorShape`. */
export function shapeOf(model: Model, viewSize: number, isRightHanded: boolean): Float32Array {
    const bounds = new Box();
    const vertex = new Box();
    forEachVertex(model, (x, y, z) =>
        bounds.include(Object.assign(vertex, { minX: x, maxX: x, minY: y, maxY: y, minZ: z, maxZ: z })),
    );
    // The views turn about the model's own axis unless that is far from its middle. A trunk is then in the same place in all.
    const middleOf = (least: number, most: number): number =>
        Math.abs(least + most) > (most - least) / 2 ? (least + most) / 2 : 0;
    const centreX = middleOf(bounds.minX, bounds.maxX);
    const centreY = (bounds.minY + bounds.maxY) / 2;
    const centreZ = middleOf(bounds.minZ, bounds.maxZ);
    let radius = 1e-6;
    let sphere = 1e-6;
    forEachVertex(model, (x, y, z) => {
        const level = (x - centreX) ** 2 + (z - centreZ) ** 2;
        radius = Math.max(radius, Math.sqrt(level));
        sphere = Math.max(sphere, Math.sqrt(level + (y - centreY) ** 2));
    });
    const halfHeight = Math.max(bounds.maxY - centreY, sphere / 100);
    const sizes = [radius, halfHeight, sphere].map((size) => size * MARGIN);
    return Float32Array.of(centreX, centreY, centreZ, isRightHanded ? -1 : 1, ...sizes, viewSize);
}

/**
 * Row 0 holds the centre of the views in the model, and -1 in a right-handed scene. Row 1 holds the radius and half the height of
 * a cylinder about that centre, the radius of a sphere about it, and a view's size in texels.
 */
export const VIEWS: ShaderPart = {
    name: "TERRAIN_IMPOSTOR_VIEWS",
    uniforms: { terrainImpostorShape: 2 },
    functions: `
        // Directions lead from the model to the eye.
        vec3 terrainViewDirection(vec2 cell) {
            vec2 square = cell * ${float(2 / (GRID - 1))} - 1.0;
            vec2 level = 0.5 * vec2(square.x + square.y, square.x - square.y);
            return normalize(vec3(level.x, ${FLATTENING} * max(1.0 - abs(level.x) - abs(level.y), 0.0), level.y));
        }

        // The inverse of that: where a direction lies among the cells.
        vec2 terrainViewCell(vec3 direction) {
            vec2 level = direction.xz / (abs(direction.x) + direction.y / ${FLATTENING} + abs(direction.z));
            return (vec2(level.x + level.y, level.x - level.y) + 1.0) * ${float((GRID - 1) / 2)};
        }

        // These two lead from the centre of a view to its right edge and to its top edge.
        vec3 terrainViewRight(vec3 direction) {
            return normalize(vec3(-direction.z, 0.0, direction.x)) * $terrainImpostorShape[0].w * $terrainImpostorShape[1].x;
        }

        vec3 terrainViewUp(vec3 direction) {
            vec4 size = $terrainImpostorShape[1];
            float level = length(direction.xz);
            vec2 back = -direction.y * direction.xz / level;
            return vec3(back.x, level, back.y) * min(size.y * level + size.x * direction.y, size.z);
        }

        // Where a point, measured from the centre, is in a view. Both numbers run from -1 to 1.
        vec2 terrainViewSpot(vec3 direction, vec3 point) {
            vec3 right = terrainViewRight(direction);
            vec3 up = terrainViewUp(direction);
            return vec2(dot(point, right) / dot(right, right), dot(point, up) / dot(up, up));
        }`,
};
