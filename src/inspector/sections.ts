// The rows of each property section.
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { LANDSCAPE_SLIDERS } from "../core/generation/landscapeParams.js";
import type { Setting } from "../core/settings.js";
import { DEFAULT_TILE_SIZE } from "../material/soils.js";
import { LIGHTINGS, type Lighting } from "../material/terrainGraph.js";
import { SHADOW_SETTINGS, TERRAIN_SETTINGS, type SettingGroup } from "../core/terrainSettings.js";
import type { TerrainSystem } from "../terrain/terrainSystem.js";
import { button, settingRow, text, type Row } from "./rows.js";
import { ruleRows } from "./ruleRows.js";
import type { PartNode, TerrainEntry } from "./terrainEntry.js";
import { thumbnailOf } from "./thumbnails.js";

const DEGREES = 180 / Math.PI;
const megabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(1)} MB`;

function settingRows(terrain: TerrainSystem, group: SettingGroup): Row[] {
    return Object.entries<Setting>(TERRAIN_SETTINGS).flatMap(([name, setting]) =>
        setting.group === group && (name !== "blockPixels" || terrain._runtime.ground.edits.blocks)
            ? settingRow(terrain, name, setting)
            : [],
    );
}

function soilRows(terrain: TerrainSystem, index: number, signal: AbortSignal): Row[] {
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

function lightRows(terrain: TerrainSystem): Row[] {
    const { sun, lighting = "lambert" } = terrain._runtime.options;
    const model: Row = {
        kind: "choice",
        label: "Lighting",
        value: lighting,
        choices: LIGHTINGS,
        change: (choice) => terrain.setLightingAsync(choice as Lighting),
    };
    const warning: Row = { kind: "note", label: "Changing this replaces a graph that you have edited." };
    if (!sun) return [model, warning];
    const { x, y, z } = sun.direction;
    const [elevation, bearing] = [Math.atan2(-y, Math.hypot(x, z)), Math.atan2(-x, -z)];
    const aim = (up: number, round: number): unknown =>
        (sun.direction = new Vector3(-Math.cos(up) * Math.sin(round), -Math.sin(up), -Math.cos(up) * Math.cos(round)));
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
        {
            kind: "slider",
            label: "Sun intensity",
            value: sun.intensity,
            range: [0, 4, 0.05],
            change: (intensity) => (sun.intensity = intensity),
        },
    ];
}

function shadowRows(terrain: TerrainSystem): Row[] {
    const { shadows } = terrain;
    if (!shadows) return [{ kind: "note", label: "Give the terrain a sun when you create it, and it casts shadows." }];
    return [
        ...Object.entries<Setting>(SHADOW_SETTINGS).map(([name, setting]) => settingRow(shadows, name, setting)),
        ...settingRows(terrain, "shadows"),
    ];
}

/** The last change of a param that was asked of each terrain. */
const lastChange = new WeakMap<TerrainSystem, Promise<void>>();

/** Each builds on the params as the one before left them, so that a refused value takes no later one with it. */
function changeParamAsync(terrain: TerrainSystem, name: string, value: unknown): Promise<void> {
    const changeAsync = (): Promise<void> =>
        terrain.regenerateAsync({ params: { ...Object(terrain._runtime.generator!.params), [name]: value } });
    const change = lastChange.get(terrain)?.then(changeAsync, changeAsync) ?? changeAsync();
    lastChange.set(terrain, change);
    return change;
}

function generatorRows(terrain: TerrainSystem): Row[] {
    const { seed, params, defaults } = terrain._runtime.generator!;
    const values: Record<string, unknown> = { ...defaults, ...Object(params) };
    const paramRows = Object.entries(values).flatMap(([label, value]): Row[] => {
        const change = (next: unknown): Promise<void> => changeParamAsync(terrain, label, next);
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

export function statRows({ stats }: TerrainSystem): Row[] {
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

export function partRows({ terrain, part }: PartNode, signal: AbortSignal): Row[] {
    if (typeof part !== "object") return soilRows(terrain, part!, signal);
    const { objects, drawn, drawCalls, bytes } = part.stats;
    return [
        { kind: "switch", label: "Visible", value: part.isVisible, change: (value) => (part.isVisible = value) },
        { kind: "switch", label: "Casts shadows", value: part.castShadows, change: (value) => (part.castShadows = value) },
        text("Objects", objects),
        text("Drawn", drawn),
        text("Draw calls", drawCalls),
        text("Memory", megabytes(bytes)),
    ];
}

export interface Section {
    title: string;
    isCollapsed?: boolean;
    suits?(terrain: TerrainSystem): boolean;
    rows(entry: TerrainEntry, signal: AbortSignal): Row[];
}

export const SECTIONS: Section[] = [
    { title: "Level of Detail", rows: ({ terrain }) => settingRows(terrain, "detail") },
    {
        title: "Generator",
        suits: (terrain) => terrain._runtime.generator !== undefined,
        rows: ({ terrain }) => generatorRows(terrain),
    },
    {
        title: "Soils",
        isCollapsed: true,
        rows: ({ terrain }, signal) => terrain.atlas.soils.flatMap((_, index) => soilRows(terrain, index, signal)),
    },
    {
        title: "Soil Rules",
        isCollapsed: true,
        suits: (terrain) => terrain._runtime.ground.sampleHeightsAsync !== undefined,
        rows: ({ terrain }) => ruleRows(terrain),
    },
    { title: "Mips and Tiling", isCollapsed: true, rows: ({ terrain }) => settingRows(terrain, "tiling") },
    {
        title: "Terrain Lighting",
        isCollapsed: true,
        rows: ({ terrain }) => [...lightRows(terrain), ...settingRows(terrain, "lighting")],
    },
    { title: "Terrain Shadows", isCollapsed: true, rows: ({ terrain }) => shadowRows(terrain) },
    { title: "Terrain Debug", rows: ({ terrain, aids }) => [...settingRows(terrain, "debug"), ...aids.rows] },
    { title: "Terrain Statistics", rows: ({ terrain }) => statRows(terrain) },
];
