// Hands a layer that has impostors to the canopy, which draws its far shadows, floor and colour on the ground.
import type { TerrainContext } from "../../../terrain/plugin.js";
import { CanopyPlugin } from "../../canopy/canopy.js";
import { fitCrown } from "../../canopy/crown.js";
import type { Forest } from "../../canopy/forest.js";
import { presetOf } from "../../effects/preset.js";
import type { ScatterLayer } from "../scatterLayer.js";
import type { ImpostorRenderer } from "./impostorRenderer.js";

/** Returns the call that takes the layer out again. */
export function joinCanopy(layer: ScatterLayer, impostors: ImpostorRenderer, context: TerrainContext): () => void {
    const { rule, appearance } = layer._plan;
    let forest: Forest = {
        rule,
        preset: presetOf(context, layer._preset),
        thinFrom: appearance.thinFrom,
        range: appearance.range,
        crown: fitCrown(layer._models[0].parts.map(({ data }) => data.positions!)),
        color: undefined,
        placed: impostors,
        isPlacing: () => impostors.tileSet.wanted.size > 0,
    };
    return context.use(CanopyPlugin).add(() => {
        const color = forest.color || impostors.isBaking ? undefined : impostors.meanColor;
        if (color) forest = { ...forest, color: color.asArray() };
        return layer.isVisible && layer.castShadows ? forest : undefined;
    });
}
