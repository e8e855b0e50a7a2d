import { ShaderMaterial } from "@babylonjs/core/Materials/shaderMaterial.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateSphere } from "@babylonjs/core/Meshes/Builders/sphereBuilder.js";
import { beforeEach, expect, test } from "@jest/globals";
import { TerrainSystem } from "../../src/index.js";
import { CROSS_FADE } from "../../src/plugins/scatter/streaming/tile.js";
import { useNullScene } from "../support/nullScene.js";
import { grid } from "../support/terrains.js";
import { crate, drawnObjects, findAt, ORIGIN, watchUploads } from "./support.js";

const host = useNullScene();
const PLAIN = { soils: [{ name: "loam", albedo: Color3.Gray() }], soilTextureSize: 32, nearRange: 0, texelPixels: 64 };
let uploads;
let errors;
beforeEach(() => void (uploads = watchUploads(host.engine)));

async function plant(options, material?) {
    const terrain = await host.heightmap(
        grid(17, 17, () => 0),
        { width: 4096 },
        PLAIN,
    );
    errors = [];
    terrain.onErrorObservable.add((error) => errors.push(error.message));
    const mesh = Object.assign(CreateSphere("ball", { segments: 2 }, host.scene), { material });
    const lods = [{ distance: 40, mesh: Object.assign(crate(host.scene), { material }) }];
    const layer = terrain.addScatter({ mesh, lods, density: 0.05, range: 200, thinFrom: 200, ...options });
    host.look([0, 2, 0], [0, 2, 10]);
    await host.settle(terrain);
    return { terrain, layer };
}

const drawn = (isCrate) => drawnObjects(host.scene, uploads).filter(({ mesh }) => (mesh.getTotalVertices() === 24) === isCrate);
const distanceOf = ({ position }) => Vector3.Distance(position, host.camera.position);
const patchesOn = (material) => material.pluginManager._plugins.map(({ name }) => name).filter((name) => /^TERRAIN_/.test(name));

test("on a walk there and back, each mesh is listed wherever the shader gives it a share, and not far beyond", async () => {
    const { terrain, layer } = await plant({ impostor: 80 });
    const ahead = (await layer.getObjectsAsync(ORIGIN, 130)).filter(({ position }) => Math.abs(position.x) < 4);
    let both = 0;
    for (let step = 0; step < 80; step++) {
        const z = 0.5 * Math.min(step, 80 - step);
        host.look([0, 2, z], [0, 2, z + 10]);
        host.scene.render();
        const [balls, crates] = [drawn(false), drawn(true)];
        for (const object of ahead.filter(({ position }) => position.z > z + 10)) {
            const distance = distanceOf(object);
            const [isBall, isCrate] = [balls, crates].map((list) => findAt(list, object.position) !== undefined);
            if (distance < 40 * CROSS_FADE.to) expect(isBall).toBe(true);
            if (distance > 40 * CROSS_FADE.from && distance < 80 * CROSS_FADE.to) expect(isCrate).toBe(true);
            if (distance > 42) expect(isBall).toBe(false);
            if (distance < 30 || distance > 84) expect(isCrate).toBe(false);
            if (isBall && isCrate) both++;
        }
        if (terrain.stats.pending > 0) await terrain.whenSettledAsync();
    }
    expect(both).toBeGreaterThan(50);
});

test("a material that takes no plugin switches at once, and sway and impostor are reported by its name", async () => {
    const { layer } = await plant(
        { impostor: 80, sway: 1 },
        new ShaderMaterial("toon", host.scene, { vertexSource: "", fragmentSource: "" }),
    );
    const [balls, crates] = [drawn(false), drawn(true)];
    expect(balls.length).toBeGreaterThan(10);
    expect(balls.filter(({ position }) => findAt(crates, position))).toEqual([]);
    expect(Math.max(...crates.map(distanceOf))).toBeGreaterThan(150);
    expect(errors).toEqual([expect.stringMatching(/need Standard or PBR materials, but "toon" is a ShaderMaterial/)]);
    expect(layer.stats.pending).toBe(0);
});

test("sway and impostor can be changed, are checked and saved, and leave the material as it was", async () => {
    const material = new StandardMaterial("bark", host.scene);
    const { terrain, layer } = await plant({}, material);
    const farthest = () => Math.max(...drawn(true).map(distanceOf));
    expect([layer.sway, layer.impostor, patchesOn(material)]).toEqual([0, undefined, ["TERRAIN_CROSS_FADE"]]);
    expect(farthest()).toBeGreaterThan(150);

    Object.assign(layer, { sway: 2, impostor: 60 });
    expect(() => (layer.sway = -1)).toThrow(/sway must be a number from 0 to 10/);
    expect(() => (layer.impostor = true)).toThrow(/impostor must be a number/);
    await host.settle(terrain);
    expect(patchesOn(material)).toEqual(["TERRAIN_CROSS_FADE", "TERRAIN_SWAY"]);
    expect(Math.round(farthest() / 5)).toBe(12);

    const unsaved = terrain.addScatter({ mesh: crate(host.scene), density: 0.001 });
    unsaved._isSaved = false;
    const copy = await TerrainSystem.ParseAsync(JSON.parse(JSON.stringify(terrain.serialize())), host.scene);
    expect(copy.scatterLayers.map(({ sway, impostor }) => ({ sway, impostor }))).toEqual([{ sway: 2, impostor: 60 }]);
    copy.dispose();

    // This change is still loading when the layer goes.
    layer.impostor = 30;
    layer.dispose();
    await host.settle(terrain);
    expect([patchesOn(material), errors]).toEqual([[], []]);
});

test("a layer with impostors may have four times as many objects, but no more meshes", async () => {
    const { terrain } = await plant({ density: 0.001 });
    const add = (options) =>
        terrain.addScatter({ mesh: crate(host.scene), density: 0.1, range: 2000, thinFrom: 2000, ...options });
    expect(() => add({})).toThrow(/can have 500000/);
    expect(() => add({ impostor: 1500 })).toThrow(/can have 500000/);
    expect(() => add({ impostor: 100, density: 0.2 })).toThrow(/can have 2000000/);
    const layer = add({ impostor: 100 });
    expect(() => (layer.impostor = undefined)).toThrow(/can have 500000/);
    expect(layer.impostor).toBe(100);
});
