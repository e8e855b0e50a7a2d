import { Ray } from "@babylonjs/core/Culling/ray.js";
import { NullEngine, NullEngineOptions } from "@babylonjs/core/Engines/nullEngine.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Scene } from "@babylonjs/core/scene.js";
import { beforeAll, describe, expect, test } from "@jest/globals";
import { existsSync, readFileSync } from "node:fs";
import { packGlb, unpackGlb } from "../../src/core/formats/tiles/glb.js";
import { decodeTileAsync } from "../../src/core/formats/tiles/decodeTile.js";
import { facingOf } from "../../src/core/mesh/facing.js";
import { TerrainSystem, TilesSource } from "../../src/index.js";
import { startPhysics } from "../support/havok.js";
import { useNullScene } from "../support/nullScene.js";
import { startGltf, useCommand } from "./support.js";
import { innerPoints, survey, toYUp, UTM, worstOf } from "./survey.js";

const { path, run, bake, write, tilesOf } = useCommand();
const host = useNullScene();
// Babylon's scratch matrices keep the precision of the first engine, and a large world needs them as doubles.
beforeAll(() => createLargeWorldEngine().dispose());
const createLargeWorldEngine = () => new NullEngine({ ...new NullEngineOptions(), useHighPrecisionMatrix: true });
const QUICK = ["--no-occlusion", "--threads", "1"];

const clockwise = ({ points, faces }) => ({ points, faces: faces.map((face) => face.toReversed()) });
const yUp = ({ points, faces }) => ({ points: points.map(toYUp), faces });

function objOf({ points, faces }, normal?) {
    const corner = (index) => (normal ? `${index + 1}//1` : index + 1);
    return [
        ...points.map((point) => `v ${point.map((value) => value.toFixed(4)).join(" ")}`),
        normal ? `vn ${normal.join(" ")}` : "",
        ...faces.map((face) => `f ${face.map(corner).join(" ")}`),
    ].join("\n");
}

async function glbOf({ points, faces }, translation = [0, 0, 0], more = {}) {
    const { document, scene, node, primitive, io } = startGltf();
    scene.addChild(node(primitive(points.flat(), faces.flat())).setTranslation(translation as any));
    const { json, data } = unpackGlb(await io.writeBinary(document));
    return packGlb({ ...(json as object), ...more }, data);
}

async function open(out, point, scene = host.scene) {
    const terrain = await TerrainSystem.CreateAsync("survey", { source: new TilesSource(path(out, "tileset.json")) }, scene);
    await terrain.addFocus(Vector3.FromArray(point), 30).whenReadyAsync();
    return terrain;
}

const inLeftHandedScene = ([east, north, height]) => [-east, height, -north];
const heightErrors = (terrain, points) => points.map(([x, y, z]) => terrain.getHeightAtCoordinates(x, z) - y);

describe("which way a surface faces", () => {
    const facing = ({ points, faces }) =>
        facingOf([{ positions: new Float64Array(points.flat()), indices: faces.flat().reverse() }]);
    const UP = { isZUp: false, isFlipped: false };
    const ramp = (degrees, sign = 1) => survey([0, 0, 0], 3, (_, row) => sign * 0.2 * row * Math.tan((degrees * Math.PI) / 180));

    test.each([1, -1])("is told for a hillside that rises to either side (%i)", (sign) => {
        expect(facing(yUp(ramp(50, sign)))).toEqual(UP);
        expect(facing(ramp(30, sign))).toEqual({ isZUp: true, isFlipped: false });
        expect(facing(clockwise(ramp(30, sign)))).toEqual({ isZUp: true, isFlipped: true });
        expect(facing(clockwise(yUp(ramp(30, sign))))).toEqual({ isZUp: false, isFlipped: true });
    });

    test("is told for very rough ground", () => {
        expect(facing(survey([0, 0, 0], 21, (column) => 0.4 * (column % 2))).isZUp).toBe(true);
    });

    test("is told for a wide, thin level whose faces mostly cancel out", () => {
        expect(facing(survey([0, 0, 0], 21, (column) => 1.5 * (column % 2))).isZUp).toBe(true);
    });

    test("is told for steep ground that is taller than it is wide", () => {
        const peaks = survey([0, 0, 0], 21, (column, row) => 3 * (column % 2) + 3 * (row % 2));
        expect(facing(yUp(peaks))).toEqual(UP);
        expect(facing(peaks)).toEqual({ isZUp: true, isFlipped: false });
        expect(facing(clockwise(yUp(peaks)))).toEqual({ isZUp: false, isFlipped: true });
    });

    test("is left alone on a closed rock, a cave, and a cliff that faces x", () => {
        const points = [0, 1, 2, 3].map((corner) => [0, 1, 2].map((axis) => Number(corner === axis + 1)));
        const rock = { points, faces: ["021", "013", "032", "123"].map((face) => [...face].map(Number)) };
        const { points: slope, faces } = survey();
        const cliff = { points: slope.map(([x, y, z]) => [z, x, y]), faces };
        expect([rock, clockwise(rock), cliff].map(facing)).toEqual([UP, UP, UP]);
    });
});

