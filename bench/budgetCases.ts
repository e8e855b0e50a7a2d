// The scene of Pintér's chapter, drawn in the 14 MB that it took there.
import { Color3, Color4 } from "@babylonjs/core/Maths/math.color.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { VertexData } from "@babylonjs/core/Meshes/mesh.vertexData.js";
import { Scene } from "@babylonjs/core/scene.js";
import { MeshSource, TerrainSystem } from "../src/index.js";
import { BUDGET_SETTINGS } from "./budgetSettings.js";
import { chapterMesh } from "./chapterMesh.js";
import type { ViewName } from "./maps.js";
import { viewOn } from "./meshCases.js";
import { Stage, type StageOptions } from "./stage.js";

const VIEWS: ViewName[] = ["corner", "ground", "high"];
const HAZE = new Color3(0.66, 0.76, 0.88);

interface BudgetResult {
    /** The most that buffers, textures and render buffers ever held, from the first frame to the last view. */
    peakBytes: number;
    views: { view: ViewName; bytes: number; geometryBytes: number; overBudget: boolean; picture: string }[];
}

/** Visits the three views with one terrain. Each picture is a JPEG, as a data URL. */
export async function chapterBudget(options: StageOptions & { settings?: object }): Promise<BudgetResult> {
    const stage = await Stage.OpenAsync(options);
    const { scene, sun } = stage;
    const counter = stage.counter!;
    Object.assign(scene, { clearColor: Color4.FromColor3(HAZE), fogColor: HAZE, fogMode: Scene.FOGMODE_EXP, fogDensity: 8e-5 });
    sun.intensity = 1.1;
    scene.getLightByName("sky")!.intensity = 0.5;
    const { positions, indices } = chapterMesh();
    const normals = new Float32Array(positions.length);
    VertexData.ComputeNormals(positions, indices, normals);
    const original = new Mesh("chapter", scene);
    Object.assign(new VertexData(), { positions, indices, normals }).applyToMesh(original);
    const cameras = VIEWS.map((view) => viewOn(original, view));
    stage.look(cameras[0]);
    const settings = { ...BUDGET_SETTINGS, ...options.settings };
    const terrain = await TerrainSystem.CreateAsync("terrain", { source: new MeshSource(original), sun, ...settings }, scene);
    original.dispose();
    counter.watchPeak();

    const views: BudgetResult["views"] = [];
    for (const [index, view] of VIEWS.entries()) {
        stage.look(cameras[index]);
        await stage.settleAsync(terrain);
        stage.render();
        const picture = stage.canvas.toDataURL("image/jpeg", 0.8);
        views.push({
            view,
            bytes: counter.allBytes,
            geometryBytes: counter.geometryBytes,
            overBudget: terrain.stats.overBudget,
            picture,
        });
    }
    return { peakBytes: counter.peakBytes, views };
}
