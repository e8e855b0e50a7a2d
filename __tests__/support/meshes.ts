// Meshes whose answers are known, for Node and Chromium alike.
import { MeshBuilder } from "@babylonjs/core/Meshes/meshBuilder.js";

/** Level ground at 0, 100 m wide, with a slab from y = 10 to 12 over x and z from -15 to 15. */
export function roofedGround(scene) {
    const roof = MeshBuilder.CreateBox("roof", { width: 30, height: 2, depth: 30 }, scene);
    roof.position.y = 11;
    return [MeshBuilder.CreateGround("floor", { width: 100, height: 100 }, scene), roof];
}

/** A closed, bumpy rock of about this radius, with overhangs all round. */
export function boulder(radius, segments, scene) {
    const mesh = MeshBuilder.CreateSphere("boulder", { diameter: 2, segments, updatable: true }, scene);
    mesh.updateMeshPositions((positions) => {
        for (let at = 0; at < positions.length; at += 3) {
            const [x, y, z] = [0, 1, 2].map((axis) => Math.round(1e5 * positions[at + axis]) / 1e5);
            const scale = radius * (1 + 0.12 * Math.sin(7 * x + 3 * y) * Math.cos(6 * z) + 0.03 * Math.sin(23 * y + 17 * z));
            [positions[at], positions[at + 1], positions[at + 2]] = [x * scale, y * scale, z * scale];
        }
    });
    mesh.refreshBoundingInfo();
    return mesh;
}
