// The bodies of `CreateTreeAsync` and `CreateRockAsync`.
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { VertexData } from "@babylonjs/core/Meshes/mesh.vertexData.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { checkOptionNames } from "../../core/optionNames.js";
import { TerrainError } from "../../core/terrainError.js";
import { canDraw } from "../../scene/canDraw.js";
import { runOnceAsync } from "../../workers/workerPool.js";
import type { WorkerOptions } from "../../workers/workerScripts.js";
import { EnvironmentLight } from "../effects/environmentLight.js";
import { generatedNodes } from "../scatter/nodeLabels.js";
import { LeafPlugin } from "./leafPlugin.js";
import type { GeneratedModel, RockOptions, TreeOptions, TreeSpecies } from "./modelOptions.js";
import type { ModelsWorker } from "./models.worker.js";
import { ModelTextures } from "./modelTextures.js";
import type { PaintedTextures } from "./painting/mips.js";
import { readRecipe, typeOf, type ModelType, type Recipe } from "./recipe.js";
import type { MeshArrays } from "./shapes/meshBuilder.js";

/** The metres beyond which the far level is drawn. */
const FAR_DISTANCES: Record<ModelType, number> = { oak: 50, birch: 50, spruce: 50, pine: 50, bush: 25, rock: 30 };
const TRANSLUCENCY: Record<TreeSpecies, number> = { oak: 1, birch: 1, spruce: 0.4, pine: 0.6, bush: 0.9 };

export function createTreeAsync(options: TreeOptions, scene: Scene): Promise<GeneratedModel> {
    checkOptionNames("CreateTreeAsync", options, ["species", "seed", "workersUrl"]);
    const { species = "oak", seed = 0 } = options;
    return createModelAsync(readRecipe({ kind: "tree", species, seed }), scene, options);
}

export function createRockAsync(options: RockOptions, scene: Scene): Promise<GeneratedModel> {
    checkOptionNames("CreateRockAsync", options, ["seed", "workersUrl"]);
    const { seed = 0 } = options;
    return createModelAsync(readRecipe({ kind: "rock", seed }), scene, options);
}

/** If it rejects, nothing has been added to the scene. */
export async function createModelAsync(recipe: Recipe, scene: Scene, { workersUrl }: WorkerOptions): Promise<GeneratedModel> {
    const type = typeOf(recipe);
    if (!scene?.meshes || scene.isDisposed) throw new TerrainError("A model needs a scene that has not been disposed.");
    const work = new AbortController();
    const disposal = scene.onDisposeObservable.add(() => work.abort(new TerrainError("The scene has been disposed.")));
    try {
        const owner = { signal: work.signal, workersUrl };
        const paintAsync = (): Promise<PaintedTextures> =>
            runOnceAsync<ModelsWorker, PaintedTextures>("models", owner, (worker) => worker.paint(type));
        const textures = canDraw(scene) ? ModelTextures.Of(scene, type, paintAsync) : undefined;
        const building = runOnceAsync<ModelsWorker, MeshArrays[]>("models", owner, (worker) => worker.build(recipe));
        const [levels, pixels] = await Promise.all([building, textures?.pixels]);
        work.signal.throwIfAborted();

        const name = `${type} ${recipe.seed}`;
        const material = createMaterial(name, recipe, scene);
        if (textures && pixels) {
            material.diffuseTexture = textures.get("albedo", pixels).createTexture();
            material.diffuseTexture.hasAlpha = recipe.kind === "tree";
            material.bumpTexture = textures.get("normals", pixels).createTexture();
        }
        const mesh = createMesh(name, levels[0], material);
        const far = createMesh(`${name} far`, levels[1], material);
        far.setEnabled(false);
        [mesh, far].forEach((part, level) => generatedNodes.set(part, { getRecipe: () => savedRecipeOf(part, recipe, level) }));
        mesh.onDisposeObservable.addOnce(() => far.dispose());
        return { mesh, lods: [{ distance: FAR_DISTANCES[type], mesh: far }] };
    } catch (error) {
        throw TerrainError.From(work.signal.reason ?? error, `The ${type} could not be made`);
    } finally {
        disposal.remove(true);
    }
}

/** What a save needs to make one level again, as it stands. A mesh that has been given children is the user's own model. */
function savedRecipeOf(mesh: Mesh, recipe: Recipe, level: number): object | undefined {
    if (mesh.getChildren().length > 0) return undefined;
    const world = mesh.getWorldMatrix();
    return { ...recipe, level, matrix: world.isIdentity() ? undefined : Array.from(world.m) };
}

function createMaterial(name: string, recipe: Recipe, scene: Scene): StandardMaterial {
    const material = new StandardMaterial(name, scene);
    material.specularColor.set(0, 0, 0);
    material.doNotSerialize = true;
    // The normals' red and green lean along u and v. Babylon's tangents point the other way in a left-handed scene.
    material.invertNormalMapX = !scene.useRightHandedSystem;
    material.invertNormalMapY = !scene.useRightHandedSystem;
    new EnvironmentLight(material);
    if (recipe.kind === "rock") return material;
    // Both sides of a card have the crown's normal, so there is no two-sided lighting.
    material.backFaceCulling = false;
    material.alphaCutOff = 0.5;
    new LeafPlugin(material, TRANSLUCENCY[recipe.species]);
    return material;
}

function createMesh(name: string, arrays: MeshArrays, material: StandardMaterial): Mesh {
    const mesh = new Mesh(name, material.getScene());
    Object.assign(new VertexData(), arrays).applyToMesh(mesh);
    mesh.material = material;
    mesh.receiveShadows = true;
    // A scene file could not hold the textures. A terrain's save holds the recipe instead.
    mesh.doNotSerialize = true;
    return mesh;
}
