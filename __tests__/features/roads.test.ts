import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { NodeIO } from "@gltf-transform/core";
import { expect, test } from "@jest/globals";
import { readFileSync } from "node:fs";
import { HeightmapSource, TerrainSystem } from "../../src/index.js";
import { at, PLAIN } from "../editing/support.js";
import { Car } from "../support/car.js";
import { startPhysics } from "../support/havok.js";
import { useNullScene } from "../support/nullScene.js";
import { path, worstStep } from "../support/roads.js";
import { grid } from "../support/terrains.js";

const host = useNullScene();
const open = (height, side = 256, cell = 1) => {
    const heights = grid(side / cell + 1, side / cell + 1, (u, v) => height(u * cell - side / 2, v * cell - side / 2));
    return host.heightmap(heights, { width: side }, PLAIN);
};
const lineOf = (road) => Array.from({ length: 401 }, (_, step) => road.getPointAt(step / 400));
const stepOn = (terrain, lines, maxGrade) =>
    worstStep(lines.map((line) => ({ line, width: 8, maxGrade })), 1, (x, z) => terrain.getHeightAtCoordinates(x, z)).excess; // prettier-ignore

test("a car drives up a mountain road with hairpins and through a junction with no jolt, and feels a step", async () => {
    const physics = await startPhysics(host.scene, readFileSync("node_modules/@babylonjs/havok/lib/esm/HavokPhysics.wasm"));
    const terrain = await open((x, z) => 100 + 0.3 * x + 2 * Math.sin(z / 17) + 0.4 * Math.sin(x * z), 320, 2);
    const valley = await terrain.addFeatureAsync({ kind: "road", width: 8, points: path([-90, -155], [-70, -100], [-110, -10]) });
    const bends = path([-55, -60], [-55, 60], [-42, 74], [-29, 60], [-22, -20], [-9, -34], [4, -20], [10, 100]);
    const junction = valley.getPointAt(0.35);
    const pass = await terrain.addFeatureAsync({ kind: "road", width: 8, points: [{ x: junction.x, z: junction.z }, ...bends] });
    expect(pass.warnings).toEqual([]);
    const route = [...lineOf(valley).slice(10, 140), ...lineOf(pass).slice(0, -5)];
    expect(route.at(-1).y - route[0].y).toBeGreaterThan(20);
    terrain.enablePhysics();
    const smooth = new Car(host.scene, route).drive(physics, 8);
    expect(smooth.hasArrived).toBe(true);
    expect(smooth.farthestOffRoute).toBeLessThan(3);
    expect(smooth.worstJolt).toBeLessThan(2.5);

    // The same measure must feel a step of 0.4 m.
    await terrain.moveSculptingAsync(2);
    await terrain.sculptAsync({ mode: "raise", center: route[70], radius: 6, hardness: 1, amount: 0.4 });
    expect(new Car(host.scene, route.slice(0, 120)).drive(physics, 8).worstJolt).toBeGreaterThan(5);
});

test("a road bridges a river and a lake by itself, clear of the water, and dams neither", async () => {
    const terrain = await open((x, z) => 50 - z / 50 - Math.max(4 - Math.hypot(x - 60, z) / 6, 0));
    await terrain.addFeatureAsync({ kind: "lake", center: { x: 60, z: 0 }, level: 48.5 });
    await terrain.addFeatureAsync({ kind: "river", points: path([-50, -120], [-40, 120]), width: 8, depth: 1.5 });
    const wet = [];
    for (let z = -20; z <= 20; z += 2) for (let x = -70; x <= 90; x++) if (terrain.getWaterAtCoordinates(x, z)) wet.push([x, z]);
    const beds = () => wet.map(([x, z]) => terrain.getHeightAtCoordinates(x, z));
    const before = beds();
    const road = await terrain.addFeatureAsync({ kind: "road", points: path([-120, -8], [120, 4]) });
    expect([road.bridges.length, road.warnings]).toEqual([2, []]);
    expect(wet.length).toBeGreaterThan(400);
    expect(Math.max(...beds().map((height, index) => Math.abs(height - before[index])))).toBeLessThan(0.05);
    for (const { from, to } of road.bridges) {
        const middle = road.getPointAt((from + to) / 2);
        expect(middle.y).toBeGreaterThan(terrain.getWaterAtCoordinates(middle.x, middle.z).level + 1.95);
        for (const { x, y, z } of [road.getPointAt(from), road.getPointAt(to)])
            expect(terrain.getHeightAtCoordinates(x, z)).toBeCloseTo(y, 1);
    }
});

