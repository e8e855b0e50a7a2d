// What the Inspector shows of the terrain's base. Each plugin has a panel of its own.
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { LANDSCAPE_SLIDERS } from "../core/generation/landscapeParams.js";
import { describe, type Setting } from "../core/settings.js";
import { TerrainError } from "../core/terrainError.js";
import { DEFAULT_TILE_SIZE } from "../material/soils.js";
import { LIGHTINGS, type Lighting } from "../material/terrainGraph.js";
import { SHADOW_SETTINGS, TERRAIN_SETTINGS, type SettingGroup } from "../core/terrainSettings.js";
import type { TerrainSystem } from "../terrain/terrainSystem.js";
import { ruleRows } from "./ruleRows.js";
import { thumbnailOf } from "./thumbnails.js";
import {
    button,
    megabytes,
    settingRow,
    text,
    type InspectorGroup,
    type InspectorPanel,
    type InspectorRow,
    type InspectorSection,
} from "../terrain/inspectorRows.js";
import type { TerrainContext } from "../terrain/plugin.js";
import { DebugAidsPlugin } from "./debugAids.js";

const DEGREES = 180 / Math.PI;

function settingRows({ node: terrain, ground }: TerrainContext, group: SettingGroup): InspectorRow[] {
    return Object.entries<Setting>(TERRAIN_SETTINGS).flatMap(([name, setting]) =>
        setting.group === group && (name !== "blockPixels" || ground.edits.blocks) ? settingRow(terrain, name, setting) : [],
    );
}

function soilRows(terrain: TerrainSystem, index: number, signal: AbortSignal): InspectorRow[] {
    const { atlas } = terrain;
    const { name, tileSize = DEFAULT_TILE_SIZE } = atlas.soils[index];
    return [
        { kind: "picture", label: name, url: thumbnailOf(atlas, index, signal) },
        {
            kind: "slider",
            label: "Tile size (m)",
            value: tileSize,
            range: [0.5, 32, 0.5],
            change: (metres) => atlas.setTileSize(name, metres),
        },
    ];
}

function lightRows({ node: terrain, origin }: TerrainContext): InspectorRow[] {
    const { sun } = origin.options;
    const model: InspectorRow = {
        kind: "choice",
        label: "Lighting",
        value: terrain.lighting,
        choices: LIGHTINGS,
        change: (choice) => terrain.setLightingAsync(choice as Lighting),
    };
    const warning: InspectorRow = { kind: "note", label: "Changing this replaces a graph that you have edited." };
    if (!sun) return [model, warning];
    const { x, y, z } = sun.direction;
    const elevation = Math.atan2(-y, Math.hypot(x, z));
    const bearing = Math.atan2(-x, -z);
    const aim = (up: number, around: number): void => {
        sun.direction = new Vector3(-Math.cos(up) * Math.sin(around), -Math.sin(up), -Math.cos(up) * Math.cos(around));
    };
    return [
        model,
        warning,
        {
            kind: "slider",
            label: "Sun elevation (°)",
            value: Math.round(elevation * DEGREES),
            range: [-5, 89, 1],
            change: (degrees) => aim(degrees / DEGREES, bearing),
        },
        {
            kind: "slider",
            label: "Sun bearing (°)",
            value: Math.round(bearing * DEGREES),
            range: [-180, 180, 1],
            change: (degrees) => aim(elevation, degrees / DEGREES),
        },
        settingRow(sun, "intensity", { label: "Sun intensity", default: 1, range: [0, Infinity], slider: [0, 4, 0.05] }),
    ];
}

function shadowRows(context: TerrainContext): InspectorRow[] {
    const { shadows } = context.node;
    if (!shadows) return [{ kind: "note", label: "Give the terrain a sun when you create it, and it casts shadows." }];
    return [
        ...Object.entries<Setting>(SHADOW_SETTINGS).map(([name, setting]) => settingRow(shadows, name, setting)),
        ...settingRows(context, "shadows"),
    ];
}

/** The latest param change that was requested for each terrain. */
const lastChange = new WeakMap<TerrainSystem, Promise<void>>();

