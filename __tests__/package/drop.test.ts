import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { Tools } from "@babylonjs/core/Misc/tools.js";
import { afterEach, describe, expect, jest, test } from "@jest/globals";
import { encode } from "fast-png";
import { Drops } from "../../playground/drop/drops.js";
import { worldFromDropAsync } from "../../playground/drop/worldFromDrop.js";
import { TerrainLoader } from "../../playground/terrainLoader.js";
import { packGlb } from "../../src/core/formats/tiles/glb.js";
import { HeightmapSource } from "../../src/index.js";
import { heightsOf, hills, startGltf } from "../bake/support.js";
import { survey, toYUp, UTM } from "../bake/survey.js";
import { pause, useNullScene } from "../support/nullScene.js";
import { savingPanel } from "../../src/plugins/saving/inspector/panel.js";
import { contextOf } from "../support/context.js";

const host = useNullScene();
afterEach(() => void jest.restoreAllMocks());

/** Stands in for the demo's page. */
function openPage() {
    const page: any = {
        async showAsync(drop) {
            const loaded = await page.loader.loadAsync(worldFromDropAsync(drop, host.scene));
            Object.assign(page, loaded);
            return loaded !== undefined;
        },
        report: (message, questions) => Object.assign(page, { message, questions }),
        drop: (...files) => page.drops.dropAsync(files.map(([name, content]) => new File([content], name))),
        /** Width, the lowest and highest ground, and depth. */
        size() {
            expect(page.message).toBe("");
            const { min, max } = page.terrain.getBounds();
            return [max.x - min.x, min.y, max.y, max.z - min.z].map((metres) => Math.round(metres * 10) / 10 + 0);
        },
    };
    return Object.assign(page, { drops: new Drops(page), loader: new TerrainLoader(host.scene) });
}

const METRES = heightsOf(9, 9, (x) => 800 + 10 * x);
const LEVELS = Uint16Array.from(heightsOf(9, 9, (x) => (65535 * x) / 8));
const PNG = encode({ width: 9, height: 9, data: LEVELS, depth: 16, channels: 1 });

describe("a heightmap", () => {
    test.each(["a.r32", "a.raw"])("of floats in metres, %s, is not multiplied by the panel's height", async (name) => {
        const page = openPage();
        await page.drop([name, METRES]);
        await page.drops.changeAsync({ maxHeight: 50 });
        expect(page.size()).toEqual([8000, 800, 880, 8000]);
    });

    test("of levels takes the panel's scale, and its questions are asked until the answers fit", async () => {
        const page = openPage();
        await page.drop(["a.r16", LEVELS.slice(0, 45)]);
        expect(page.questions).toEqual(["columns", "rows"]);
        await page.drops.answerAsync({ columns: 1, rows: 5 });
        expect([page.message, page.questions]).toEqual([expect.stringContaining("columns"), ["columns", "rows"]]);
        await page.drops.answerAsync({ columns: 9, rows: 5 });
        expect([page.size(), page.questions]).toEqual([[8000, 0, 1000, 4000], []]);
    });

    test("of floats from 0 to 1 is asked for its range, which the panel can then change", async () => {
        const page = openPage();
        await page.drop(["a.r32", heightsOf(9, 9, (x) => x / 8)]);
        expect(page.questions).toEqual(["minHeight", "maxHeight"]);
        await page.drops.answerAsync({ minHeight: 10, maxHeight: 20 });
        await page.drops.changeAsync({ maxHeight: 30 });
        expect(page.size()).toEqual([8000, 10, 30, 8000]);
    });

    test("that is bad does not replace the last good one", async () => {
        const page = openPage();
        await page.drop(["good.png", PNG]);
        await page.drop(["bad.png", PNG.slice(0, 50)]);
        expect(page.message).toContain("bad.png");
        await page.drops.changeAsync({ width: 100 });
        expect(page.size()).toEqual([100, 0, 1000, 100]);
    });

    test("that is bad leaves a world that is still loading alone, and a good one cancels it", async () => {
        const page = openPage();
        const loadDuring = async (content) => {
            let finish;
            const loading = page.loader.loadAsync(
                new Promise((resolve) => {
                    finish = resolve;
                }),
            );
            await page.drop(["a.png", content]);
            finish({ source: new HeightmapSource(PNG, { width: 50, maxHeight: 5 }) });
            return loading;
        };
        expect((await loadDuring(PNG.slice(0, 50))).terrain.getBounds().max.x).toBe(25);
        expect(page.message).toContain("a.png");
        expect(await loadDuring(PNG)).toBeUndefined();
    });

    test("that is still loading takes a new width, and is not replaced by the one before", async () => {
        const page = openPage();
        await page.drop(["old.png", PNG]);
        await Promise.all([page.drop(["new.r32", METRES]), page.drops.changeAsync({ width: 100 })]);
        expect(page.size()).toEqual([100, 800, 880, 100]);
    });

    test("takes its size from a sidecar", async () => {
        const page = openPage();
        await page.drop(["a.pgw", "5\n0\n0\n-5\n500000\n5000000\n"], ["a.png", PNG]);
        expect(page.size()).toEqual([40, 0, 1000, 40]);
    });
});

