// Queries, rays and physics.
import "@babylonjs/core/Physics/joinedPhysicsEngineComponent.js";
import "@babylonjs/core/Culling/Octrees/octreeSceneComponent.js";
import { Ray } from "@babylonjs/core/Culling/ray.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { GroundMesh } from "@babylonjs/core/Meshes/groundMesh.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { PhysicsMotionType, PhysicsShapeType } from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import { PhysicsAggregate } from "@babylonjs/core/Physics/v2/physicsAggregate.js";
import { PhysicsBody } from "@babylonjs/core/Physics/v2/physicsBody.js";
import { PhysicsShapeHeightField, PhysicsShapeSphere } from "@babylonjs/core/Physics/v2/physicsShape.js";
import { HavokPlugin } from "@babylonjs/core/Physics/v2/Plugins/havokPlugin.js";
import type { Scene } from "@babylonjs/core/scene.js";
import HavokPhysics from "@babylonjs/havok";
import { createRandom } from "../src/core/generation/arithmetic.js";
import { TerrainHit } from "../src/index.js";
import { createOursAsync, type SceneOptions } from "./lodCases.js";
import { heightNear, loadMapAsync, type BenchMap } from "./maps.js";
import { median, Stage } from "./stage.js";
import { gridMesh, prepareStockChunks, prepareStockGround } from "./stock.js";

const POINTS = 100_000;
const BODIES = 200;
const STEP_MS = 1000 / 60;

/** Seeded x and z pairs all over a map. */
function scatteredPoints({ width }: BenchMap, count: number, seed: number): Float64Array {
    const random = createRandom(seed);
    return new Float64Array(2 * count).map(() => (random() - 0.5) * 0.999 * width);
}

/** From 2 to 100 m above the ground to a point on it, anywhere on the map. */
function scatteredRays(map: BenchMap, count: number): Ray[] {
    const [from, to] = [2, 3].map((seed) => scatteredPoints(map, count, seed));
    return Array.from({ length: count }, (_, index) => {
        const [origin, target] = [from, to].map(
            (points) =>
                new Vector3(points[2 * index], heightNear(map, points[2 * index], points[2 * index + 1]), points[2 * index + 1]),
        );
        origin.y += 2 + (index % 99);
        return new Ray(origin, target.subtract(origin).normalize());
    });
}

/** Milliseconds a call, as the median of five passes; and bytes allocated a call. */
function time(count: number, call: (index: number) => unknown): { time: number; bytes: number } {
    const heap = (): number => (performance as unknown as { memory: { usedJSHeapSize: number } }).memory.usedJSHeapSize;
    const passes = Array.from({ length: 5 }, () => {
        const before = heap();
        const start = performance.now();
        for (let index = 0; index < count; index++) call(index);
        return [(performance.now() - start) / count, (heap() - before) / count];
    });
    return { time: median(passes.map(([milliseconds]) => milliseconds)), bytes: median(passes.map(([, bytes]) => bytes)) };
}

/** Milliseconds a pick, with stock's meshes split into whichever number of submeshes suits them best. */
function fastestPick(scene: Scene, rays: Ray[], counts: number[], split: (count: number) => void): number {
    const times = counts.map((count) => {
        split(count);
        const hits = rays.filter((ray) => scene.pickWithRay(ray)?.hit).length;
        if (hits < 0.9 * rays.length)
            throw new Error(`With ${count} submeshes, only ${hits} of ${rays.length} rays hit the ground.`);
        return time(rays.length, (index) => scene.pickWithRay(rays[index])).time;
    });
    return Math.min(...times);
}

export async function queries(options: SceneOptions): Promise<Record<string, number>> {
    const [map, stage] = await Promise.all([loadMapAsync(options.map), Stage.OpenAsync(options)]);
    const { scene } = stage;
    const points = scatteredPoints(map, POINTS, 1);
    const material = new StandardMaterial("stock", scene);
    if (options.contender === "chunks") {
        const meshes = prepareStockChunks(map)(stage, material);
        for (const mesh of meshes) for (const { mesh: level } of mesh.getLODLevels()) level!.isPickable = false;
        const split = (count: number): void => meshes.forEach((mesh) => mesh.subdivide(count));
        return { pick: fastestPick(scene, scatteredRays(map, 100), [1, 16, 64, 256], split) };
    }
    const terrain = options.contender === "ours" ? await createOursAsync(map, stage) : undefined;
    const ground = terrain ?? Object.assign(prepareStockGround(map)(scene) as GroundMesh, { material });
    ground.computeWorldMatrix(true);
    await scene.whenReadyAsync();
    const start = performance.now();
    let sum = ground.getHeightAtCoordinates(1, 1)!;
    const first = performance.now() - start;
    const height = time(POINTS, (index) => {
        sum += ground.getHeightAtCoordinates(points[2 * index], points[2 * index + 1])!;
    }).time;
    if (!terrain) {
        // This comes last, since `optimize` spoils the ground's height queries.
        const optimize = (count: number): void => (ground as GroundMesh).optimize(count);
        return { first, height, sum, pick: fastestPick(scene, scatteredRays(map, 100), [1024, 4096, 16384], optimize) };
    }

    const rays = scatteredRays(map, 10_000);
    const pick = time(rays.length, (index) => scene.pickWithRay(rays[index])).time;
    const hit = new TerrainHit();
    const heights = new Float64Array(POINTS);
    const distances = new Float64Array(rays.length);
    const toRef = time(rays.length, (index) => terrain.raycastToRef(rays[index], hit));
    const batches = [
        time(1, () => terrain.getHeightsAtCoordinatesToRef(points, heights)),
        time(1, () => terrain.raycastManyToRef(rays, distances)),
    ];
    return {
        first,
        height,
        pick,
        sum,
        ray: time(rays.length, (index) => terrain.raycast(rays[index])).time,
        soil: time(2000, (index) => terrain.getSoilAtCoordinates(points[2 * index], points[2 * index + 1])).time,
        batchHeight: batches[0].time / POINTS,
        bytes: Math.max(toRef.bytes, batches[0].bytes / POINTS, batches[1].bytes / rays.length),
    };
}

