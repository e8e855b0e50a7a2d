// Copying a NodeMaterial, by `clone` or through JSON, fails without it.
import "@babylonjs/core/Materials/colorCurves.js";
import type { Material } from "@babylonjs/core/Materials/material.js";
import { ReflectionBlock } from "@babylonjs/core/Materials/Node/Blocks/PBR/reflectionBlock.js";
import type { NodeMaterialBlock } from "@babylonjs/core/Materials/Node/nodeMaterialBlock.js";
import { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import type { Observer } from "@babylonjs/core/Misc/observable.js";
import type { PrePassRenderer } from "@babylonjs/core/Rendering/prePassRenderer.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { TerrainError } from "../core/terrainError.js";
import { pauseAsync } from "../core/yieldAsync.js";
import { AtlasMipBlock } from "./blocks/atlasMipBlock.js";
import { SoilBlendBlock } from "./blocks/soilBlendBlock.js";
import type { TerrainShading } from "./chunkShading.js";
import { catchUpWithScene, compilationErrorOf, isReadyToDraw, lateErrorOfAsync, markNeverReady } from "../babylon/compilation.js";
import { TextureGuard } from "./limits/textureGuard.js";
import { trackShaders } from "./shaderLifetime.js";
import { buildAsync, createEmptyGraph } from "./wiring.js";

const POLL_MS = 4;

/** Several terrains may be given one graph. */
const users = new WeakMap<NodeMaterial, Set<TerrainMaterial>>();

/** A copy is a graph that the terrain parsed, from a save or from the user's. The terrain disposes all but the user's own. */
type GraphOrigin = "builtIn" | "copy" | "user";

/** A graph in use by a terrain. Near and far chunks share it, and differ only in the defines that its blocks set. */
export class TerrainMaterial {
    /** Called once a frame after the host has disposed the graph. */
    public onLost: (() => void) | undefined;
    /**
     * Stand-ins for a far and a near chunk, kept out of the scene. They let shaders compile before there is ground, and stop
     * Babylon from freeing the near one whenever the camera is high.
     */
    private readonly _standIns: Mesh[] = [];
    private readonly _releaseShaders: (isGone: boolean) => void;
    private readonly _guard: TextureGuard;
    private readonly _buildObserver: Observer<NodeMaterial>;
    private readonly _disposeObserver: Observer<Material>;
    private _isLost = false;
    private _builtFor = 0;
    private _isNearReady = false;
    /** WebGPU reports a shader's errors late. A fresh built-in graph has none, so loading does not wait to hear of them. */
    private _mayHaveErrors: boolean;

    public constructor(
        public readonly graph: NodeMaterial,
        private readonly _shading: TerrainShading,
        private readonly _origin: GraphOrigin,
    ) {
        this._mayHaveErrors = _origin !== "builtIn";
        this._releaseShaders = trackShaders(graph);
        this._guard = new TextureGuard(graph, _shading.onNotice);
        // After a build Babylon renews the shaders of one pass alone, and a mirror would go on showing the old graph.
        this._buildObserver = graph.onBuildObservable.add(() => this._renewShaders());
        this._disposeObserver = graph.onDisposeObservable.add(() => {
            this._isLost = true;
            markNeverReady(graph);
            this._releaseShaders(_origin !== "user");
        });
        if (_origin !== "user") graph.doNotSerialize = true;
        graph.setPrePassRenderer = askForPrePass;
        users.set(graph, (users.get(graph) ?? new Set()).add(this));
    }

    /** Takes a user's graph. One in the wrong language for the engine, as `NodeMaterial.Parse` gives by default, is copied. */
    public static Adopt(graph: NodeMaterial, shading: TerrainShading, scene: Scene): TerrainMaterial {
        if (graph?.getClassName?.() !== "NodeMaterial") throw new TerrainError("The terrain's material must be a NodeMaterial.");
        const copy = createEmptyGraph(graph.name, scene);
        const isUsable = graph.shaderLanguage === copy.shaderLanguage && graph.getScene() === scene;
        if (isUsable) {
            copy.dispose();
        } else {
            copy.parseSerializedObject(graph.serialize());
            // Parsing would freeze the scene's exposure and tone mapping as they are now.
            if (graph.getScene() === scene) copy.imageProcessingConfiguration = graph.imageProcessingConfiguration;
        }
        return isUsable ? new TerrainMaterial(graph, shading, "user") : new TerrainMaterial(copy, shading, "copy");
    }

    /** Builds the graph, and resolves when its far shader has compiled; and its near one, if there is an atlas yet. */
    public async prepareAsync(signal: AbortSignal): Promise<void> {
        const { graph } = this;
        // A graph that was just parsed is still building, and would ignore another request.
        while (graph.buildIsInProgress) await pauseAsync(POLL_MS, signal);
        await buildAsync(graph);
        this._builtFor = this._buildInputs;
        signal.throwIfAborted();
        this.applySettings();
        this._disposeStandIns();
        const check = (error: string): void => {
            if (this._isLost) throw new TerrainError("The material was disposed before it was ready.");
            if (error) throw new TerrainError(`The material does not compile: ${error}`);
        };
        for (const mesh of [this._addStandIn(false), this._addStandIn(true)]) {
            while (!isStandInReady(mesh)) {
                check(compilationErrorOf(mesh));
                await pauseAsync(POLL_MS, signal);
            }
            if (this._mayHaveErrors) check(await lateErrorOfAsync(mesh));
            signal.throwIfAborted();
        }
        this._mayHaveErrors = true;
    }

    /** Passes on the settings that live in blocks, and makes a frozen material notice the rest. */
    public applySettings(): void {
        for (const block of this.graph.attachedBlocks) {
            if (block instanceof AtlasMipBlock) block.method = this._shading.settings.mipMethod;
            if (block instanceof SoilBlendBlock && block.roughness.hasEndpoints) this._shading.atlas._requireRoughness();
        }
        this._renewShaders();
    }

    /** Once a frame. Returns whether the near shader, too, is ready. */
    public update(): boolean {
        if (this._isLost) {
            this.onLost?.();
            return false;
        }
        if (!this.graph.buildIsInProgress && this._buildInputs !== this._builtFor) {
            this._builtFor = this._buildInputs;
            this._isNearReady = false;
            this.graph.build();
        }
        this._isNearReady ||= this._standIns.length === 0 || isStandInReady(this._standIns.at(-1)!);
        return this._isNearReady;
    }

    public dispose(): void {
        this._disposeStandIns();
        this._guard.dispose();
        this._buildObserver.remove(true);
        const { graph } = this;
        if (this._isLost) return;
        if (this._origin === "user") {
            this._disposeObserver.remove(true);
            users.get(graph)!.delete(this);
            if (users.get(graph)!.size === 0) Reflect.deleteProperty(graph, "setPrePassRenderer");
            return this._releaseShaders(false);
        }
        // Stock blocks finish a build after their code has loaded, and would throw if the graph were gone.
        if (!graph.buildIsInProgress) return graph.dispose();
        graph.getScene().removeMaterial(graph);
        const disposeSoon = (): void => queueMicrotask(() => graph.dispose());
        graph.onBuildObservable.addOnce(disposeSoon);
        graph.onBuildErrorObservable.addOnce(disposeSoon);
    }

    /** What Babylon reads only while it builds a graph, as bits: logarithmic depth, and whether there is an environment to reflect. */
    private get _buildInputs(): number {
        return (this.graph.useLogarithmicDepth ? 1 : 0) + (this.graph.attachedBlocks.some(hasEnvironment) ? 2 : 0);
    }

    private _renewShaders(): void {
        this.graph.markDirty(true);
        this._isNearReady = false;
    }

    private _disposeStandIns(): void {
        for (const mesh of this._standIns.splice(0)) mesh.dispose();
    }

    private _addStandIn(isNear: boolean): Mesh {
        const scene = this.graph.getScene();
        const mesh = new Mesh("terrain shader stand-in", scene);
        Object.assign(mesh, {
            subMeshes: [],
            material: this.graph,
            receiveShadows: true,
            chunkShading: { terrain: this._shading, hasSoils: isNear },
        });
        new SubMesh(0, 0, 0, 0, 0, mesh, mesh, false);
        scene.removeMesh(mesh);
        this._standIns.push(mesh);
        return mesh;
    }
}

/** Babylon would keep the prepass on, with a texture for each output, for a graph that only writes to it when an effect asks. */
function askForPrePass(this: NodeMaterial, renderer: PrePassRenderer): boolean {
    return this.prePassTextureInputs.length > 0 && NodeMaterial.prototype.setPrePassRenderer.call(this, renderer);
}

function hasEnvironment(block: NodeMaterialBlock): boolean {
    return block instanceof ReflectionBlock && block.hasTexture;
}

function isStandInReady(mesh: Mesh): boolean {
    catchUpWithScene(mesh);
    return isReadyToDraw(mesh);
}