describe("a surface that does not face up", () => {
    const small = survey([0, 0, 0], 9);

    test.each([
        ["z.obj", () => objOf(small, [0, 0, 1]), "--up z"],
        ["both.obj", () => objOf(clockwise(small), [0, 0, -1]), "--up z --flip-faces"],
        ["clockwise.obj", () => objOf(clockwise(yUp(small)), [0, 1, 0]), "--flip-faces"],
        ["z.glb", () => glbOf(small), "--up z"],
    ])("%s is refused, and the advice gives the ground", async (name, make, flags) => {
        write(name, await make());
        const { code, stdout, stderr } = await run("bake", name, "--out", `${name}-out`);
        expect([code, stdout, existsSync(path(`${name}-out`))]).toEqual([3, "", false]);
        expect(/Add (.*); or/.exec(stderr)![1]).toBe(flags);

        await bake(name, `${name}-out`, ...flags.split(" "), ...QUICK);
        const terrain = await open(`${name}-out`, [0, 0, 0]);
        expect(worstOf(heightErrors(terrain, innerPoints(small.points, 9).map(inLeftHandedScene)))).toBeLessThan(2e-4);
        const { normals } = await decodeTileAsync(tilesOf(`${name}-out`)[0].bytes);
        expect(Math.min(...normals.filter((_, at) => at % 4 === 1))).toBeGreaterThan(100);
    });

    test("is baked as it is with --up y, and the summary tells of a ceiling", async () => {
        const { stdout } = await bake(write("roof.obj", objOf(clockwise(yUp(small)))), "roof", "--up", "y", ...QUICK);
        expect(stdout).toMatch(/Facing +down.*add --flip-faces/);
    });

    test("is baked with a needless --up z, and the summary tells of a wall", async () => {
        const { stdout } = await bake(write("wall.obj", objOf(yUp(small))), "wall", "--up", "z", ...QUICK);
        expect(stdout).toMatch(/Facing +sideways.*leave out --up z/);
    });

    test("is baked if it is closed, and the summary tells if it is inside out", async () => {
        const corners = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n";
        write("inside.obj", `${corners}f 1 2 3\nf 1 4 2\nf 1 3 4\nf 2 4 3`);
        expect((await bake("inside.obj", "inside", ...QUICK)).stdout).toMatch(/Facing +inwards.*add --flip-faces/);
        expect((await bake("inside.obj", "inside", "--flip-faces", ...QUICK)).stdout).not.toContain("Facing");
    });

    test("--up takes y or z", async () => {
        const { code, stderr } = await run("bake", "z.obj", "--out", "x", "--up", "x");
        expect([code, stderr]).toEqual([2, expect.stringContaining("--up must be y or z")]);
    });
});

