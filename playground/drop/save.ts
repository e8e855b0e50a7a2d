// A save may come from anyone. It gets to run no shader, fetch nothing, and lift no budget.
import { fromPlainJson } from "../../src/plugins/saving/format/plainJson.js";
import type { Setting } from "../../src/core/settings.js";
import { DEFAULT_SOILS } from "../../src/index.js";
import type { SavedTerrain } from "../../src/plugins/saving/savedTerrain.js";
import { SHADOW_OPTIONS, SHADOW_SETTINGS, TERRAIN_SETTINGS } from "../../src/core/terrainSettings.js";
import { WORLDS, type World } from "../worlds.js";

/** The fields of a save that can hold a URL, or a list of them. */
const URL_FIELDS = new Set(["input", "url", "tileMap", "colorMap", "maps", "albedo", "normal", "height", "roughness"]);

export async function worldFromSaveAsync(file: File): Promise<World> {
    const json = await readJsonAsync(file);
    const saved = fromPlainJson({ ...json.terrain, edits: undefined, material: undefined }) as SavedTerrain;
    const url = findUrl(saved);
    if (url !== undefined)
        throw new Error(
            `"${file.name}" needs the file "${url.slice(0, 200)}", and this page fetches nothing for a dropped save.`,
        );

    const terrain = {
        ...json.terrain,
        settings: withinSliders(saved.settings, TERRAIN_SETTINGS),
        shadows: withinSliders(saved.shadows, { ...SHADOW_OPTIONS, ...SHADOW_SETTINGS }),
        // The page plants its own trees again.
        scatter: [],
    };
    const soils = saved.soils ?? DEFAULT_SOILS;
    const hasDefaultSoils = DEFAULT_SOILS.every(({ name }) => soils.some((soil) => soil.name === name));
    const isBare = !(saved.scatter?.length > 0 && hasDefaultSoils);
    return { ...surroundingsOf(saved), isBare, source: undefined, save: { ...json, terrain } };
}

async function readJsonAsync(file: File): Promise<{ terrain: object }> {
    let json: { terrain?: object; asset?: unknown; root?: unknown };
    try {
        json = Object(JSON.parse(await file.text()));
    } catch {
        throw new Error(`"${file.name}" is not valid JSON. It may be cut short.`);
    }
    if (json.asset && json.root) throw new Error(`"${file.name}" is a tileset. Serve its folder, and open it with TilesSource.`);
    // A "$" would make the terrain a wrapper, whose real fields would escape the changes above.
    if (!json.terrain || "$" in Object(json.terrain)) throw new Error(`"${file.name}" is JSON, but not a saved terrain.`);
    return { ...json, terrain: json.terrain };
}

/** The first URL that leads outside the save. */
function findUrl(value: unknown, field = ""): string | undefined {
    if (typeof value === "string") return URL_FIELDS.has(field) && !/^(data|built-in):/.test(value) ? value : undefined;
    if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return undefined;
    for (const [key, part] of Object.entries(value)) {
        const url = findUrl(part, Array.isArray(value) ? field : key);
        if (url !== undefined) return url;
    }
    return undefined;
}

function withinSliders(values: object | undefined, table: Record<string, Setting>): object {
    const entries = Object.entries(values ?? {}).map(([name, value]) => {
        const setting = Object.hasOwn(table, name) ? table[name] : undefined;
        if (!setting || !("slider" in setting) || typeof value !== "number") return [name, value];
        return [name, Math.min(Math.max(value, setting.slider[0]), setting.slider[1])];
    });
    return Object.fromEntries(entries);
}

/** Generated ground has a sea, and an endless world has no whole to look over. */
function surroundingsOf({ source }: SavedTerrain): World {
    if (source?.kind === "voxel") return WORLDS.voxels();
    if (source?.kind !== "procedural") return { hasSea: false };
    return Object(source.options).width === Infinity ? WORLDS.endless() : { hasSea: true };
}
