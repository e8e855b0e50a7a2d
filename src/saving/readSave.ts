import type { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import { Matrix, Quaternion } from "@babylonjs/core/Maths/math.vector.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import { Tags } from "@babylonjs/core/Misc/tags.js";
import type { Node } from "@babylonjs/core/node.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { fromPlainJson } from "../core/formats/saved/plainJson.js";
import { describe, resolveSettings } from "../core/settings.js";
import { TerrainError } from "../core/terrainError.js";
import type { Soil } from "../material/soils.js";
import { resolveLayers, setLayers, type Layers } from "../rendering/layers.js";
import { withLabel } from "../scatter/nodeLabels.js";
import type { ScatterMesh, ScatterOptions } from "../scatter/scatterOptions.js";
import type { RuntimeOptions } from "../terrainParts.js";
import type { TerrainRuntime } from "../terrainRuntime.js";
import { SHADOW_OPTIONS, SHADOW_SETTINGS, TERRAIN_SETTINGS, type TerrainSettings } from "../terrainSettings.js";
import type { WorkerOptions } from "../workers/workerScripts.js";
import { readSource, type SuppliedCode } from "./readSource.js";
import { SAVE_VERSION, type SavedLayer, type SavedNames, type SavedTerrain, type SerializedTerrain } from "./savedTerrain.js";
import { resolveSavedUrl } from "./savedUrls.js";
import { dropStrayOptions } from "./strayOptions.js";

/** What a save cannot hold. */
export interface Supplies extends SuppliedCode, WorkerOptions {
    /** Default: the scene's light of the saved name, if it has one. */
    sun?: DirectionalLight;
    /** The model for one level of a scatter layer. Default: the scene's nodes of the saved names. */
    scatterMesh?(name: string, layer: number, level: number): ScatterMesh | undefined;
}

export interface ReadSave {
    name: string;
    options: RuntimeOptions & TerrainSettings;
    /** The terrain whose soils it shared, if there is one of that name. */
    lender: Node | undefined;
    /** Written when it is saved again, even from a scene that lacks those nodes, as a server's does. */
    names: SavedNames;
    edits: SavedTerrain["edits"];
    /** For each URL that was resolved, the one in the save, which is written when it is saved again. */
    savedUrls: Map<string, string>;
    /** As it was given, and a way to read another save as this one was read. They serve a terrain until it has loaded. */
    terrain: object;
    readAlike(json: unknown): ReadSave;
    /** Gives the node its place. */
    place(node: TransformNode): void;
    /** Adds what needs a working terrain. */
    finish(runtime: TerrainRuntime): void;
}

/** With no `rootUrl`, URLs are trusted as they are. `nearby` are nodes to search before the scene's, such as those of the same file. */
export function readSave(
    json: unknown,
    scene: Scene,
    rootUrl: string | undefined,
    supplies: Supplies,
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
        return readVersion1(file, scene, rootUrl, supplies, [nearby, scene.getNodes()]);
    } catch (error) {
        throw TerrainError.From(error, "The save is damaged");
    }
}