describe("a model", () => {
    const slope = (origin?) => survey(origin, 3, (column) => 0.02 * column);
    function modelOf({ points, faces }) {
        const { document, scene, node, primitive, io } = startGltf();
        scene.addChild(node(primitive(points.flat(), faces.flat())));
        return { glb: () => io.writeBinary(document), gltf: () => io.writeJSON(document, { basename: "my hill" }) };
    }
    const upright = () => modelOf({ ...slope(), points: slope().points.map(toYUp) });
    function expectGround(page) {
        expect(page.size()).toEqual([400, 0, 40, 400]);
        // East is -x, as in Babylon's import.
        expect(page.terrain.getHeightAtCoordinates(-100, 7)).toBeCloseTo(30, 1);
        expect(
            page.terrain.createRegionMesh({ minX: -9, maxX: 9, minZ: -9, maxZ: 9 }).getVerticesData("normal")[1],
        ).toBeGreaterThan(0.9);
    }

    test("with Z up, wound clockwise, is turned, unless the panel says that Y is up", async () => {
        const page = openPage();
        await page.drop(["z.glb", await modelOf({ ...slope(), faces: slope().faces.map((face) => face.toReversed()) }).glb()]);
        expectGround(page);
        expect(page.world.note).toMatch(/Z up and is wound clockwise/);
        await page.drops.changeAsync({ modelUp: "y" });
        expect(page.size()).toEqual([400, 0, 400, 40]);
    });

    test("may be an OBJ file at UTM coordinates", async () => {
        const { points, faces } = slope(UTM);
        const lines = [
            ...points.map((point) => `v ${point.join(" ")}`),
            ...faces.map((face) => `f ${face.map((at) => at + 1).join(" ")}`),
        ];
        const page = openPage();
        await page.drop(["site.obj", lines.join("\n")]);
        expectGround(page);
    });

    test("may be a .gltf with its buffer beside it or within it", async () => {
        const { json, resources } = await upright().gltf();
        const [[name, bytes]] = Object.entries(resources);
        const page = openPage();
        await page.drop(["a.gltf", JSON.stringify(json)]);
        expect(page.message).toContain(`"${name}". Drop the two files together`);
        await page.drop([name, bytes.slice(0, 20)], ["a.gltf", JSON.stringify(json)]);
        expect(page.message).toContain("cut short");
        await page.drop([name, bytes], ["a.gltf", JSON.stringify(json)]);
        expectGround(page);
        json.buffers![0].uri = `data:application/octet-stream;base64,${Buffer.from(bytes).toString("base64")}`;
        await page.drop(["a.gltf", JSON.stringify(json)]);
        expectGround(page);
    });

    test.each([
        ["cut.glb", async () => (await upright().glb()).slice(0, -30), /"cut.glb".*cut short, at \d+ of \d+ bytes/],
        ["cut.gltf", () => '{"asset":', /"cut.gltf".*JSON is damaged or cut short/],
        [
            "draco.glb",
            () => packGlb({ asset: { version: "2.0" }, extensionsRequired: ["KHR_draco_mesh_compression"] }, new Uint8Array()),
            /bake/,
        ],
        ["hill.fbx", () => "Kaydara", /Export it as GLB/],
    ])("%s gets a true message", async (name, make, message) => {
        const page = openPage();
        await page.drop([name, await make()]);
        expect(page.message).toMatch(message);
    });
});