/** Changes run one after another, each from the params that are then in use. So a refused value does not fail later changes. */
function changeParamAsync({ node: terrain, generator }: TerrainContext, name: string, value: unknown): Promise<void> {
    const changeAsync = (): Promise<void> => terrain.regenerateAsync({ params: { ...Object(generator!.params), [name]: value } });
    const change = lastChange.get(terrain)?.then(changeAsync, changeAsync) ?? changeAsync();
    lastChange.set(terrain, change);
    return change;
}

function generatorRows(context: TerrainContext): InspectorRow[] {
    const terrain = context.node;
    const { seed, params, defaults } = context.generator!;
    const values: Record<string, unknown> = { ...defaults, ...Object(params) };
    const paramRows = Object.entries(values).flatMap(([label, value]): InspectorRow[] => {
        const change = (next: unknown): Promise<void> => changeParamAsync(context, label, next);
        const range = defaults && LANDSCAPE_SLIDERS[label as keyof typeof LANDSCAPE_SLIDERS];
        if (typeof value === "boolean") return [{ kind: "switch", label, value, change }];
        if (typeof value !== "number") return [];
        return [
            range ? { kind: "slider", label, value, range, isCostly: true, change } : { kind: "number", label, value, change },
        ];
    });
    return [
        { kind: "number", label: "Seed", value: seed, change: (next) => terrain.regenerateAsync({ seed: next }) },
        button("Random seed", () => terrain.regenerateAsync({ seed: Math.ceil(Math.random() * 99999) })),
        ...paramRows,
    ];
}

export function statRows({ stats }: TerrainSystem): InspectorRow[] {
    return [
        text("Triangles", stats.triangles),
        text("Draw calls", stats.drawCalls),
        text("Geometry", megabytes(stats.geometryBytes)),
        text("Textures", megabytes(stats.textureBytes)),
        text("Chunks", stats.chunks),
        text("Pending", stats.pending),
        text("Error in view", `${stats.pixelError.toFixed(1)} px${stats.overBudget ? ", over budget" : ""}`),
    ];
}

function pluginRows({ plugins, onError }: TerrainContext): InspectorRow[] {
    const rows = plugins.inUse.flatMap(({ type, plugin }): InspectorRow[] => {
        try {
            return plugin.inspect ? [{ kind: "heading", label: type.name }, ...plugin.inspect()] : [];
        } catch (error) {
            onError(TerrainError.From(error, `The plugin ${describe(type.name)} failed`));
            return [];
        }
    });
    return rows.length > 0 ? rows : [{ kind: "note", label: "Your own plugins show their rows here." }];
}

const soilGroup: InspectorGroup<string> = {
    title: "Soils",
    items: ({ soils }) => soils.names,
    nameOf: (name) => name,
    rows: (name, { node, soils }, signal) => soilRows(node, soils.names.indexOf(name), signal),
};

const sections: InspectorSection[] = [
    { title: "Level of Detail", rows: (context) => settingRows(context, "detail") },
    {
        title: "Generator",
        appliesTo: ({ generator }) => generator !== undefined,
        rows: generatorRows,
    },
    {
        title: "Soils",
        isCollapsed: true,
        rows: ({ node: terrain }, signal) => terrain.atlas.soils.flatMap((_, index) => soilRows(terrain, index, signal)),
    },
    {
        title: "Soil Rules",
        isCollapsed: true,
        appliesTo: ({ ground }) => ground.sampleHeightsAsync !== undefined,
        rows: ruleRows,
    },
    { title: "Mips and Tiling", isCollapsed: true, rows: (context) => settingRows(context, "tiling") },
    {
        title: "Terrain Lighting",
        isCollapsed: true,
        rows: (context) => [...lightRows(context), ...settingRows(context, "lighting")],
    },
    { title: "Terrain Shadows", isCollapsed: true, rows: shadowRows },
    { title: "Terrain Debug", rows: (context) => [...settingRows(context, "debug"), ...context.use(DebugAidsPlugin).rows] },
    { title: "Terrain Statistics", rows: ({ node }) => statRows(node) },
    { title: "Terrain Plugins", isCollapsed: true, rows: pluginRows },
];

export const basePanel: InspectorPanel = { sections, groups: [soilGroup] };
