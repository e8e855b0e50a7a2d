// Cross-fading, sway and impostors. The code of each loads only when a layer asks for it.
import { describe } from "../../core/settings.js";
import { TerrainError } from "../../core/terrainError.js";
import { LIT_MATERIALS } from "../../shadows/receiverPlugin.js";
import type { TerrainContext } from "../../terrain/plugin.js";
import type { ImpostorRenderer } from "./impostors/impostorRenderer.js";
import type { MaterialClass } from "./impostors/impostorMaterial.js";
import type { Model } from "./model.js";
import { materialsOf } from "./modelShape.js";
import type { ScatterLayer } from "./scatterLayer.js";
import type * as Shading from "./shading/index.js";
import type { Sway } from "./shading/sway.js";

/** How a layer is drawn, and the code for that. */
export interface LayerFeatures {
    /** The meshes in use, nearest first. */
    models: Model[];
    /** The distance at which each gives way to the next, or the last to the impostors. */
    swaps: number[];
    shading?: typeof Shading;
    Sway?: typeof Sway;
    impostors?: { Renderer: typeof ImpostorRenderer; Material: MaterialClass };
}

/** A layer needs a new renderer whenever this changes. Any sway but 0 is only a uniform. */
export function featureKeyOf({ sway, impostor }: ScatterLayer): string {
    return `${sway > 0} ${impostor}`;
}

/** The features of a layer that needs no more code, or else `undefined`. */
export function plainFeaturesOf(layer: ScatterLayer): LayerFeatures | undefined {
    const isPlain = layer._models.length === 1 && layer.sway === 0 && layer.impostor === undefined;
    return isPlain ? switchingFeaturesOf(layer) : undefined;
}

/** Levels that switch at once, and no sway or impostors. */
export function switchingFeaturesOf(layer: ScatterLayer): LayerFeatures {
    return { models: layer._models, swaps: layer._plan.appearance.swaps };
}

export async function loadFeaturesAsync(layer: ScatterLayer, { node, onError }: TerrainContext): Promise<LayerFeatures> {
    const { sway, impostor = Infinity } = layer;
    const swaps = layer._plan.appearance.swaps.filter((distance) => distance < impostor);
    const models = layer._models.slice(0, swaps.length + 1);
    const foreign = models.flatMap(materialsOf).find((material) => !LIT_MATERIALS.includes(material.getClassName()));
    if (foreign && (sway > 0 || impostor < Infinity)) {
        const material = `${describe(foreign.name)} is a ${foreign.getClassName()}`;
        onError(
            new TerrainError(
                `Scatter: sway and impostor need Standard or PBR materials, but ${material}. The layer is drawn without them.`,
            ),
        );
    }
    if (foreign) return switchingFeaturesOf(layer);

    const canDraw = Boolean(node.getEngine().getRenderingCanvas());
    const hasImpostors = impostor < layer._plan.appearance.range;
    const [shading, swayCode, impostors] = await Promise.all([
        import("./shading/index.js"),
        sway > 0 ? import("./shading/sway.js") : undefined,
        canDraw && hasImpostors ? loadImpostorsAsync(models.at(-1)!) : undefined,
    ]);
    return { models, swaps: hasImpostors ? [...swaps, impostor] : swaps, shading, Sway: swayCode?.Sway, impostors };
}

async function loadImpostorsAsync(model: Model): Promise<LayerFeatures["impostors"]> {
    const { ImpostorRenderer, loadMaterialClassAsync } = await import("./impostors/impostorRenderer.js");
    return { Renderer: ImpostorRenderer, Material: await loadMaterialClassAsync(model) };
}
