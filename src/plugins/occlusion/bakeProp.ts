import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { Box } from "../../core/box.js";
import { checkOptionNames } from "../../core/optionNames.js";
import { describe } from "../../core/settings.js";
import { TerrainError } from "../../core/terrainError.js";
import type { TerrainContext } from "../../terrain/plugin.js";
import { TerrainSystem } from "../../terrain/terrainSystem.js";
import { runOnceAsync } from "../../workers/workerPool.js";
import { contextOf } from "../contextOf.js";
import { scatteredPartsOf } from "../scatter/scatteredParts.js";
import { groundAroundAsync, levelGroundUnder } from "./groundAround.js";
import type { OcclusionWorker } from "./occlusion.worker.js";
import type { OcclusionJob, PropShape } from "./occlusionJob.js";
import type { VertexOcclusionOptions } from "./occlusionOptions.js";
import { boxesOf, readProp } from "./readProp.js";
import { darken, setColors } from "./writeColors.js";

/** The number of the latest bake that has written each mesh's colours, since a slow bake may end after a later one. */
const writtenBy = new WeakMap<Mesh, number>();
let bakeCount = 0;

/** The body of `BakeVertexOcclusionAsync`. */
export async function bakePropAsync(
    given: TransformNode | readonly TransformNode[],
    options: VertexOcclusionOptions = {},
): Promise<void> {
    const serial = ++bakeCount;
    const nodes = [given].flat();
    checkNodes(nodes);
    checkOptions(options, nodes);
    const shapes = readProp(nodes);
    const meshes = [...shapes.keys()];
    const { levelGround = meshes.some((mesh) => scatteredPartsOf(mesh).size > 0) } = options;
    const work = new AbortController();
    const scene = nodes[0].getScene();
    const disposal = scene.onDisposeObservable.add(() => work.abort(new TerrainError("The scene has been disposed.")));
    try {
        const context = options.terrain && contextOf(await options.terrain.whenLoadedAsync());
        const job = await createJobAsync([...shapes.values()], levelGround ? "level" : context);
        const owner = { signal: work.signal, workersUrl: options.workersUrl ?? context?.origin.options.workersUrl };
        const lights = await runOnceAsync<OcclusionWorker, Float32Array[]>("occlusion", owner, (worker) =>
            worker.lightVertices(job),
        );
        const changed = meshes.find((mesh, index) => mesh.isDisposed() || mesh.getTotalVertices() !== lights[index].length);
        if (changed) throw new TerrainError(`The mesh ${describe(changed.name)} was disposed or rebuilt during the bake.`);
        meshes.forEach((mesh, index) => applyLight(mesh, lights[index], serial));
    } catch (error) {
        throw TerrainError.From(error, "The occlusion could not be baked");
    } finally {
        disposal.remove(true);
    }
}

function applyLight(mesh: Mesh, light: Float32Array, serial: number): void {
    if (serial < (writtenBy.get(mesh) ?? 0)) return;
    writtenBy.set(mesh, serial);
    const colors = darken(mesh, light);
    for (const { data, meshes } of scatteredPartsOf(mesh)) {
        // A layer keeps the shape that the mesh had when it was added.
        if (data.positions!.length !== 3 * light.length) continue;
        data.colors = colors;
        for (const copy of meshes) setColors(copy, colors);
    }
}

/** Moves the shapes' places to the job's origin, and adds the ground. */
async function createJobAsync(shapes: PropShape[], ground: TerrainContext | "level" | undefined): Promise<OcclusionJob> {
    const boxes = shapes.flatMap(boxesOf);
    const bounds = new Box();
    let contactRange = Number.MIN_VALUE;
    for (const box of boxes) {
        bounds.include(box);
        contactRange = Math.max(contactRange, Math.hypot(box.maxX - box.minX, box.maxY - box.minY, box.maxZ - box.minZ) / 2);
    }
    const origin = { x: bounds.minX, y: bounds.minY, z: bounds.minZ };
    for (const place of shapes.flatMap((shape) => shape.places)) {
        place[12] -= origin.x;
        place[13] -= origin.y;
        place[14] -= origin.z;
    }
    if (ground === "level") return { shapes, contactRange, ground: levelGroundUnder(bounds, contactRange, origin) };
    if (!ground) return { shapes, contactRange, ground: new Float32Array() };
    // The ground is read after the edits that were called before the bake.
    await ground.edits.runAsync(() => {});
    return { shapes, contactRange, ground: await groundAroundAsync(ground, boxes, origin) };
}

function checkNodes(nodes: unknown[]): void {
    const wanted = "BakeVertexOcclusionAsync takes a mesh, a transform node or an array of them";
    if (nodes.length === 0) throw new TerrainError(`${wanted}; got an empty array.`);
    for (const node of nodes) {
        if (!(node instanceof TransformNode)) throw new TerrainError(`${wanted}; got ${describe(node)}.`);
        if ([node, ...node.getDescendants()].some((each) => each instanceof TerrainSystem))
            throw new TerrainError(`${describe(node.name)} is or holds a terrain, which bakes its own occlusion.`);
    }
}

function checkOptions(options: VertexOcclusionOptions, nodes: TransformNode[]): void {
    if (options instanceof TerrainSystem) throw new TerrainError("Give the terrain as an option: { terrain }.");
    checkOptionNames("BakeVertexOcclusionAsync", options, ["terrain", "levelGround", "workersUrl"]);
    const { terrain, levelGround = false } = options;
    if (typeof levelGround !== "boolean")
        throw new TerrainError(`levelGround must be true or false; got ${describe(levelGround)}.`);
    if (terrain !== undefined && !(terrain instanceof TerrainSystem && !terrain.isDisposed()))
        throw new TerrainError(`terrain must be a TerrainSystem that has not been disposed; got ${describe(terrain)}.`);
    const scene = (terrain ?? nodes[0]).getScene();
    const stray = nodes.find((node) => node.getScene() !== scene);
    if (stray) throw new TerrainError(`The mesh ${describe(stray.name)} is in another scene.`);
}
