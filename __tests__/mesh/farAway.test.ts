import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import "@babylonjs/core/Meshes/thinInstanceMesh.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { expect, test } from "@jest/globals";
import { MeshSource, TerrainSystem } from "../../src/index.js";
import { innerPoints, survey, toYUp, UTM, worstOf } from "../bake/survey.js";
import { useNullScene } from "../support/nullScene.js";

const host = useNullScene();
const { faces } = survey();
const [near, far] = [survey(), survey(UTM)].map(({ points }) => points.map(toYUp));
const PLACE = Vector3.FromArray(toYUp(UTM));

function meshOf(positions, fields = {}) {
    const mesh = new Mesh("survey", host.scene);
    mesh.setVerticesData("position", positions);
    mesh.setIndices(faces.flat().reverse());
    return Object.assign(mesh, fields);
}

const create = (mesh) => TerrainSystem.CreateAsync("survey", { source: new MeshSource(mesh, { occlusion: false }) }, host.scene);
const errorOf = (terrain) => worstOf(innerPoints(far).map(([x, y, z]) => terrain.getHeightAtCoordinates(x, z) - y));

test.each([
    ["its node", () => meshOf(new Float32Array(near.flat()), { position: PLACE })],
    [
        "its parent",
        () => meshOf(near.flat(), { parent: Object.assign(new TransformNode("site", host.scene), { position: PLACE }) }),
    ],
    ["an array of numbers", () => meshOf(far.flat())],
    ["an array of numbers with an unused vertex at zero", () => meshOf([...far.flat(), 0, 0, 0])],
    ["a Float64Array", () => meshOf(new Float64Array(far.flat()))],
    ["doubles with Z up, under a turn", () => meshOf(survey(UTM).points.flat(), { rotation: new Vector3(-Math.PI / 2, 0, 0) })],
    [
        "a node with a pivot",
        () => {
            const mesh = meshOf(
                near.flat().map((value) => value / 2 + 1),
                { position: PLACE.subtractFromFloats(1, 1, 1), scaling: new Vector3(2, 2, 2) },
            );
            return mesh.setPivotPoint(new Vector3(1, 1, 1));
        },
    ],
])("a mesh that is put at UTM coordinates by %s loses nothing", async (_, make) => {
    const terrain = await create(make());
    expect(errorOf(terrain)).toBeLessThan(1e-5);
    expect(terrain.getBounds().max.z).toBeCloseTo(-UTM[1], 4);
    expect(terrain.position.asArray()).toEqual([0, 0, 0]);
});

test("nor does its save, or the save of that", async () => {
    let terrain = await create(meshOf(far.flat()));
    for (let round = 0; round < 2; round++) {
        terrain = await TerrainSystem.ParseAsync(JSON.stringify(terrain.serialize()), host.scene, "");
        expect(errorOf(terrain)).toBeLessThan(1e-5);
    }
    const save: any = terrain.serialize();
    save.terrain.source.origin = [1, "2", 3];
    await expect(TerrainSystem.ParseAsync(save, host.scene, "")).rejects.toThrow(/damaged/);
});

test("paint on it stays where it was laid, in a save too", async () => {
    const terrain = await create(meshOf(far.flat()));
    const [x, y, z] = far[20 * 41 + 20];
    await terrain.paintAsync({ center: { x, y, z }, radius: 0.3, soil: "snow" });
    const copy = await TerrainSystem.ParseAsync(JSON.stringify(terrain.serialize()), host.scene, "");
    for (const each of [terrain, copy])
        expect([-0.4, 0, 0.4].map((step) => each.getSoilAtCoordinates(x, z + step) === "snow")).toEqual([false, true, false]);
});
