import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { Scene } from "@babylonjs/core/scene.js";
import { expect, test } from "@jest/globals";
import { CreateRockAsync, CreateTreeAsync, TerrainSystem } from "../../src/index.js";
import { toPlaygroundSnippet } from "../../src/plugins/saving/inspector/snippet.js";
import { plain, reportsOf } from "../saving/support.js";
import { census, useNullScene } from "../support/nullScene.js";
import { grid } from "../support/terrains.js";

const host = useNullScene();
const flatAsync = () => host.heightmap(grid(9, 9, () => 0));
const modelsIn = (scene) => scene.meshes.filter(({ name }) => /^(bush|rock) /.test(name));
const survey = (terrain) =>
    terrain.scatterLayers.map(({ seed, _models }) => [seed, ..._models.map((model) => [model.triangles, model.radius])]);

/** Two layers that share a bush, round one of a stretched rock. */
async function plantAsync() {
    const terrain = await flatAsync();
    const bush = await CreateTreeAsync({ species: "bush", seed: 5 }, host.scene);
    const rock = await CreateRockAsync({ seed: 2 }, host.scene);
    rock.mesh.scaling.set(2, 1, 1);
    for (const model of [bush, rock, bush]) terrain.addScatter({ ...model, density: 0.01 });
    return terrain;
}

test("in Node a model has geometry and no textures, and one call frees all of it", async () => {
    const before = census(host.scene);
    const model = await CreateTreeAsync({ species: "bush" }, host.scene);
    const far = model.lods[0].mesh;
    expect(Object.keys(model)).toEqual(["mesh", "lods"]);
    expect([model.mesh.isEnabled(), far.isEnabled(), far.material === model.mesh.material]).toEqual([true, false, true]);
    expect([model.mesh.getTotalIndices() > 4 * far.getTotalIndices(), host.scene.textures]).toEqual([true, []]);
    model.mesh.dispose(false, true);
    expect(census(host.scene)).toEqual(before);
});

test("bad input is refused, and a scene that is disposed meanwhile gets nothing", async () => {
    const create = (options, scene = host.scene) => CreateTreeAsync(options, scene);
    await expect(create({ species: "palm" })).rejects.toThrow(/species.*oak.*palm/);
    await expect(create({ specis: "oak" })).rejects.toThrow(/unknown option "specis"/);
    await expect(create({ seed: NaN })).rejects.toThrow(/seed must be a finite number/);
    await expect(create(undefined)).rejects.toThrow(/takes an object of options/);
    await expect(create({}, null)).rejects.toThrow(/needs a scene/);
    await expect(CreateRockAsync({ species: "oak" } as any, host.scene)).rejects.toThrow(/unknown option "species"/);
    const scene = new Scene(host.engine);
    const making = create({}, scene);
    setTimeout(() => scene.dispose());
    await expect(making).rejects.toThrow(/disposed/);
    expect([scene.meshes, host.scene.meshes]).toEqual([[], []]);
});

test("a save makes its models again in an empty scene, and frees each with its last layer", async () => {
    const terrain = await plantAsync();
    const saved = plain(terrain);
    const scene = new Scene(host.engine);
    const opened = await TerrainSystem.ParseAsync(saved, scene);
    expect([await reportsOf(opened), survey(opened)]).toEqual([[], survey(terrain)]);
    expect(modelsIn(scene).map((mesh) => mesh.isEnabled())).toEqual([false, false, false, false]);

    const again = await TerrainSystem.ParseAsync(plain(opened), new Scene(host.engine));
    expect(survey(again)).toEqual(survey(terrain));

    const copy = await opened.clone("copy").whenLoadedAsync();
    opened.dispose();
    expect([survey(copy), modelsIn(scene).length]).toEqual([survey(terrain), 4]);
    const counts = copy.scatterLayers.map((layer) => (layer.dispose(), modelsIn(scene).length));
    expect(counts).toEqual([4, 2, 0]);
    expect(scene.materials.filter(({ name }) => /^(bush|rock) /.test(name))).toEqual([]);
});

test("models that are in the scene are used and left to the user, and a clone replaces those that were disposed", async () => {
    const terrain = await plantAsync();
    const own = modelsIn(host.scene);
    const opened = await TerrainSystem.ParseAsync(plain(terrain), host.scene);
    expect(modelsIn(host.scene).length).toBe(4);
    opened.dispose();
    expect(own.some((mesh) => mesh.isDisposed())).toBe(false);

    for (const mesh of own) mesh.dispose();
    const copy = await terrain.clone("copy").whenLoadedAsync();
    expect([await reportsOf(copy), survey(copy)]).toEqual([[], survey(terrain)]);
});

test("a damaged recipe is reported, costs only its own layer, and is saved again", async () => {
    const saved = plain(await plantAsync());
    saved.terrain.scatter.pop();
    const damages = [
        [{ kind: "house" }, /kind/],
        [{ species: "constructor" }, /species/],
        [{ seed: "5" }, /seed/],
        [{ level: "length" }, /level/],
        [{ matrix: [1, 2] }, /matrix/],
    ] as const;
    const [good, rock] = saved.terrain.scatter;
    const damaged = damages.map(([change]) => {
        const layer = JSON.parse(JSON.stringify(good));
        Object.assign(layer.levels[0].marks[0].recipe, change);
        return layer;
    });
    saved.terrain.scatter = [...damaged, rock];
    const opened = await TerrainSystem.ParseAsync(saved, new Scene(host.engine));
    const reports = await reportsOf(opened);
    for (const [, cause] of damages) expect(reports).toContainEqual(expect.stringMatching(cause));
    expect(opened.scatterLayers.map(({ seed }) => seed)).toEqual([1]);
    expect(plain(opened).terrain.scatter.slice(0, -1)).toEqual(damaged);
});

test("a snippet has cones only for the user's own models", async () => {
    const terrain = await plantAsync();
    expect(toPlaygroundSnippet(terrain)).not.toMatch(/scatterMesh/);
    terrain.addScatter({ mesh: CreateBox("crate", {}, host.scene), density: 0.01 });
    const [, code] = toPlaygroundSnippet(terrain).match(/scatterMesh: (.*),\n/);
    const scatterMesh = new Function("BABYLON", "scene", `return ${code}`)({ MeshBuilder: { CreateCylinder: () => "cone" } });
    expect([0, 1, 2, 3].map((layer) => scatterMesh("name", layer))).toEqual([undefined, undefined, undefined, "cone"]);
});
