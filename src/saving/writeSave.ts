import type { Node } from "@babylonjs/core/node.js";
import { toPlainJson } from "../core/formats/saved/plainJson.js";
import { saveEdits } from "../core/formats/saved/savedEdits.js";
import { resolveSettings, type SettingsTable } from "../core/settings.js";
import { TerrainError } from "../core/terrainError.js";
import { DEFAULT_SOILS } from "../material/soils.js";
import { labelOf, withLabel } from "../scatter/nodeLabels.js";
import type { ScatterLayer } from "../scatter/scatterLayer.js";
import type { TerrainRuntime } from "../terrainRuntime.js";
import { SHADOW_OPTIONS, TERRAIN_SETTINGS } from "../terrainSettings.js";
import type { SavedLayer, SavedNames, SavedTerrain } from "./savedTerrain.js";

/** The values that differ from their defaults. */
export function changedSettings<Values>(table: SettingsTable<Values>, values: Readonly<Values>): Partial<Values> {
    const names = (Object.keys(table) as (keyof Values)[]).filter((name) => values[name] !== table[name].default);
    return Object.fromEntries(names.map((name) => [name, values[name]])) as Partial<Values>;
}

function levelsOf({ _options: { mesh, lods = [] } }: ScatterLayer): { distance: number; nodes: Node[] }[] {
    return [{ distance: 0, mesh }, ...lods].map(({ distance, mesh }) => ({ distance, nodes: [mesh].flat() }));
}

function saveLayers(layers: readonly ScatterLayer[]): SavedLayer[] {
    const scattered = layers.flatMap(levelsOf).flatMap(({ nodes }) => nodes);
    return layers.map((layer) => {
        const { _options: options, seed, castShadows, isVisible } = layer;
        const levels = levelsOf(layer).map(({ distance, nodes }) => {
            const ranks = nodes.map((node) => withLabel(labelOf(node), scattered).indexOf(node));
            return { distance, nodes: nodes.map(labelOf), ranks: ranks.some((rank) => rank > 0) ? ranks : undefined };
        });
        return { options: { ...options, mesh: undefined, lods: undefined, seed, castShadows }, levels, isVisible };
    });
}

export function writeSave(
    runtime: TerrainRuntime,
    { sun, soilsFrom }: SavedNames,
    savedUrls: Iterable<[string, string]> = [],
): object {
    const { options, soils, shading, ground } = runtime;
    const hasOwnSoils =
        (options.soils ?? DEFAULT_SOILS) !== DEFAULT_SOILS ||
        soils.atlas.soils.some(({ tileSize }, index) => tileSize !== DEFAULT_SOILS[index]?.tileSize);
    // A server has no generator, and must hand on what it was given.
    const shadows = changedSettings(
        SHADOW_OPTIONS,
        shading.shadows?.generator ?? resolveSettings(SHADOW_OPTIONS, options.shadows ?? {}),
    );
    const saved: SavedTerrain = {
        isRightHanded: runtime.proxy.getScene().useRightHandedSystem,
        source: runtime.parts.describeSource(),
        settings: changedSettings(TERRAIN_SETTINGS, shading.settings),
        soils: soilsFrom !== undefined || hasOwnSoils ? soils.atlas.soils : undefined,
        // Default rules follow the heights, and a map's own copy has its edits in it.
        rules:
            soils.hasDefaultRules &&
            !hasOwnSoils &&
            !(ground.heightField?.readWindow && ground.heightEditor!.field.edits.size > 0)
                ? undefined
                : soils.rules,
        tileMap: options.tileMap,
        splat: options.splat,
        lighting: options.lighting,
        sun: options.sun?.name ?? sun,
        soilsFrom,
        shadows: shading.shadows || Object.keys(shadows).length > 0 ? shadows : undefined,
        checkCollisions: runtime.proxy.checkCollisions || undefined,
        scatter: saveLayers(runtime.scatter.layers),
        edits: saveEdits(ground, soils.paint),
    };
    try {
        return toPlainJson(saved, new Map<string, Uint8Array | string>([...savedUrls, ...runtime.parts.blobs])) as object;
    } catch (error) {
        throw TerrainError.From(error, "The terrain could not be saved");
    }
}
