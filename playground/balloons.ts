import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateLathe } from "@babylonjs/core/Meshes/Builders/latheBuilder.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { TerrainSystem } from "../src/index.js";

const GORES = 16;
const STRIPES = [
    ["#c8402f", "#f1e6d0"],
    ["#e9a62c", "#2d5c88"],
    ["#f1e6d0", "#2f7d6b"],
];
/** Radius and height, in metres, up the outline: the basket, the ropes' gap, and the envelope. */
const OUTLINE = [
    [0, 0],
    [0.8, 0],
    [0.9, 1.2],
    [0.05, 1.3],
    [0.05, 3],
    [1.6, 3.1],
    [4.2, 7],
    [6.8, 11],
    [7.8, 14],
    [7.5, 17],
    [5.8, 19.6],
    [3, 21.2],
    [0, 21.7],
];
const BASKET_TOP = 3;
/** Metres: the radius of the circle that each drifts round, and the least height over the ground. */
const CIRCUIT = 40;
const CLEARANCE = 12;

function createBalloon(stripes: string[], scene: Scene): Mesh {
    const mesh = CreateLathe(
        "balloon",
        { shape: OUTLINE.map(([x, y]) => new Vector3(x, y, 0)), tessellation: 2 * GORES },
        scene,
    ).convertToUnIndexedMesh();
    const positions = mesh.getVerticesData(VertexBuffer.PositionKind)!;
    const colors: number[] = [];
    for (let at = 0; at < positions.length; at += 9) {
        const [x, y, z] = [0, 1, 2].map(
            (axis) => (positions[at + axis] + positions[at + 3 + axis] + positions[at + 6 + axis]) / 3,
        );
        const gore = Math.floor((Math.atan2(z, x) / (2 * Math.PI) + 1) * GORES);
        const color = Color3.FromHexString(y < BASKET_TOP ? "#5b4128" : stripes[gore % 2])
            .toColor4()
            .asArray();
        colors.push(...color, ...color, ...color);
    }
    mesh.setVerticesData(VertexBuffer.ColorKind, colors);
    return mesh;
}

/** Props that move, cast shadows and receive them. They drift ahead of a point, and go with the terrain. */
export function addBalloons(terrain: TerrainSystem, from: Vector3, ahead: Vector3): void {
    const scene = terrain.getScene();
    const material = Object.assign(new StandardMaterial("balloon", scene), {
        specularColor: Color3.Black(),
        emissiveColor: new Color3(0.12, 0.11, 0.1),
    });
    terrain.onDisposeObservable.add(() => material.dispose());
    STRIPES.forEach((stripes, index) => {
        const balloon = Object.assign(createBalloon(stripes, scene), { material, parent: terrain, receiveShadows: true });
        const home = from.add(ahead.scale(150 + 170 * index)).addInPlaceFromFloats(index % 2 ? 110 : -60, 0, 0);
        balloon.position.copyFrom(home);
        terrain.shadows?.addShadowCaster(balloon);
        terrain.addFocus(balloon, 5);
        const drift = scene.onBeforeRenderObservable.add(() => {
            const angle = performance.now() / 20000 + 2 * index;
            const x = home.x + CIRCUIT * Math.cos(angle);
            const z = home.z + CIRCUIT * Math.sin(angle);
            const ground = terrain.getHeightAtCoordinates(x, z);
            const wanted =
                ground === undefined
                    ? balloon.position.y
                    : Math.max(ground, 0) + CLEARANCE + 30 * index + 8 * (1 + Math.sin(3 * angle));
            const ease = Math.min(scene.getEngine().getDeltaTime() / 1500, 1);
            balloon.position.set(x, balloon.position.y + (wanted - balloon.position.y) * ease, z);
        });
        balloon.onDisposeObservable.add(() => drift.remove());
    });
}
