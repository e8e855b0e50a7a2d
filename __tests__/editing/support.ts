import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { createHash } from "node:crypto";
import { TerrainSystem } from "../../src/index.js";
import { contextOf } from "../support/context.js";

export const at = (x, y, z) => new Vector3(x, y, z);

/** Soils with no textures to make. */
export const PLAIN = {
    soils: [
        { name: "loam", albedo: new Color3(0.2, 0.5, 0.2) },
        { name: "sand", albedo: new Color3(0.9, 0.8, 0.5) },
        { name: "rock", albedo: Color3.Gray() },
    ],
    soilTextureSize: 32,
    variation: 0,
};

export const hills = (x, z) => 20 + 6 * Math.sin(x / 9) * Math.cos(z / 13) + x / 10;

/** Through text, as a save is stored. */
export const reopenAsync = (terrain, scene, rootUrl = "", options = {}) =>
    TerrainSystem.ParseAsync(JSON.stringify(terrain.serialize()), scene, rootUrl, options);

/** The answers to queries over a square, off the lattice. */
export function survey(terrain, half = 30, [x, z] = [0, 0]) {
    return Array.from({ length: 21 * 21 }, (_, index) => {
        const place = [x + half * ((index % 21) / 10.03 - 1), z + half * (Math.floor(index / 21) / 10.07 - 1)];
        return [terrain.getHeightAtCoordinates(...place), terrain.getSoilAtCoordinates(...place)];
    });
}

const digest = (values) => values && createHash("md5").update(values).digest("hex");

const placeOf = ({ minX, minZ, maxX }) => `${minX} ${minZ} ${maxX}`;

/** The data of the chunks on show, and of their ancestors. */
function inUse(terrain) {
    const lineOf = (node) => (node ? [node.chunk.data, ...lineOf(node.parent)] : []);
    return [...new Set<any>(contextOf(terrain).renderer.tree.selection.chosen.toArray().flatMap(lineOf))];
}

export const skies = (terrain) =>
    Object.fromEntries(
        inUse(terrain).flatMap(({ bounds, surface }) => (surface ? [[placeOf(bounds), surface.images.sky.pixels]] : [])),
    );

/** Digests by the place of each chunk, but for the sky, and the skirts, which follow the neighbours. */
export function drawn(terrain, chunks = inUse(terrain)) {
    return Object.fromEntries(
        chunks.map(({ bounds, error, indices, vertices, firstHemVertex, attributes, surface, soil }) => [
            placeOf(bounds),
            {
                error,
                heights: [bounds.minY, bounds.maxY],
                shape: [indices, vertices.subarray(0, 4 * firstHemVertex), attributes].map(digest),
                ...Object.fromEntries(
                    Object.entries<any>({ ...surface?.images, ...soil?.images }).map(([name, { pixels }]) => [
                        name,
                        digest(pixels),
                    ]),
                ),
                sky: undefined,
            },
        ]),
    );
}