async function startHavokAsync(scene: Scene): Promise<void> {
    scene.enablePhysics(
        new Vector3(0, -9.81, 0),
        new HavokPlugin(false, await HavokPhysics({ locateFile: (file) => `havok/${file}` })),
    );
}

/** The largest difference between query, ray and collider, visiting the map part by part. */
export async function agreement(options: SceneOptions): Promise<Record<string, number>> {
    const [map, stage] = await Promise.all([loadMapAsync(options.map), Stage.OpenAsync(options)]);
    const { scene } = stage;
    const [terrain] = await Promise.all([createOursAsync(map, stage), startHavokAsync(scene)]);
    const parts = 16;
    const points = scatteredPoints(map, POINTS, 4).map((value) => value / parts);
    const side = map.width / parts;
    let worst = 0;
    for (let part = 0; part < parts * parts; part++) {
        const centre = new Vector3(
            ((part % parts) + 0.5) * side - map.width / 2,
            0,
            (Math.floor(part / parts) + 0.5) * side - map.width / 2,
        );
        const focus = terrain.addFocus(centre, 0.75 * side);
        const physics = terrain.enablePhysics();
        scene._advancePhysicsEngineStep(STEP_MS);
        for (let index = part; index < POINTS; index += parts * parts) {
            // Havok takes 32-bit coordinates, so all three are asked at a point that those can name.
            const [x, z] = [centre.x + points[2 * index], centre.z + points[2 * index + 1]].map(Math.fround);
            const height = terrain.getHeightAtCoordinates(x, z)!;
            const top = new Vector3(x, height + 50, z);
            const collider = scene.getPhysicsEngine()!.raycast(top, new Vector3(x, height - 50, z));
            const ray = terrain.raycast(new Ray(top, Vector3.Down()));
            worst = Math.max(
                worst,
                Math.abs((ray?.point.y ?? Infinity) - height),
                collider.hasHit ? Math.abs(collider.hitPointWorld.y - height) : Infinity,
            );
        }
        focus.dispose();
        physics.dispose();
    }
    return { worst };
}

/** The whole map as one of Havok's own heightfields, whose first row is at +z as the map's is. */
function addHeightfield({ heights, samples, width }: BenchMap, scene: Scene): void {
    const body = new PhysicsBody(new TransformNode("heightfield", scene), PhysicsMotionType.STATIC, false, scene);
    body.shape = new PhysicsShapeHeightField(width, width, samples, samples, heights, scene);
}

/** Time from asking for colliders to the end of the first step; then ten seconds of rolling. */
export async function bodies(options: SceneOptions & { collider?: "mesh" | "heightfield" }): Promise<Record<string, number>> {
    const [map, stage] = await Promise.all([loadMapAsync(options.map), Stage.OpenAsync(options)]);
    const { scene } = stage;
    await startHavokAsync(scene);
    const terrain = await createOursAsync(map, stage);
    await terrain.whenSettledAsync();
    const mesh = options.collider === "mesh" ? gridMesh(map, { left: 0, top: 0, cells: map.samples - 1 }, 1, scene) : undefined;
    const points = scatteredPoints(map, BODIES, 5).map((value) => 0.8 * value);
    const shape = new PhysicsShapeSphere(Vector3.Zero(), 0.5, scene);
    const nodes = Array.from({ length: BODIES }, (_, index) => {
        const node = new TransformNode("ball", scene);
        node.position.set(
            points[2 * index],
            terrain.getHeightAtCoordinates(points[2 * index], points[2 * index + 1])! + 5,
            points[2 * index + 1],
        );
        new PhysicsBody(node, PhysicsMotionType.DYNAMIC, false, scene).shape = shape;
        return node;
    });
    const start = performance.now();
    if (mesh) new PhysicsAggregate(mesh, PhysicsShapeType.MESH, { mass: 0 }, scene);
    else if (options.collider === "heightfield") addHeightfield(map, scene);
    else terrain.enablePhysics();
    scene._advancePhysicsEngineStep(STEP_MS);
    const ready = performance.now() - start;
    const step = time(120, () => scene._advancePhysicsEngineStep(STEP_MS)).time;
    const lost = nodes.filter(({ position: { x, y, z } }) => y < (terrain.getHeightAtCoordinates(x, z) ?? -Infinity)).length;
    return { ready, step, lost };
}
