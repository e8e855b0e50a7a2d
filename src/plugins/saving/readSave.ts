import type { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import { Matrix, Quaternion } from "@babylonjs/core/Maths/math.vector.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { Tags } from "@babylonjs/core/Misc/tags.js";
import type { Node } from "@babylonjs/core/node.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { copyData } from "../../core/copyData.js";
import { fromPlainJson, toDraft, type Draft } from "./format/plainJson.js";
import { describe, resolveSettings } from "../../core/settings.js";
import { TerrainError } from "../../core/terrainError.js";
import type { Soil } from "../../material/soils.js";
import { resolveLayers, setLayers, type Layers } from "../../scene/layers.js";
import type { RuntimeOptions } from "../../terrain/terrainParts.js";
import { SHADOW_OPTIONS, SHADOW_SETTINGS, TERRAIN_SETTINGS, type TerrainSettings } from "../../core/terrainSettings.js";
import type { WorkerOptions } from "../../workers/workerScripts.js";
import { markFirstReader } from "./firstReaderSource.js";
import { readSource, type SuppliedCode } from "./readSource.js";
import type { SavedDefaults } from "../../material/terrainSoils.js";
import { readSoils, savedDefaultRules, withColorSoils } from "./savedSoils.js";
import { SAVE_VERSION, type SavedNames, type SavedTerrain, type SerializedTerrain } from "./savedTerrain.js";
import { resolveSavedUrl } from "./savedUrls.js";
import { dropStrayOptions } from "./strayOptions.js";
import type { PluginType, TerrainContext } from "../../terrain/plugin.js";
import type { ScatterParseOptions } from "../scatter/savedScatter.js";
import type { GraphJson } from "../../material/graphJson.js";
import { SavedPlugins } from "./savedPlugins.js";

/** What a save cannot hold, and the caller therefore provides. */
export interface ReadOptions extends SuppliedCode, ScatterParseOptions, WorkerOptions {
    /** Default: the scene's light of the saved name, if it has one. */
    sun?: DirectionalLight;
    /** Plugins whose data the save may hold, beside those given to `RegisterTerrainPlugin`. */
    plugins?: readonly PluginType[];
    /** Each replaces the saved soil of its name, or is added to them. */
    soils?: readonly Soil[];
    /**
     * False uses the built-in material instead of a saved graph, which can hold shader code and URLs. Later saves still hold the
     * graph. Default true.
     */
    allowGraph?: boolean;
}

export interface ReadSave extends SavedDefaults {
    name: string;
    options: RuntimeOptions & TerrainSettings;
    /** The terrain whose soils it shared, if there is one of that name. */
    soilOwner: Node | undefined;
    /**
     * The saved names of the sun and the soils' owner. Later saves keep them even if the scene lacks those nodes, as a server's
     * does.
     */
    names: SavedNames;
    edits: SavedTerrain["edits"];
    /** Maps each resolved URL to the URL in the save, which is the one that later saves write. */
    savedUrls: Map<string, string>;
    /** The whole entry, if it came in a scene file. It stays in the scene even if the terrain fails to load. */
    sceneEntry?: object;
    /** The save as it was given. With `readAlike`, it lets the terrain be saved and cloned while it is still loading. */
    file: Pick<SerializedTerrain, "version" | "terrain">;
    /** Reads another save with the same scene, root URL and options. */
    readAlike(json: unknown): ReadSave;
    /** Gives the node its saved transform, id, metadata, tags and layers. */
    place(node: TransformNode): void;
    plugins: SavedPlugins;
    /** A heightmap or mesh that refers to no file. Later saves write it as it came, without packing it again. */
    fixedSource: Draft | undefined;
    material: SavedTerrain["material"];
    /** Restores the shadows' settings and the material. Resolves to the saved graph as it was loaded, if that is in use. */
    restoreLookAsync(context: TerrainContext): Promise<GraphJson | undefined>;
    checkCollisions: boolean;
}

/**
 * Checks and decodes a save. Without a `rootUrl`, its URLs are trusted as they are. Named nodes are looked for in `nearby`, such
 * as the nodes of the same scene file, and then in the scene.
 */
export function readSave(
    json: unknown,
    scene: Scene,
    rootUrl: string | undefined,
    readOptions: ReadOptions,
    nearby: Node[] = [],
): ReadSave {
    try {
        const file = Object(typeof json === "string" ? JSON.parse(json.trim()) : json) as SerializedTerrain;
        if (!Number.isInteger(file.version) || file.version < 1)
            throw new TerrainError("This is no saved terrain: it has no version.");
        if (file.version > SAVE_VERSION) {
            throw new TerrainError(
                `The save has version ${file.version}, which is newer than this library's ${SAVE_VERSION}: update babylon-terrain-system.`,
            );
        }
        return readFile(copyData(file), scene, rootUrl, { ...readOptions }, [nearby, scene.getNodes()]);
    } catch (error) {
        throw TerrainError.From(error, "The save is damaged");
    }
}

/** Version 2 adds to version 1, and reads some heightmap files in another way. */
function readFile(
    file: SerializedTerrain,
    scene: Scene,
    rootUrl: string | undefined,
    readOptions: ReadOptions,
    groups: Node[][],
): ReadSave {
    const saved = Object(fromPlainJson(file.terrain)) as SavedTerrain;
    for (const part of ["source", "settings", "scatter", "edits"] as const) {
        if (typeof saved[part] !== "object" || saved[part] === null) throw new Error(`it has no ${part}`);
    }
    dropStrayOptions(saved, file.version);
    if (file.version === 1) markFirstReader(saved.source);
    checkHandedness(saved, scene);
    const savedUrls = new Map<string, string>();
    const resolve = (url: string): string => {
        const resolved = rootUrl === undefined ? url : resolveSavedUrl(url, rootUrl);
        if (resolved !== url) savedUrls.set(resolved, url);
        return resolved;
    };
    const named = (name: string | undefined, className: string): Node | undefined =>
        groups.flat().find((node) => node.name === name && node.getClassName() === className);
    const { soils, allowGraph = true } = readOptions;
    const savedSource = soils ? withColorSoils(saved) : saved.source;
    const source = readSource(savedSource, readOptions, resolve);
    const isFixed = (savedSource.kind === "heightmap" || savedSource.kind === "mesh") && savedUrls.size === 0;
    const fixedSource = isFixed ? toDraft(savedSource, true) : undefined;
    const options = {
        ...resolveSettings(TERRAIN_SETTINGS, saved.settings),
        ...readSoils(saved, soils, resolve),
        source,
        lighting: saved.lighting,
        shadows: resolveSettings(SHADOW_OPTIONS, saved.shadows ?? {}),
        workersUrl: readOptions.workersUrl,
        sun: readOptions.sun ?? (named(saved.sun, "DirectionalLight") as DirectionalLight | undefined),
    };
    const plugins = new SavedPlugins(saved, readOptions.plugins ?? [], {
        options: readOptions,
        nodeGroups: groups,
        resolveUrl: resolve,
    });
    const suppliedNames = soils?.map(({ name }) => name) ?? [];
    const shadows = resolveSettings(SHADOW_SETTINGS, saved.shadows ?? {});
    const [position, rotation, scaling] = ["position", "rotation", "scaling"].map((name) => numbersIn(file, name, 3));
    const quaternion = numbersIn(file, "rotationQuaternion", 4);
    const [pivot, preTransform] = ["pivotMatrix", "localMatrix"].map((name) => numbersIn(file, name, 16));
    const drawnOn = resolveLayers(file as Partial<Layers>);
    return {
        name: String(file.name),
        options,
        soilOwner: named(saved.soilsFrom, "TerrainSystem"),
        names: { sun: saved.sun, soilsFrom: saved.soilsFrom },
        edits: saved.edits,
        savedUrls,
        hasDefaultRules: !saved.soils && !saved.rules && !saved.splat,
        rulesFor: savedDefaultRules(saved),
        file: { version: file.version, terrain: file.terrain },
        readAlike: (json) => readSave(json, scene, rootUrl, readOptions, groups[0]),
        place(node) {
            node.id = String(file.id ?? node.id);
            node.metadata = file.metadata ?? null;
            node.rotationQuaternion = quaternion ? Quaternion.FromArray(quaternion) : null;
            if (position) node.position.fromArray(position);
            if (rotation && !quaternion) node.rotation.fromArray(rotation);
            if (scaling) node.scaling.fromArray(scaling);
            if (pivot ?? preTransform) node.setPivotMatrix(Matrix.FromArray((pivot ?? preTransform)!), pivot !== undefined);
            if (typeof file.tags === "string") Tags.AddTagsTo(node, file.tags);
            setLayers(node, drawnOn);
            node.setEnabled(file.isEnabled !== false);
        },
        plugins,
        fixedSource,
        material: saved.material,
        checkCollisions: saved.checkCollisions === true,
        async restoreLookAsync({ shading, soils, material, lifetime, onMissing }) {
            if (saved.shadows) Object.assign(shading.shadows?.generator ?? {}, shadows);
            const stray = suppliedNames.find((name) => !soils.names.includes(name));
            if (stray) throw new TerrainError(`Give the soil ${describe(stray)} to the terrain whose soils this one shares.`);
            if (!saved.material) return undefined;
            const { openMaterialAsync } = await import("./openMaterial.js");
            lifetime.throwIfAborted();
            return openMaterialAsync(saved.material, material, { allowGraph, resolve, lifetime, onMissing });
        },
    };
}

/** Maps and meshes are mirrored between left- and right-handed scenes, so their saved edits and vertices would be misplaced. */
function checkHandedness({ isRightHanded, source, edits, plugins }: SavedTerrain, scene: Scene): void {
    const isEdited = Object.keys(edits).length > 0 || plugins?.["terrain.features"];
    const isTied = source.kind === "mesh" || ((source.kind === "heightmap" || source.kind === "tiles") && isEdited);
    if (!isTied || isRightHanded === scene.useRightHandedSystem) return;
    throw new TerrainError(
        `The terrain was saved from a ${isRightHanded ? "right" : "left"}-handed scene, and this one is not: set scene.useRightHandedSystem to ${Boolean(isRightHanded)}.`,
    );
}

/** Reads a vector or matrix of the node. A matrix may be an object, since JSON writes a typed array as one. */
function numbersIn(file: SerializedTerrain, name: string, count: number): number[] | undefined {
    const given = file[name] ?? undefined;
    if (given === undefined) return undefined;
    const values = Object.values(given) as number[];
    const isValid = (Array.isArray(given) || count === 16) && values.length === count && values.every(Number.isFinite);
    if (!isValid) throw new Error(`its ${name} is ${describe(given)}`);
    return values;
}