test("a road that is joined keeps its soil, and one that is crossed or covered does not", async () => {
    const soils = ["turf", "tar", "dirt", "sand"].map((name) => ({ name, albedo: Color3.Gray() }));
    const terrain = await host.heightmap(grid(129, 129, () => 0), { width: 256 }, { soils, rules: [] }); // prettier-ignore
    const add = (soil, ...points) => terrain.addFeatureAsync({ kind: "road", width: 8, soil, points: path(...points) });
    const soilsOnMain = (from, to) => {
        const places = Array.from({ length: 5 * (to - from) }, (_, index) => [from + index / 5, 1.95 * (index % 5) - 3.9]);
        return [...new Set(places.map(([x, z]) => terrain.getSoilAtCoordinates(x, z)))];
    };
    await terrain.addFeatureAsync({ kind: "site", soil: "sand", points: path([-20, -20], [20, -20], [20, 30], [-20, 30]) });
    await add("tar", [-120, 0], [120, 0]);
    await add("dirt", [0, 0], [0, 90]);
    await add("sand", [-60, 60], [0, 0]);
    await add("dirt", [120, -20], [20, 0]);
    expect(soilsOnMain(-120, 120)).toEqual(["tar"]);
    expect([-3.9, 3.9].map((x) => terrain.getSoilAtCoordinates(x, 4.1))).toEqual(["dirt", "dirt"]);
    await add("dirt", [-90, -50], [-90, 50]);
    await add("sand", [-70, 0], [-40, 0]);
    expect([soilsOnMain(-93, -87), soilsOnMain(-70, -40)]).toEqual([["dirt"], ["sand"]]);
});

test("exports show features, and a saved stamp gives back its heights the right way round", async () => {
    const soils = [Color3.Green(), Color3.Red(), Color3.Blue()].map((albedo, index) => ({ name: `soil ${index}`, albedo }));
    const slope = grid(33, 33, (u, v) => u / 2 + v / 3);
    const terrain = await host.heightmap(
        slope,
        { width: 128, cellSize: 2 },
        { soils, rules: [{ soil: "soil 2", area: "field" }] },
    );
    const heightmap = new HeightmapSource(grid(5, 5, (u, v) => u + 3 * v), { width: 24 }); // prettier-ignore
    await terrain.addFeatureAsync({ kind: "stamp", heightmap, center: { x: -40, z: -40 } });
    await terrain.addFeatureAsync({ kind: "road", width: 9, soil: "soil 1", points: path([-60, 30], [60, 30]) });
    await terrain.addFeatureAsync({
        kind: "area",
        name: "field",
        edge: 0,
        points: path([11, -51], [51, -51], [51, -11], [11, -11]),
    });
    const places = path([-40, -34], [0, 32], [30, -30], [30, 38]);
    const survey = (ground) => places.map(({ x, z }) => [ground.getHeightAtCoordinates(x, z), ground.getSoilAtCoordinates(x, z)]);
    const expected = survey(terrain).map(([height], index) => [expect.closeTo(height, 2), `soil ${index % 3}`]);

    const { bytes, options } = await terrain.exportHeightmapAsync({ format: "png" });
    const tileMap = `data:image/png;base64,${Buffer.from((await terrain.exportTileMapAsync({ size: 64 })).bytes).toString("base64")}`;
    expect(survey(await host.heightmap(bytes, options, { soils, rules: [], tileMap }))).toEqual(expected);

    const glb = await new NodeIO().readBinary(await terrain.exportGlbAsync({ minX: -64, minZ: -64, maxX: 64, maxZ: 64 }));
    const [primitive] = glb.getRoot().listMeshes()[0].listPrimitives();
    const [positions, colors] = ["POSITION", "COLOR_0"].map((name) => primitive.getAttribute(name));
    const origin = glb.getRoot().listNodes()[0].getTranslation();
    const vertices = Array.from({ length: positions.getCount() }, (_, index) => positions.getElement(index, []).map((part, axis) => part + origin[axis])); // prettier-ignore
    const exported = places.map(({ x, z }) => {
        const index = vertices.findIndex((vertex) => vertex[0] === -x && vertex[2] === z);
        const [red, , blue] = colors.getElement(index, []);
        return [vertices[index][1], `soil ${Math.round(red + 2 * blue)}`];
    });
    expect(exported).toEqual(expected);

    const opened = await TerrainSystem.ParseAsync(JSON.parse(JSON.stringify(terrain.serialize())), host.scene, "");
    const saved = opened.features[0].options.heightmap;
    await opened.features[0].updateAsync({ heightmap: new HeightmapSource(saved.input, saved.options) });
    expect(survey(opened)).toEqual(expected);
});