describe("what the Inspector wrote", () => {
    const heights = heightsOf(33, 17, (x, z) => (Math.hypot(x - 16, z - 8) < 2 ? NaN : hills(x, z) - 25));
    const create = () => host.heightmap({ heights, columns: 33, rows: 17 }, { width: 96.5, depth: 20 });
    const probe = (terrain) => [-40, -13, 0, 31].flatMap((x) => [-9, 0, 6].map((z) => terrain.getHeightAtCoordinates(x, z)));

    test.each(["Save", "Export heights as PNG", "Export heights as RAW", "Export nearby ground as GLB"])(
        "comes back at its own scale: %s",
        async (label) => {
            const terrain = await create();
            await terrain.sculptAsync({ mode: "raise", center: new Vector3(31, 0, 6), radius: 8 });
            const download = jest.spyOn(Tools, "Download").mockImplementation(() => {});
            const rows: any[] = savingPanel.createTool(host.scene, () => undefined).rows(contextOf(terrain));
            await rows.find((row) => row.label === label).change();
            const [blob, name] = download.mock.lastCall!;
            const page = openPage();
            await page.drop([name.replace(/\.\w+$/, " (1)$&"), blob]);
            expect(page.message).toBe("");
            expect(probe(terrain)).toContain(undefined);
            expect(probe(page.terrain)).toEqual(probe(terrain).map((height) => height && expect.closeTo(height, 2)));
        },
    );

    test("comes back with trees to plant again, if it was the demo's island", async () => {
        const terrain = await host.procedural({ width: 200, seed: 5 });
        terrain.addScatter({ mesh: CreateBox("tree", {}, host.scene), density: 0.001, height: [-Infinity, 40] });
        const page = openPage();
        await page.drop(["island.json", JSON.stringify(terrain.serialize())]);
        expect([page.message, page.world.isBare]).toEqual(["", false]);
        expect(page.terrain.source.options).toMatchObject({ width: 200, seed: 5 });
    });

    test.each([
        [["tree"], ["tree"]],
        [["boulder"], ["boulder"]],
        [["conifer", "broadleaf", "boulder", "meadow", "tree"], ["tree"]],
    ])("that scatters %j keeps the layers %j for later saves", async (names, kept) => {
        const terrain = await create();
        for (const name of names)
            terrain.addScatter({ mesh: CreateBox(name, {}, host.scene), density: 0.001, height: [-Infinity, 40] });
        const save = JSON.parse(JSON.stringify(terrain.serialize()));
        const page = openPage();
        await page.drop(["a.json", JSON.stringify(save)]);
        const errors: string[] = [];
        page.terrain.onErrorObservable.add(({ message }) => errors.push(message));
        const layers = save.terrain.scatter.filter(({ levels }) => kept.includes(levels[0].nodes[0]));
        expect(layers).toHaveLength(1);
        expect(JSON.parse(JSON.stringify(page.terrain.serialize())).terrain.scatter).toEqual(layers);
        await pause(20);
        expect(errors).toEqual([expect.stringContaining(`"${kept[0]}", which is not in the scene`)]);
    });

    test("can fetch nothing and lift no budget, if a stranger has changed it", async () => {
        const save = (await create()).serialize();
        const page = openPage();
        const dropWith = (changes) =>
            page.drop(["a.json", JSON.stringify({ ...save, terrain: { ...save.terrain, ...changes } })]);
        for (const changes of [
            { tileMap: "map.png" },
            { splat: { maps: ["map.png"] } },
            { soils: [{ name: "grass", albedo: "map.png" }] },
            { source: { kind: "tiles", url: "map.png", options: {} } },
            { source: { kind: "heightmap", input: "map.png", options: {} } },
        ]) {
            await dropWith(changes);
            expect(page.message).toContain('needs the file "map.png"');
        }
        await dropWith({ settings: { memoryBudgetMB: 1e6 } });
        expect(page.terrain.memoryBudgetMB).toBeLessThan(1e4);
    });

    test("comes back with its nature, no thicker and no farther than the page allows", async () => {
        const terrain = await create();
        await terrain.addNatureAsync({ sky: { hour: 7 }, rocks: false, trees: { species: "birch", density: 5, range: 9e4 } });
        const page = openPage();
        await page.drop(["a.json", JSON.stringify(terrain.serialize())]);
        const { sky, sea, trees, rocks } = await page.terrain.addNatureAsync({ sky: true });
        expect([page.world.isBare, page.world.hasHour, sky.hour, sea.seaLevel, rocks]).toEqual([false, true, 7, 0, []]);
        expect(trees[0]._options).toMatchObject({ density: 0.06, mesh: [{ name: "birch 0" }] });
        expect(trees[0]._options.range).toBeLessThan(2e4);
    });
});
