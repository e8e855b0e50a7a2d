import type { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import { EditQueue } from "../core/edit/editQueue.js";
import type { Ground } from "../core/ground/ground.js";
import { checkChoice } from "../core/settings.js";
import { TerrainError } from "../core/terrainError.js";
import { pauseAsync } from "../core/yieldAsync.js";
import { groundOf } from "../gameplay/groundBelow.js";
import type { GroundQueries } from "../gameplay/groundQueries.js";
import type { TerrainShading } from "../material/chunkShading.js";
import { MaterialSlot } from "../material/materialSlot.js";
import { LIGHTINGS, type Lighting } from "../material/terrainGraph.js";
import { TerrainSoils, type SoilOptions } from "../material/terrainSoils.js";
import { TerrainSpace } from "../scene/terrainSpace.js";
import { readBlobsAsync } from "./blobUrls.js";
import { supportsCascades } from "../babylon/shadows.js";
import { checkSun, TerrainShadows } from "../shadows/terrainShadows.js";
import type { GeneratorControl } from "../sources/generatorControl.js";
import type { SavedSource, TerrainSource } from "../sources/terrainSource.js";
import type { ShadowOptions, TerrainSettings } from "../core/terrainSettings.js";
import type { SaveOpening } from "./saveOpening.js";
import type { TerrainSystem } from "./terrainSystem.js";

/** Share of the progress bar that opening the source takes. */
const SOURCE_SHARE = 0.9;
/** How long the main thread stays idle so that the workers can start. Those that decode images start only once the files are read. */
const WORKER_START_MS = { plain: 8, withImages: 32 };

/** The options that are fixed once a terrain is made. */
export interface RuntimeOptions extends SoilOptions {
    /** Where the ground comes from. Default: a generated island of 10 km². */
    source?: TerrainSource;
    /**
     * `"lambert"`, the default, lights the ground as a StandardMaterial is lit. `"pbr"` uses roughness and the scene's
     * environment.
     */
    lighting?: Lighting;
    /** The light that casts the terrain's shadows. Default: no shadows. */
    sun?: DirectionalLight;
    /** The first settings of the sun's shadow generator. They are ignored if the sun already has a `TerrainShadowGenerator`. */
    shadows?: Partial<ShadowOptions>;
}

export interface RuntimeHost {
    node: TerrainSystem;
    settings: TerrainSettings;
    /** Aborts when the terrain is disposed. Every part disposes itself then. */
    lifetime: AbortSignal;
    onProgress(fraction: number, stage: string): void;
    onError(error: TerrainError): void;
    /** Reports a fault that does not stop the terrain from being drawn. Unlike `onError`, it never fails the loading. */
    onNotice(notice: TerrainError): void;
    /** Reports a part of a save that the terrain must do without, such as an image that cannot be read. */
    onMissing(error: TerrainError): void;
    /** Undefined unless the terrain starts from a save. */
    save: SaveOpening | undefined;
}

/** What a terrain was made from, which its saves need. */
export interface TerrainOrigin {
    /** The options that the terrain was made with, except that `lighting` is kept up to date. */
    options: RuntimeOptions & { soilsFrom?: TerrainSystem };
    /** The options that the source was made with. They may hold the user's generator. */
    sourceOptions: object;
    describeSource: () => SavedSource;
    /** The bytes of each blob URL in the options. */
    blobs: ReadonlyMap<string, Uint8Array>;
}

/** What a terrain must have loaded before it can run. */
export interface TerrainParts {
    ground: Ground;
    soils: TerrainSoils;
    shading: TerrainShading & { shadows: TerrainShadows | undefined };
    material: MaterialSlot;
    edits: EditQueue;
    /** Undefined unless the ground is generated. */
    generator: GeneratorControl | undefined;
    origin: TerrainOrigin;
    /** Changes that the source makes to the user's scene. They are applied only once loading can no longer fail. */
    changes: (() => void)[];
}

/** Loads the source, the soils and the material in parallel. `soilOwner` is the terrain whose soils this one shares. */
export async function openPartsAsync(
    host: RuntimeHost,
    options: RuntimeOptions & { source: TerrainSource },
    soilOwner?: { soils: TerrainSoils; queries: GroundQueries },
): Promise<TerrainParts> {
    const { node, settings, lifetime, onProgress } = host;
    const { source, lighting = "lambert", sun, workersUrl } = options;
    const scene = node.getScene();
    const sourceOptions = { ...(source as { options?: object }).options };
    // A missing file is an error for a new terrain, but a saved terrain opens without it.
    const onMissing = host.save && host.onMissing;
    checkChoice("lighting", lighting, LIGHTINGS);
    checkSun(sun, scene);
    const soils = new TerrainSoils(options, settings, scene, soilOwner?.soils);
    lifetime.addEventListener("abort", () => soils.dispose());
    const space = new TerrainSpace(node);
    const changes: (() => void)[] = [];
    const edits = new EditQueue(() => settings.historyMB * 1e6, lifetime);
    let generator: GeneratorControl | undefined;
    let describeSource!: () => SavedSource;
    const opening = source._openAsync({
        isRightHanded: scene.useRightHandedSystem,
        edits,
        offerGenerator: (control) => {
            generator = control;
        },
        describe: (describe) => {
            describeSource = describe;
        },
        soilNames: soils.names,
        groundBelow: soilOwner && groundOf(soilOwner.queries, space),
        signal: lifetime,
        workersUrl,
        onError: host.onError,
        onMissing,
        onCreated: (change) => changes.push(change),
        onProgress: (fraction, stage) => onProgress(fraction * SOURCE_SHARE, stage),
    });
    const readingBlobs = readBlobsAsync(options, lifetime);
    // The graph would ask for this only once it is built, and the atlas would then be built twice.
    if (lighting === "pbr") soils.atlas._requireRoughness();
    const loadingSoils = soils.loadAsync(opening, { lifetime, save: host.save, onMissing });
    for (const started of [opening, readingBlobs, loadingSoils]) started.catch(() => {});
    // Building the material blocks the main thread, and workers can start only while it is free. So let them start first.
    const hasImages = Boolean(options.soils ?? options.splat ?? options.tileMap ?? options.colorMap);
    await pauseAsync(hasImages ? WORKER_START_MS.withImages : WORKER_START_MS.plain, lifetime);
    const unshadowed = { settings, space, soils, atlas: soils.atlas, layout: source._layout, onNotice: host.onNotice };
    const shadows =
        sun && supportsCascades(scene)
            ? new TerrainShadows(sun, unshadowed, host.onError, workersUrl, options.shadows)
            : undefined;
    lifetime.addEventListener("abort", () => shadows?.dispose());
    const shading = { ...unshadowed, shadows };
    const material = new MaterialSlot(node, shading, lighting, lifetime);
    lifetime.addEventListener("abort", () => material.dispose());
    const compiling = material.prepareAsync();
    const preparingShadows = opening.then((opened) => shadows?.prepareAsync(opened));
    const [ground, blobs] = await Promise.all([opening, readingBlobs, compiling, loadingSoils, preparingShadows]);
    lifetime.throwIfAborted();
    // With the atlas there, the near shader can compile while the workers build the first ground.
    if (soils.atlas.layout) material.current.applySettings();
    await host.save?.restoreEditsAsync(ground, soils);

    onProgress(SOURCE_SHARE, "Building ground");
    const origin = { options: { ...options }, sourceOptions, describeSource, blobs };
    return { ground, soils, shading, material, edits, generator, origin, changes };
}
