import { Bone } from "@babylonjs/core/Bones/bone.js";
import { Skeleton } from "@babylonjs/core/Bones/skeleton.js";
import { Matrix } from "@babylonjs/core/Maths/math.vector.js";
import { CreateGround } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import { MorphTarget } from "@babylonjs/core/Morph/morphTarget.js";
import { MorphTargetManager } from "@babylonjs/core/Morph/morphTargetManager.js";
import { expect, test } from "@jest/globals";
import { meshesOf } from "../../src/cli/gltfMeshes.js";
import { MeshSource, TerrainSystem } from "../../src/index.js";
import { startGltf } from "../bake/support.js";
import { at, PLAIN } from "../editing/support.js";
import { useNullScene } from "../support/nullScene.js";

const host = useNullScene();

test("a mesh becomes ground as it is drawn, with its morph targets and its pose, and is not changed", async () => {
    const mesh = CreateGround("floor", { width: 10, height: 10 }, host.scene);
    const stored = [...mesh.getVerticesData("position")!];
    const raised = new MorphTarget("raised", 0.5, host.scene);
    raised.setPositions(stored.map((value, index) => (index % 3 === 1 ? 8 : value)));
    mesh.morphTargetManager = new MorphTargetManager(host.scene);
    mesh.morphTargetManager.addTarget(raised);

    mesh.skeleton = new Skeleton("rig", "rig", host.scene);
    new Bone("root", mesh.skeleton, null, Matrix.Identity()).position = at(0, 3, 0);
    mesh.setVerticesData("matricesIndices", new Array(16).fill(0));
    mesh.setVerticesData("matricesWeights", new Array(4).fill([1, 0, 0, 0]).flat());

    const terrain = await TerrainSystem.CreateAsync("ground", { source: new MeshSource(mesh, { occlusion: false }), ...PLAIN });
    expect([terrain.getHeightAtCoordinates(1, 2), [...mesh.getVerticesData("position")!]]).toEqual([7, stored]);
});

test("a bake takes morph targets at the weights of the node, or else of its mesh", () => {
    const { document, scene, accessor, primitive, node } = startGltf();
    const offsets = accessor("VEC3", Float32Array.of(0, 8, 0, 0, 8, 0, 0, 8, 0));
    const target = document.createPrimitiveTarget().setAttribute("POSITION", offsets);
    const first = node(primitive([0, 1, 0, 0, 1, 1, 1, 1, 0]).addTarget(target));
    const mesh = first.getMesh()!.setWeights([0.5]);
    scene.addChild(first);
    for (const weight of [0.25, 0]) scene.addChild(document.createNode().setMesh(mesh).setWeights([weight]));
    expect(meshesOf(document, "hill.glb").map(({ positions }) => positions[1])).toEqual([5, 3, 1]);
});
