// Makes again the trees and rocks that a save scatters and that the scene does not have.
import { Matrix } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { describe } from "../../core/settings.js";
import { TerrainError } from "../../core/terrainError.js";
import type { TerrainContext } from "../../terrain/plugin.js";
import { readRecipe, type Recipe } from "../models/recipe.js";
import { releaseWithLastLayer } from "../models/releaseModel.js";
import type { ReadLayer } from "../scatter/savedScatter.js";

/** A model takes a worker for a moment and about half a megabyte, from a few bytes of a save. */
const MAX_MODELS = 100;
const MODELS_AT_ONCE = 4;

/** One of a model's two meshes, as a save wants it. */
interface WantedMesh {
    name: string;
    matrix: Matrix;
    /** The places in the layers' lists of nodes that it fills. */
    gaps: { nodes: (TransformNode | undefined)[]; index: number }[];
}

interface WantedModel {
    recipe: Recipe;
    /** The near and the far level. */
    meshes: (WantedMesh | undefined)[];
}

/** Fills the gaps in `layers`. A model that cannot be made is reported, and its layer stays missing. */
export async function remakeModelsAsync(layers: readonly ReadLayer[], context: TerrainContext): Promise<void> {
    const report = (error: unknown): void => context.onMissing(TerrainError.From(error, "A saved model could not be made"));
    const wanted: WantedModel[] = [];
    for (const layer of layers) {
        try {
            listGaps(layer, wanted);
        } catch (error) {
            report(error);
        }
    }
    while (wanted.length > 0 && !context.lifetime.aborted) {
        const batch = wanted.splice(0, MODELS_AT_ONCE);
        await Promise.all(batch.map((model) => makeAsync(model, context).catch(report)));
    }
}

/** Layers that shared a model share it again. */
function listGaps({ saved, found }: ReadLayer, wanted: WantedModel[]): void {
    found.forEach((nodes, layerLevel) => {
        const { marks, nodes: names } = saved.levels[layerLevel];
        nodes.forEach((node, index) => {
            const source = marks?.[index]?.recipe;
            if (!source || (node && !node.isDisposed?.())) return;
            const recipe = readRecipe(Object(source));
            const { level, matrix } = readPlacing(Object(source));
            const fits = (model: WantedModel): boolean =>
                JSON.stringify(model.recipe) === JSON.stringify(recipe) && (model.meshes[level]?.matrix.equals(matrix) ?? true);
            if (!wanted.some(fits)) {
                if (wanted.length === MAX_MODELS) throw new TerrainError(`A save can make at most ${MAX_MODELS} models.`);
                wanted.push({ recipe, meshes: [] });
            }
            const { meshes } = wanted.find(fits)!;
            meshes[level] ??= { name: String(names[index]), matrix, gaps: [] };
            meshes[level].gaps.push({ nodes, index });
        });
    });
}

function readPlacing({ level, matrix }: Record<string, unknown>): { level: number; matrix: Matrix } {
    if (level !== 0 && level !== 1) throw new TerrainError(`A saved model's level must be 0 or 1; got ${describe(level)}.`);
    if (matrix === undefined) return { level, matrix: Matrix.Identity() };
    if (!Array.isArray(matrix) || matrix.length !== 16 || !matrix.every(Number.isFinite))
        throw new TerrainError(`A saved model's matrix must be 16 finite numbers; got ${describe(matrix)}.`);
    return { level, matrix: Matrix.FromArray(matrix) };
}

async function makeAsync({ recipe, meshes: wanted }: WantedModel, { node, origin, lifetime }: TerrainContext): Promise<void> {
    const { createModelAsync } = await import("../models/createModel.js");
    const model = await createModelAsync(recipe, node.getScene(), origin.options);
    const meshes: Mesh[] = [model.mesh, model.lods[0].mesh];
    const release = releaseWithLastLayer(model);
    if (lifetime.aborted) return release();
    lifetime.addEventListener("abort", release);
    meshes.forEach((mesh, level) => {
        mesh.setEnabled(false);
        if (!wanted[level]) return;
        const { name, matrix, gaps } = wanted[level];
        mesh.name = name;
        mesh.setPreTransformMatrix(matrix);
        for (const { nodes, index } of gaps) nodes[index] = mesh;
    });
}
