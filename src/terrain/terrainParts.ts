import type { DirectionalLight } from "@babylonjs/core/Lights/directionalLight.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { Observable } from "@babylonjs/core/Misc/observable.js";
import { EditQueue } from "../core/edit/editQueue.js";
import { loadEdits, type SavedEdits } from "../plugins/saving/format/savedEdits.js";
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
import { readBlobsAsync } from "../plugins/saving/blobUrls.js";
import { supportsCascades } from "../babylon/shadows.js";
import { checkSun, TerrainShadows } from "../shadows/terrainShadows.js";
import type { GeneratorControl } from "../sources/generatorControl.js";
import type { SavedSource, TerrainSource } from "../sources/terrainSource.js";
import type { ShadowOptions, TerrainSettings } from "../core/terrainSettings.js";
import type { GroundChangedEvent } from "./groundChangeNotifier.js";

/** Share of the progress bar that opening the source takes. */
const SOURCE_SHARE = 0.9;
const WORKER_START_MS = 8;

/** The options that are fixed once a terrain is made. */
export interface RuntimeOptions extends SoilOptions {
    /** Where the ground comes from. Default: a generated island of 10 km². */
    source?: TerrainSource;
    /** `"lambert"`, the default, lights the ground as a StandardMaterial is lit. `"pbr"` uses roughness and the scene's environment. */
    lighting?: Lighting;
    /** The light that casts the terrain's shadows. Default: no shadows. */
    sun?: DirectionalLight;
    /** How the generator for that sun starts out, unless the sun has a `TerrainShadowGenerator` already. */
    shadows?: Partial<ShadowOptions>;
}

export interface RuntimeHost {
    node: TransformNode;
    settings: TerrainSettings;
    /** Aborts when the terrain is disposed. Each part that is made here is undone then. */
    lifetime: AbortSignal;
    onProgress(fraction: number, stage: string): void;
    onError(error: TerrainError): void;
    onGroundChanged: Observable<GroundChangedEvent>;
    /** For a fault that the terrain can be drawn in spite of. Unlike `onError`, it never fails the loading. */
    onNotice(notice: TerrainError): void;
    /** From a save. */
    edits?: SavedEdits;
    /** The save had the default rules, which it keeps even if it is given more soils. */
    hasDefaultRules?: boolean;
    /** Given for a save, which opens without an image that cannot be read. */
    onMissing?(error: TerrainError): void;
}

/** What a terrain must have loaded before it can run. */
export interface TerrainParts {
    ground: Ground;
    soils: TerrainSoils;
    shading: TerrainShading & { shadows: TerrainShadows | undefined };
    material: MaterialSlot;
    edits: EditQueue;
    /** Only where the ground is generated. */
    generator: GeneratorControl | undefined;
    /** What a save needs of how it was made. */
    describeSource: () => SavedSource;
    blobs: ReadonlyMap<string, Uint8Array>;
    /** What the source changes in the host's scene. It waits until nothing can fail any more. */
    changes: (() => void)[];
}

/** Opens the source, the soils and the material side by side. `lender` is the terrain whose soils it shares. */
export async function openPartsAsync(
    host: RuntimeHost,
    options: RuntimeOptions & { source: TerrainSource },
    lender?: { soils: TerrainSoils; queries: GroundQueries },
): Promise<TerrainParts> {
    const { node, settings, lifetime, onProgress } = host;
    const { source, lighting = "lambert", sun, workersUrl } = options;
    const scene = node.getScene();
    checkChoice("lighting", lighting, LIGHTINGS);
    checkSun(sun, scene);
    const soils = new TerrainSoils(options, settings, scene, lender?.soils);
    lifetime.addEventListener("abort", () => soils.dispose());
    const space = new TerrainSpace(node);
    const changes: (() => void)[] = [];
    const edits = new EditQueue(() => settings.historyMB * 1e6, lifetime);
    let generator: GeneratorControl | undefined;
    let describeSource!: () => SavedSource;
    const opening = source._openAsync({
        isRightHanded: scene.useRightHandedSystem,
        edits,
        offerGenerator: (control) => (generator = control),
        describe: (describe) => (describeSource = describe),
        soilNames: soils.names,
        groundBelow: lender && groundOf(lender.queries, space),
        signal: lifetime,
        workersUrl,
        onError: host.onError,
        onMissing: host.onMissing,
        onCreated: (change) => changes.push(change),
        onProgress: (fraction, stage) => onProgress(fraction * SOURCE_SHARE, stage),
    });
    const readingBlobs = readBlobsAsync(options, lifetime);
    readingBlobs.catch(() => {});
    // Making the graph holds the main thread for a while, and a worker can start only when it is free.
    opening.catch(() => {});
    await pauseAsync(WORKER_START_MS, lifetime);
    const unshadowed = { settings, space, atlas: soils.atlas, layout: source._layout, onNotice: host.onNotice };
    const shadows =
        sun && supportsCascades(scene)
            ? new TerrainShadows(sun, unshadowed, host.onError, workersUrl, options.shadows)
            : undefined;
    lifetime.addEventListener("abort", () => shadows?.dispose());
    const shading = { ...unshadowed, shadows };
    const material = new MaterialSlot(node, shading, lighting, lifetime);
    lifetime.addEventListener("abort", () => material.dispose());
    const [ground, blobs] = await Promise.all([opening, readingBlobs, material.prepareAsync(), soils.loadAsync(opening, host)]);
    lifetime.throwIfAborted();
    if (host.edits) loadEdits(host.edits, ground, soils.paint, soils.names.length);

    onProgress(SOURCE_SHARE, "Building ground");
    return { ground, soils, shading, material, edits, generator, describeSource, blobs, changes };
}