describe("a mesh at UTM coordinates", () => {
    const SIDE = 101;
    const far = survey(UTM, SIDE);
    const probes = innerPoints(far.points, SIDE);
    let summary;
    let step;
    beforeAll(async () => {
        summary = (await bake(write("utm.obj", objOf(far)), "utm", "--up", "z", ...QUICK)).stdout;
        step = Number(/steps of (\S+) m/.exec(summary)![1]);
    });

    test("keeps every triangle, and its offset in the tileset's transform", () => {
        expect(summary).toContain("20,000 at full detail");
        expect(step).toBeLessThan(0.001);
        const { transform } = JSON.parse(readFileSync(path("utm", "tileset.json"), "utf8")).root;
        expect(transform).toEqual([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 512356, 5213467, 1237, 1]);
    });

    test.each([false, true])("is exact for queries, rays and picks (right-handed: %s)", async (isRightHanded) => {
        host.scene.useRightHandedSystem = isRightHanded;
        const points = probes.map(isRightHanded ? toYUp : inLeftHandedScene);
        const terrain = await open("utm", points[0]);
        expect(worstOf(heightErrors(terrain, points))).toBeLessThan(step);
        const rayTo = ([x, y, z]) => new Ray(new Vector3(x - 0.6, y + 8, z), new Vector3(0.6, -8, 0).normalize());
        const miss = (hit, point) => Vector3.Distance(hit, Vector3.FromArray(point));
        expect(worstOf(points.map((point) => miss(terrain.raycast(rayTo(point))!.point, point)))).toBeLessThan(step);
        expect(worstOf(points.map((point) => miss(host.scene.pickWithRay(rayTo(point)).pickedPoint, point)))).toBeLessThan(step);
    });

    test("is drawn where queries find it, when its terrain is moved to zero", async () => {
        const terrain = await open("utm", [0, 0, 0]);
        terrain.position.set(512345, -1234, 5213456);
        host.look([-10, 10, -10], [-11, 0, -11]);
        await host.settle(terrain);
        const errors = terrain
            .getChildMeshes(true, (mesh) => mesh.name.endsWith("chunk") && mesh.isEnabled())
            .flatMap((mesh) => {
                const { vertices } = (mesh as any).chunkShading.data;
                const [x, y, z] = vertices.subarray(4 * 500);
                const point = Vector3.TransformCoordinates(new Vector3(x, y, z).scale(1 / 65535), mesh.computeWorldMatrix(true));
                return heightErrors(terrain, [point.asArray()]);
            });
        expect(errors.length).toBeGreaterThan(1);
        expect(worstOf(errors)).toBeLessThan(step);
    });

    const near = survey();
    test.each([
        ["a node's translation", () => glbOf(yUp(near), toYUp(UTM)), []],
        [
            "CESIUM_RTC",
            () =>
                glbOf(yUp(near), undefined, { extensionsRequired: ["CESIUM_RTC"], extensions: { CESIUM_RTC: { center: UTM } } }),
            ["--exact"],
        ],
        ["CESIUM_RTC with Z up", () => glbOf(near, undefined, { extensions: { CESIUM_RTC: { center: UTM } } }), ["--up", "z"]],
    ])("may be a GLB that is placed by %s", async (_, make, flags) => {
        const { stdout } = await bake(write("placed.glb", await make()), "placed", ...flags, ...QUICK);
        expect(stdout).not.toContain("input's own");
        const points = innerPoints(survey(UTM).points).map(inLeftHandedScene);
        expect(worstOf(heightErrors(await open("placed", points[0]), points))).toBeLessThan(3e-4);
    });

    test("whose file has floats that are coarser than the grid is summed up by those", async () => {
        const { stdout } = await bake(write("coarse.glb", await glbOf(yUp(survey(UTM)))), "coarse", ...QUICK);
        expect(stdout.match(/steps of \S+ m/g)).toEqual(["steps of 0.5 m"]);
    });

    test("has colliders in a large world that are as exact as anywhere", async () => {
        const engine = createLargeWorldEngine();
        const scene = new Scene(engine, { useFloatingOrigin: true });
        const physics = await startPhysics(scene, readFileSync("node_modules/@babylonjs/havok/lib/esm/HavokPhysics.wasm"));
        const points = probes.map(inLeftHandedScene);
        const terrain = await open("utm", points[0], scene);
        terrain.enablePhysics();
        await terrain.addFocus(Vector3.FromArray(points[0]), 30).whenReadyAsync();
        // A ray is cast in the one of Havok's worlds that holds the body it ignores.
        const { body } = physics.ball([points[0][0], points[0][1] + 20, points[0][2]]);
        physics.step(5);
        // Havok's rays can slip through a vertex, so these go beside them.
        const errors = points.map(([vertexX, y, vertexZ]) => {
            const [x, z] = [vertexX + 0.03, vertexZ + 0.05];
            const hit = scene
                .getPhysicsEngine()!
                .raycast(new Vector3(x, y + 5, z), new Vector3(x, y - 5, z), { ignoreBody: body });
            return hit.hitPointWorld.y - terrain.getHeightAtCoordinates(x, z)!;
        });
        engine.dispose();
        // Havok's own mesh shapes stray by as much at the origin.
        expect(worstOf(errors)).toBeLessThan(0.01);
    });
});
