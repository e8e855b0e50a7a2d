import type { Node } from "@babylonjs/core/node.js";
import { toPlainJson } from "../core/formats/saved/plainJson.js";
import { saveEdits } from "../core/formats/saved/savedEdits.js";
import { resolveSettings, type SettingsTable } from "../core/settings.js";
import { TerrainError } from "../core/terrainError.js";
import { DEFAULT_SOILS } from "../material/soils.js";
import type { ScatterLayer } from "../scatter/scatterLayer.js";
import type { TerrainRuntime } from "../terrainRuntime.js";
import { SHADOW_OPTIONS, TERRAIN_SETTINGS } from "../terrainSettings.js";
import type { SavedLayer, SavedTerrain } from "./savedTerrain.js";

/** Names alone are often alike, as the root of every glTF is. */
export function labelOf(node: Node): string {
    return [node, ...node.getDescendants().slice(0, 3)].map(({ name }) => name).join("/");
}

/** The values that differ from their defaults. */
function changedSettings<Values>(table: SettingsTable<Values>, values: Readonly<Values>): Partial<Values> {
    const names = (Object.keys(table) as (keyof Values)[]).filter((name) => values[name] !== table[name].default);
    return Object.fromEntries(names.map((name) => [name, values[name]])) as Partial<Values>;
}

function saveLayer({ _options: options, seed, castShadows, isVisible }: ScatterLayer): SavedLayer {
    const { mesh, lods = [], ...plain } = options;
    const levels = [{ distance: 0, mesh }, ...lods].map((level) => ({
        distance: level.distance,
        nodes: [level.mesh].flat().map(labelOf),
    }));
    return { options: { ...plain, seed, castShadows }, levels, isVisible };
}

export function writeSave(
    runtime: TerrainRuntime,
    lenderName: string | undefined,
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
        soils: lenderName !== undefined || hasOwnSoils ? soils.atlas.soils : undefined,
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
        sun: options.sun?.name,
        soilsFrom: lenderName,
        shadows: shading.shadows || Object.keys(shadows).length > 0 ? shadows : undefined,
        checkCollisions: runtime.proxy.checkCollisions || undefined,
        scatter: runtime.scatter.layers.map(saveLayer),
        edits: saveEdits(ground, soils.paint),
    };
    try {
        return toPlainJson(saved, new Map<string, Uint8Array | string>([...savedUrls, ...runtime.parts.blobs])) as object;
    } catch (error) {
        throw TerrainError.From(error, "The terrain could not be saved");
    }
}