function readVersion1(
    file: SerializedTerrain,
    scene: Scene,
    rootUrl: string | undefined,
    supplies: Supplies,
    groups: Node[][],
): ReadSave {
    const saved = Object(fromPlainJson(file.terrain)) as SavedTerrain;
    for (const part of ["source", "settings", "scatter", "edits"] as const) {
        if (typeof saved[part] !== "object" || saved[part] === null) throw new Error(`it has no ${part}`);
    }
    dropStrayOptions(saved);
    checkHandedness(saved, scene);
    const savedUrls = new Map<string, string>();
    const resolve = (url: string): string => {
        const resolved = rootUrl === undefined ? url : resolveSavedUrl(url, rootUrl);
        if (resolved !== url) savedUrls.set(resolved, url);
        return resolved;
    };
    const named = (name: string | undefined, className: string): Node | undefined =>
        groups.flat().find((node) => node.name === name && node.getClassName() === className);
    const { soils, rules, tileMap, splat, lighting } = saved;
    const resolveSoil = (soil: Soil): Soil => ({
        ...soil,
        ...Object.fromEntries(
            (["albedo", "normal", "height", "roughness"] as const).flatMap((part) =>
                typeof soil[part] === "string" ? [[part, resolve(soil[part])]] : [],
            ),
        ),
    });
    const options = {
        ...resolveSettings(TERRAIN_SETTINGS, saved.settings),
        source: readSource(saved.source, supplies, resolve),
        soils: soils?.map(resolveSoil),
        rules,
        tileMap: tileMap && resolve(tileMap),
        splat: splat && { ...splat, maps: [splat.maps].flat().map(resolve) },
        lighting,
        shadows: resolveSettings(SHADOW_OPTIONS, saved.shadows ?? {}),
        workersUrl: supplies.workersUrl,
        sun: supplies.sun ?? (named(saved.sun, "DirectionalLight") as DirectionalLight | undefined),
    };
    const layers = saved.scatter.map((layer, index) => readLayer(layer, index, supplies, groups));
    const shadows = resolveSettings(SHADOW_SETTINGS, saved.shadows ?? {});
    const [position, rotation, scaling] = ["position", "rotation", "scaling"].map((name) => numbersIn(file, name, 3));
    const turn = numbersIn(file, "rotationQuaternion", 4);
    const [pivot, preTransform] = ["pivotMatrix", "localMatrix"].map((name) => numbersIn(file, name, 16));
    const drawnOn = resolveLayers(file as Partial<Layers>);
    return {
        name: String(file.name),
        options,
        lender: named(saved.soilsFrom, "TerrainSystem"),
        names: { sun: saved.sun, soilsFrom: saved.soilsFrom },
        edits: saved.edits,
        savedUrls,
        terrain: file.terrain,
        readAlike: (json) => readSave(json, scene, rootUrl, supplies, groups[0]),
        place(node) {
            Object.assign(node, {
                id: String(file.id ?? node.id),
                metadata: file.metadata ?? null,
                rotationQuaternion: turn ? Quaternion.FromArray(turn) : null,
            });
            if (position) node.position.fromArray(position);
            if (rotation && !turn) node.rotation.fromArray(rotation);
            if (scaling) node.scaling.fromArray(scaling);
            if (pivot ?? preTransform) node.setPivotMatrix(Matrix.FromArray((pivot ?? preTransform)!), pivot !== undefined);
            if (typeof file.tags === "string") Tags.AddTagsTo(node, file.tags);
            setLayers(node, drawnOn);
            node.setEnabled(file.isEnabled !== false);
        },
        finish(runtime) {
            if (saved.shadows) Object.assign(runtime.shading.shadows?.generator ?? {}, shadows);
            runtime.proxy.checkCollisions = saved.checkCollisions === true;
            layers.forEach((layer, index) => (runtime.scatter.add(layer).isVisible = saved.scatter[index].isVisible !== false));
        },
    };
}

/** A picture is turned over between the two, and would leave its edits behind. */
function checkHandedness({ isRightHanded, source, edits }: SavedTerrain, scene: Scene): void {
    const isTied =
        source.kind === "mesh" || ((source.kind === "heightmap" || source.kind === "tiles") && Object.keys(edits).length > 0);
    if (!isTied || isRightHanded === scene.useRightHandedSystem) return;
    throw new TerrainError(
        `The terrain was saved from a ${isRightHanded ? "right" : "left"}-handed scene, and this one is not: set scene.useRightHandedSystem to ${Boolean(isRightHanded)}.`,
    );
}

/** Babylon's matrices are typed arrays, which JSON turns into objects. */
function numbersIn(file: SerializedTerrain, name: string, count: number): number[] | undefined {
    const given = file[name] ?? undefined;
    if (given === undefined) return undefined;
    const values = Object.values(given) as number[];
    const isSound = (Array.isArray(given) || count === 16) && values.length === count && values.every(Number.isFinite);
    if (!isSound) throw new Error(`its ${name} is ${describe(given)}`);
    return values;
}

function readLayer({ options, levels }: SavedLayer, layer: number, supplies: Supplies, groups: Node[][]): ScatterOptions {
    const [first, ...lods] = levels.map(({ distance, nodes: labels, ranks }, level) => {
        const name = labels[0].split("/")[0];
        const find = (label: string, index: number): Node | undefined => {
            const alike = groups.map((nodes) => withLabel(label, nodes)).find((found) => found.length > 0);
            return alike?.at(ranks?.[index] ?? 0) ?? alike?.[0];
        };
        const mesh = supplies.scatterMesh?.(name, layer, level) ?? (labels.map(find) as TransformNode[]);
        if (![mesh].flat().every(Boolean)) {
            throw new TerrainError(
                `The saved terrain scatters the mesh ${describe(name)}, which is not in the scene: add it first, or supply scatterMesh.`,
            );
        }
        return { distance, mesh };
    });
    return { ...options, mesh: first.mesh, lods };
}
