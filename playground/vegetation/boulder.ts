import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateIcoSphereVertexData } from "@babylonjs/core/Meshes/Builders/icoSphereBuilder.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { paintTexture, tilingNoise } from "../noiseTexture.js";
import { heading, meshOf, randomFrom, type Vertex } from "./shape.js";

const TEXELS = 128;
const SQUASH = new Vector3(1.15, 0.8, 0.9);

/** Returns the levels of detail, the nearest first, of a half-buried sphere with facets cut off it. */
export function createBoulder(scene: Scene): Mesh[] {
    const between = randomFrom(5);
    const diffuseTexture = paintTexture(TEXELS, scene, (column, row) => {
        const u = column / TEXELS;
        const v = row / TEXELS;
        const grey = 0.58 + 0.13 * tilingNoise(u, v, 0.8, 5) + between(-0.07, 0.07);
        const lichen = Math.min(Math.max(4 * tilingNoise(u + 0.3, v, 1.3, 4) - 1, 0), 1);
        return [grey, grey * (0.96 + 0.07 * lichen), grey * (0.9 - 0.17 * lichen), 1];
    });
    const material = Object.assign(new StandardMaterial("boulder", scene), { diffuseTexture, specularColor: Color3.Black() });
    const splits = Array.from({ length: 22 }, () => ({
        normal: heading(between(0, 7), between(-0.6, 1.4)),
        depth: between(0.55, 0.9),
    }));
    const carve = (direction: Vector3): Vector3 => {
        const radius = Math.min(1, ...splits.map(({ normal, depth }) => depth / Math.max(normal.dot(direction), 0.01)));
        return direction.scale(radius).multiply(SQUASH).addInPlaceFromFloats(0, 0.12, 0);
    };
    return [5, 2].map((subdivisions) => {
        const directions = CreateIcoSphereVertexData({ subdivisions }).positions!;
        const faces = Array.from({ length: directions.length / 9 }, (_, face): Vertex[] => {
            const [a, b, c] = [0, 3, 6].map((at) => carve(Vector3.FromArray(directions, 9 * face + at).normalize()));
            const flat = a.subtract(b).cross(c.subtract(b)).normalize();
            return [a, b, c].map((position) => {
                const { x, y, z } = position;
                const shade = Math.min(0.78 + 0.6 * Math.max(y, 0), 1);
                // Seen from above, with the flanks spread outwards so that they are not streaked.
                const uv = [x, z].map((along) => 0.6 * along * (1.6 - y));
                return { position, normal: flat.add(position.scale(0.9)), color: [shade, shade, shade], uv };
            });
        });
        return meshOf(faces, material);
    });
}