test("stamps, roads and sites are placed in the world on a turned and scaled terrain, and a stamp lies as the brush lays it", async () => {
    const terrain = await open((x, z) => 10 + x / 9 + Math.sin(z / 5), 64);
    terrain.position.set(30, -4, 7);
    terrain.scaling.set(2, 3, 2);
    terrain.rotationQuaternion = Quaternion.FromEulerAngles(0, 0.6, 0);
    const survey = () => Array.from({ length: 900 }, (_, index) => terrain.getHeightAtCoordinates(2 * (index % 30), 2 * Math.floor(index / 30) - 22)); // prettier-ignore
    const source = survey();
    const image = grid(140, 131, (u, v) => (u === 9 ? NaN : u / 7 - v / 11));
    const heightmap = new HeightmapSource(image, { width: 50, depth: 30 });
    for (const mode of ["add", "set", "max", "min"]) {
        const options = { heightmap, mode, center: at(28, 22, 5), rotation: 1.1, hardness: 0.5 };
        await terrain.stampAsync(options);
        const brushed = survey();
        expect(brushed).not.toEqual(source);
        await terrain.undoAsync();
        const stamp = await terrain.addFeatureAsync({
            kind: "stamp",
            ...options,
            center: mode === "add" ? { x: 0, z: 0 } : at(0, 0, 0),
        });
        await stamp.updateAsync({ center: options.center });
        expect(survey()).toEqual(brushed.map((height) => expect.closeTo(height, 3)));
        await stamp.removeAsync();
        expect(survey()).toEqual(source);
    }
    await terrain.addFeatureAsync({ kind: "site", y: 33, points: path([10, 20], [30, 20], [30, 35]) });
    expect(terrain.getHeightAtCoordinates(25, 24)).toBeCloseTo(33, 4);
    await terrain.addFeatureAsync({ kind: "road", points: path([0, 24, -10], [60, 30, -10]) });
    expect(terrain.getHeightAtCoordinates(40, -8)).toBeCloseTo(28, 2);
});

test("a flattened path has no step at a bend, and no bump where it joins an earlier one", async () => {
    const terrain = await open((x, z) => 100 + Math.sin(x / 3) + Math.cos(z / 4));
    const leg = (degrees, from, grade) => from.add(at(Math.cos((degrees * Math.PI) / 180), grade, Math.sin((degrees * Math.PI) / 180)).scale(110)); // prettier-ignore
    const corner = at(0, 100, 0);
    for (const degrees of [45, 90, 135]) {
        const points = [leg(180, corner, -0.1), corner, leg(degrees, corner, 0.1)];
        await terrain.flattenPathAsync({ points, width: 8 });
        expect(stepOn(terrain, [points], 0.1)).toBeLessThan(0.02);
        for (const { x, y, z } of [corner, Vector3.Lerp(corner, points[2], 0.98)])
            expect(terrain.getHeightAtCoordinates(x, z)).toBeCloseTo(y, 1);
        await terrain.undoAsync();
    }
    // Over a summit the legs agree, so even the sharpest bend keeps its heights.
    for (const degrees of [90, 135, 170, 180]) {
        const points = [leg(180, corner, -0.1), corner, leg(degrees, corner, -0.1)];
        await terrain.flattenPathAsync({ points, width: 8 });
        expect(stepOn(terrain, [points], 0.1)).toBeLessThan(0.02);
        for (let x = -100; x <= 0; x++) expect(Math.abs(terrain.getHeightAtCoordinates(x, 0) - 100 - x / 10)).toBeLessThan(0.15);
        await terrain.undoAsync();
    }
    const main = [leg(180, corner, -0.1), leg(0, corner, 0.1)];
    await terrain.flattenPathAsync({ points: main, width: 8 });
    const surveyMain = () => Array.from({ length: 900 }, (_, index) => terrain.getHeightAtCoordinates((index % 100) - 50, Math.floor(index / 100) - 4)); // prettier-ignore
    const before = surveyMain();
    for (const points of [
        [corner, leg(90, corner, 0.05)],
        [leg(-90, corner, 0), leg(90, corner, 0)],
        [leg(35, corner, 0.06), corner],
    ]) {
        // prettier-ignore
        await terrain.flattenPathAsync({ points, width: 8 });
        expect(surveyMain()).toEqual(before);
        expect(stepOn(terrain, [main, points], 0.1)).toBeLessThan(0.02);
        await terrain.undoAsync();
    }
});
