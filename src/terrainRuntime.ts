import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { Ground } from "./core/ground.js";
import type { TerrainError } from "./core/terrainError.js";
import { Foci } from "./gameplay/foci.js";
import { GroundQueries } from "./gameplay/groundQueries.js";
import { buildGraphAsync, createTerrainGraph } from "./material/terrainGraph.js";
import { FrameClock } from "./rendering/frameClock.js";
import { TerrainRenderer, type TerrainStats } from "./rendering/terrainRenderer.js";
import { TerrainSpace } from "./rendering/terrainSpace.js";
import { ProceduralSource } from "./sources/proceduralSource.js";
import type { TerrainSource } from "./sources/terrainSource.js";
import type { TerrainSettings } from "./terrainSettings.js";

/** Share of the progress bar that opening the source takes. */
const SOURCE_SHARE = 0.9;

export interface RuntimeInputs {
    source?: TerrainSource;
    settings: TerrainSettings;
    /** Aborts when the terrain is disposed. Each part that is made here is undone then. */
    lifetime: AbortSignal;
    onProgress(fraction: number, stage: string): void;
    onError(error: TerrainError): void;
}

/** The working parts of one terrain, wired together. */
export class TerrainRuntime {
    public readonly queries: GroundQueries;
    public readonly foci: Foci;
    public readonly renderer: TerrainRenderer;
    private readonly _clock: FrameClock;

    private constructor(
        node: TransformNode,
        ground: Ground,
        public readonly material: NodeMaterial,
        { settings, lifetime, onError }: RuntimeInputs,
    ) {
        const space = new TerrainSpace(node);
        this.queries = new GroundQueries(ground.surface, space);
        this.foci = new Foci(ground.surface, space);
        this.renderer = new TerrainRenderer(node, space, ground, material, settings, onError);
        this._clock = new FrameClock(node.getScene(), (isFrame) => {
            this.renderer.update(isFrame);
            this.foci.update(this.renderer.cameras.views);
        });
        lifetime.addEventListener("abort", () => {
            this._clock.dispose();
            this.renderer.dispose();
            ground.dispose();
        });
    }

    /** Resolves when coarse ground can be drawn. */
    public static async StartAsync(node: TransformNode, inputs: RuntimeInputs): Promise<TerrainRuntime> {
        const { source = new ProceduralSource(), lifetime, onProgress } = inputs;
        const scene = node.getScene();
        const opening = source._openAsync({
            isRightHanded: scene.useRightHandedSystem,
            signal: lifetime,
            onProgress: (fraction, stage) => onProgress(fraction * SOURCE_SHARE, stage),
        });
        const material = createTerrainGraph(`${node.name} material`, scene);
        material.doNotSerialize = true;
        lifetime.addEventListener("abort", () => material.dispose());
        const [ground] = await Promise.all([opening, buildGraphAsync(material)]);
        lifetime.throwIfAborted();

        onProgress(SOURCE_SHARE, "Building ground");
        const runtime = new TerrainRuntime(node, ground, material, inputs);
        await runtime._clock.untilAsync(() => runtime.renderer.hasGround, true);
        return runtime;
    }

    public get stats(): TerrainStats {
        const { stats } = this.renderer;
        return { ...stats, pending: stats.pending + this.foci.pending };
    }

    public whenSettledAsync(): Promise<void> {
        return this._clock.untilAsync(() => this.renderer.tree.isSettled && this.foci.pending === 0);
    }
}
