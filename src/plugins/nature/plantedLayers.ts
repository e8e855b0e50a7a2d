// The scatter layers of the trees, or of the rocks.
import type { TerrainContext } from "../../terrain/plugin.js";
import type { ScatterLayer } from "../scatter/scatterLayer.js";
import type { ScatterOptions } from "../scatter/scatterOptions.js";
import type { PlannedLayer } from "./planLayers.js";

/** What has been changed on a layer since it was added, as in the Inspector. An `impostor` of 0 stands for none. */
export interface LayerChanges {
    isVisible?: boolean;
    castShadows?: boolean;
    sway?: number;
    impostor?: number;
    isDisposed?: boolean;
}

interface Planted {
    name: string;
    layer: ScatterLayer;
    initial: LayerChanges;
}

function settingsOf({ isVisible, castShadows, sway, impostor = 0, isDisposed }: ScatterLayer): LayerChanges {
    return { isVisible, castShadows, sway, impostor, isDisposed };
}

export class PlantedLayers {
    private readonly _planted: Planted[] = [];

    public constructor(private readonly _context: TerrainContext) {}

    public get layers(): ScatterLayer[] {
        return this._planted.map(({ layer }) => layer).filter((layer) => !layer.isDisposed);
    }

    /** By the layer's name. */
    public get changes(): Record<string, LayerChanges> {
        const entries = this._planted.flatMap(({ name, layer, initial }) => {
            const changed = Object.entries(settingsOf(layer)).filter(
                ([key, value]) => value !== initial[key as keyof LayerChanges],
            );
            return changed.length > 0 ? [[name, Object.fromEntries(changed)]] : [];
        });
        return Object.fromEntries(entries);
    }

    public add(planned: PlannedLayer, { mesh, lods }: Pick<ScatterOptions, "mesh" | "lods">, changes: LayerChanges = {}): void {
        const layer = this._context.node.addScatter({ ...planned.options, mesh, lods });
        // Scatter saves the layers of a user's model, since it knows how to find that again.
        layer._isSaved = planned.recipe === undefined;
        layer._preset = planned.preset;
        layer._hasSmallViews = planned.hasSmallViews;
        this.adopt(planned.name, layer);
        const { isVisible = true, castShadows = layer.castShadows, sway, impostor, isDisposed } = changes;
        Object.assign(layer, { isVisible, castShadows });
        if (sway !== undefined) layer.sway = sway;
        if (impostor !== undefined) layer.impostor = impostor || undefined;
        if (isDisposed) layer.dispose();
    }

    /** Takes over a layer that scatter has restored from a save. */
    public adopt(name: string, layer: ScatterLayer): void {
        layer._plan.rule.avoidsFoliage = true;
        this._planted.push({ name, layer, initial: settingsOf(layer) });
    }

    public dispose(): void {
        for (const { layer } of this._planted.splice(0)) layer.dispose();
    }
}
