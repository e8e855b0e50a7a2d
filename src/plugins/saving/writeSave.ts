import { LazyArray } from "./format/lazyArray.js";
import { toDraft, type Draft } from "./format/plainJson.js";
import { saveEdits } from "./format/savedEdits.js";
import { resolveSettings, type SettingsTable } from "../../core/settings.js";
import { DEFAULT_SOILS } from "../../material/soils.js";
import { SHADOW_OPTIONS, TERRAIN_SETTINGS } from "../../core/terrainSettings.js";
import { MaterialSaver } from "./materialSaver.js";
import { DEFAULT_RULES_VERSION, type SavedNames, type SavedTerrain } from "./savedTerrain.js";
import type { TerrainContext } from "../../terrain/plugin.js";
import { firstDefaultRulesAsync } from "./savedSoils.js";
import { savePlugins, type SavedPlugins } from "./savedPlugins.js";

/** The values that differ from their defaults. */
export function changedSettings<Values>(table: SettingsTable<Values>, values: Readonly<Values>): Partial<Values> {
    const names = (Object.keys(table) as (keyof Values)[]).filter((name) => values[name] !== table[name].default);
    return Object.fromEntries(names.map((name) => [name, values[name]])) as Partial<Values>;
}

/** Collects the state of a loaded terrain for a save. It caches packed data, and keeps the unused parts of the opened save. */
export class SaveWriter {
    public readonly material: MaterialSaver;
    /** The plugins' data in the save that the terrain was opened from. */
    public openedPlugins: SavedPlugins | undefined;
    /** The files behind blob URLs. */
    public readonly files: [url: string, file: LazyArray][];
    /** The saved form of a heightmap or a mesh. Those never change, so it is made only once. */
    public fixedSource: Draft | undefined;

    public constructor(private readonly _context: TerrainContext) {
        this.material = new MaterialSaver(_context.material);
        this.files = [..._context.origin.blobs].map(([url, bytes]) => [url, new LazyArray(bytes)]);
    }

    public write({ sun, soilsFrom }: SavedNames, asLoaded: boolean): Draft {
        const { node, origin, soils, shading, ground, plugins } = this._context;
        const { options } = origin;
        const scene = node.getScene();
        const hasOwnSoils =
            (options.soils ?? DEFAULT_SOILS) !== DEFAULT_SOILS ||
            soils.atlas.soils.some(({ tileSize }, index) => tileSize !== DEFAULT_SOILS[index]?.tileSize);
        const omitsRules = soils.hasDefaultRules && !hasOwnSoils;
        // A server has no shadow generator, so it saves the shadow options that it was given.
        const shadows = changedSettings(
            SHADOW_OPTIONS,
            shading.shadows?.generator ?? resolveSettings(SHADOW_OPTIONS, options.shadows ?? {}),
        );
        const saved: Omit<SavedTerrain, "source"> & { source: Draft } = {
            isRightHanded: scene.useRightHandedSystem,
            source: this._writeSource(),
            settings: changedSettings(TERRAIN_SETTINGS, shading.settings),
            soils: soilsFrom !== undefined || hasOwnSoils ? soils.atlas.soils : undefined,
            rules: omitsRules ? undefined : soils.rules,
            defaultRules: omitsRules && soils.rulesFor !== firstDefaultRulesAsync ? DEFAULT_RULES_VERSION : undefined,
            colorMap: options.colorMap,
            tileMap: options.tileMap,
            splat: options.splat,
            lighting: options.lighting,
            material: this.material.save(asLoaded),
            sun: options.sun?.name ?? sun,
            soilsFrom,
            shadows: shading.shadows || Object.keys(shadows).length > 0 ? shadows : undefined,
            checkCollisions: node.checkCollisions || undefined,
            ...savePlugins(plugins, this.openedPlugins),
            edits: saveEdits(ground, soils.paint),
        };
        return toDraft(saved);
    }

    private _writeSource(): Draft {
        if (this.fixedSource) return this.fixedSource;
        const source = this._context.origin.describeSource();
        if (source.kind !== "heightmap" && source.kind !== "mesh") return toDraft(source);
        this.fixedSource = toDraft(source, true);
        return this.fixedSource;
    }
}
