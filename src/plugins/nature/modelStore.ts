import type { TerrainContext } from "../../terrain/plugin.js";
import type { GeneratedModel } from "../models/modelOptions.js";
import type { Recipe } from "../models/recipe.js";
import { releaseWithLastLayer } from "../models/releaseModel.js";
import { allAsync } from "./allAsync.js";

/** Makes each model once, and frees those that no layer uses any more. */
export class ModelStore {
    private readonly _models = new Map<string, GeneratedModel>();

    public constructor(private readonly _context: TerrainContext) {}

    public async makeAsync(recipes: readonly Recipe[]): Promise<void> {
        const missing = new Map(recipes.map((recipe) => [JSON.stringify(recipe), recipe]));
        for (const key of this._models.keys()) missing.delete(key);
        if (missing.size === 0) return;
        const { createModelAsync } = await import("../models/createModel.js");
        const { node, origin } = this._context;
        const making = [...missing].map(async ([key, recipe]) => {
            const model = await createModelAsync(recipe, node.getScene(), origin.options);
            // It would stand at the origin until its layer is added.
            model.mesh.setEnabled(false);
            this._models.set(key, model);
        });
        await allAsync(making);
    }

    public get(recipe: Recipe): GeneratedModel {
        return this._models.get(JSON.stringify(recipe))!;
    }

    public freeUnused(): void {
        const used = new Set(this._context.node.scatterLayers.flatMap((layer) => layer._options.mesh));
        for (const [key, model] of this._models) {
            if (used.has(model.mesh)) continue;
            this._models.delete(key);
            const release = releaseWithLastLayer(model);
            release();
        }
    }
}
