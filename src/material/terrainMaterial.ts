import type { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { TerrainError } from "../core/terrainError.js";
import { AtlasMipBlock } from "./blocks/atlasMipBlock.js";
import { SoilBlendBlock } from "./blocks/soilBlendBlock.js";
import type { TerrainShading } from "./chunkShading.js";
import { createEmptyGraph } from "./terrainGraph.js";

const POLL_MS = 4;

/** Starts compiling the mesh's material for the active camera's pass if need be, and says whether that is done. */
export function isReadyToDraw(mesh: Mesh): boolean {
    const scene = mesh.getScene();
    const engine = scene.getEngine();
    const { currentRenderPassId } = engine;
    engine.currentRenderPassId = (scene.activeCameras?.[0] ?? scene.activeCamera)?.renderPassId ?? currentRenderPassId;
    const isReady = mesh.material!.isReadyForSubMesh(mesh, mesh.subMeshes[0], false);
    engine.currentRenderPassId = currentRenderPassId;
    return isReady;
}

/** A graph in use by a terrain. Near and far chunks share it, and differ only in the defines that its blocks set. */
export class TerrainMaterial {
    /**
     * Stand-ins for a far and a near chunk, kept out of the scene. They let shaders compile before there is ground, and stop
     * Babylon from freeing the near one whenever the camera is high.
     */
    private readonly _standIns: Mesh[] = [];
    private _builtWithLogDepth = false;

    /** `owned` says that the terrain made the graph, and so disposes it. */
    public constructor(
        public readonly graph: NodeMaterial,
        private readonly _shading: TerrainShading,
        private readonly _isOwned: boolean,
    ) {
        if (_isOwned) graph.doNotSerialize = true;
    }

    /** Takes a user's graph. One in the wrong language for the engine, as `NodeMaterial.Parse` gives by default, is copied. */
    public static Adopt(graph: NodeMaterial, shading: TerrainShading, scene: Scene): TerrainMaterial {
        if (graph?.getClassName?.() !== "NodeMaterial") throw new TerrainError("The terrain's material must be a NodeMaterial.");
        const copy = createEmptyGraph(graph.name, scene);
        if (graph.shaderLanguage === copy.shaderLanguage && graph.getScene() === scene) {
            copy.dispose();
            return new TerrainMaterial(graph, shading, false);
        }
        copy.parseSerializedObject(graph.serialize());
        return new TerrainMaterial(copy, shading, true);
    }

    /** Builds the graph, and resolves when its far shader has compiled. */
    public async prepareAsync(signal: AbortSignal): Promise<void> {
        const { graph } = this;
        // A graph that was just parsed is still building, and would ignore another request.
        while (graph.buildIsInProgress) await pauseAsync(signal);
        await new Promise<void>((resolve, reject) => {
            graph.onBuildObservable.addOnce(() => resolve());
            graph.onBuildErrorObservable.addOnce((reason) =>
                reject(new TerrainError(`The material could not be built: ${reason}`)),
            );
            this._build();
        });
        signal.throwIfAborted();
        this.applySettings();
        const far = this._addStandIn(false);
        while (!isReadyToDraw(far)) {
            const pass = (graph.getScene().activeCameras?.[0] ?? graph.getScene().activeCamera)?.renderPassId;
            const effect = far.subMeshes[0]._getDrawWrapper(pass)?.effect;
            if (effect?.getCompilationError() && effect.allFallbacksProcessed()) {
                throw new TerrainError(`The material does not compile: ${effect.getCompilationError()}`);
            }
            await pauseAsync(signal);
        }
        this._addStandIn(true);
    }

    /** Passes on the settings that live in blocks, and makes a frozen material notice the rest. */
    public applySettings(): void {
        for (const block of this.graph.attachedBlocks) {
            if (block instanceof AtlasMipBlock) block.method = this._shading.settings.mipMethod;
            if (block instanceof SoilBlendBlock && block.roughness.hasEndpoints) this._shading.atlas._requireRoughness();
        }
        this.graph.markDirty(true);
    }

    /** Once a frame. Returns whether the near shader, too, is ready. */
    public update(): boolean {
        // Babylon reads this flag only while it builds.
        if (this.graph.useLogarithmicDepth !== this._builtWithLogDepth && !this.graph.buildIsInProgress) this._build();
        return this._standIns.length === 0 || isReadyToDraw(this._standIns[this._standIns.length - 1]);
    }

    public dispose(): void {
        for (const mesh of this._standIns.splice(0)) mesh.dispose();
        const { graph } = this;
        if (!this._isOwned) return;
        // Stock blocks finish a build after their code has loaded, and would throw if the graph were gone.
        if (!graph.buildIsInProgress) return graph.dispose();
        graph.getScene().removeMaterial(graph);
        graph.onBuildObservable.addOnce(() => queueMicrotask(() => graph.dispose()));
    }

    private _build(): void {
        this._builtWithLogDepth = this.graph.useLogarithmicDepth;
        this.graph.build();
    }

    private _addStandIn(isNear: boolean): Mesh {
        const scene = this.graph.getScene();
        const mesh = new Mesh("terrain shader stand-in", scene);
        Object.assign(mesh, {
            subMeshes: [],
            material: this.graph,
            receiveShadows: true,
            chunkShading: { terrain: this._shading, soil: isNear ? {} : undefined },
        });
        new SubMesh(0, 0, 0, 0, 0, mesh, mesh, false);
        scene.removeMesh(mesh);
        this._standIns.push(mesh);
        return mesh;
    }
}

async function pauseAsync(signal: AbortSignal): Promise<void> {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    signal.throwIfAborted();
}
