// Opens a dropped save. It may come from anyone, so it is not allowed to run a shader, fetch a file or raise a budget.
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { fromPlainJson } from "../../src/plugins/saving/format/plainJson.js";
import type { Setting } from "../../src/core/settings.js";
import { DEFAULT_SOILS, type NatureTreeOptions } from "../../src/index.js";
import type { SavedLayer } from "../../src/plugins/scatter/savedScatter.js";
import type { SavedTerrain } from "../../src/plugins/saving/savedTerrain.js";
import { SHADOW_OPTIONS, SHADOW_SETTINGS, TERRAIN_SETTINGS } from "../../src/core/terrainSettings.js";
import { WORLDS, type World } from "../worlds.js";

/** The fields of a save that can hold a URL, or a list of them. */
const URL_FIELDS = new Set(["input", "url", "tileMap", "colorMap", "maps", "albedo", "normal", "height", "roughness"]);

/** The meshes that the demo of version 0.2.0 scattered. */
const DEMO_MESHES = ["conifer", "broadleaf", "boulder", "meadow"];
const NATURE = "terrain.nature";
/** The most trees or rocks a square metre that the Inspector offers. */
const MAX_DENSITY = 0.06;

export async function worldFromSaveAsync(file: File, scene: Scene): Promise<World> {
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
        scatter: withoutDemoLayers(json.terrain.scatter),
        plugins: withModestNature(json.terrain.plugins, saved),
    };
    const soils = saved.soils ?? DEFAULT_SOILS;
    const hasDefaultSoils = DEFAULT_SOILS.every(({ name }) => soils.some((soil) => soil.name === name));
    const hasNature = saved.plugins?.[NATURE] !== undefined;
    const isBare = !hasNature && !(saved.scatter?.length > 0 && hasDefaultSoils);
    // A layer whose mesh is disposed is not drawn, but is kept for later saves. Nor can it take over one of the page's meshes.
    const missingMesh = new TransformNode("missing", scene);
    missingMesh.dispose();
    const hasHour = Object(saved.plugins?.["terrain.sky"]?.data).hour !== undefined;
    return {
        ...surroundingsOf(saved),
        isBare,
        hasHour,
        source: undefined,
        save: { ...json, terrain },
        scatterMesh: () => missingMesh,
    };
}

/** Keeps the species, seed and density of the saved trees and rocks. Their ranges and sizes are the library's own again. */
function withModestNature(plugins: object | undefined, saved: SavedTerrain): object | undefined {
    const entry = saved.plugins?.[NATURE];
    if (!entry) return plugins;
    const { site, parts, trees, rocks } = Object(entry.data);
    const modest = (planting: { options?: NatureTreeOptions; ownSeeds?: number[] } | undefined): object | undefined => {
        if (!planting) return undefined;
        const { species, seed, density } = planting.options ?? {};
        return { options: { species, seed, density: density && Math.min(density, MAX_DENSITY) }, ownSeeds: planting.ownSeeds };
    };
    const data = { site, parts, trees: modest(trees), rocks: modest(rocks) };
    return { ...plugins, [NATURE]: JSON.parse(JSON.stringify({ ...entry, data })) };
}

/** The library's nature takes the place of the old demo's layers. Any other layer is kept. */
function withoutDemoLayers(layers: unknown): SavedLayer[] {
    if (!Array.isArray(layers)) return [];
    const nameOf = (layer: SavedLayer): string => layer?.levels?.[0]?.nodes?.[0];
    const wasPlanted = DEMO_MESHES.every((name) => layers.some((layer) => nameOf(layer) === name));
    return wasPlanted ? layers.filter((layer) => !DEMO_MESHES.includes(nameOf(layer))) : layers;
}

async function readJsonAsync(file: File): Promise<{ terrain: { scatter?: unknown; plugins?: object } }> {
    let json: { terrain?: object; asset?: unknown; root?: unknown };
    try {
        json = Object(JSON.parse(await file.text()));
    } catch {
        throw new Error(`"${file.name}" is not valid JSON. It may be cut short.`);
    }
    if (json.asset && json.root) throw new Error(`"${file.name}" is a tileset. Serve its folder, and open it with TilesSource.`);
    // A "$" field would mark the terrain as an encoded value, whose real fields would escape the changes above.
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

/** Voxel and endless worlds get the starting view of the demo's own. */
function surroundingsOf({ source }: SavedTerrain): World {
    if (source?.kind === "voxel") return WORLDS.voxels();
    return source?.kind === "procedural" && Object(source.options).width === Infinity ? WORLDS.endless() : {};
}
