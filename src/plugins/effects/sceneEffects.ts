import type { Material } from "@babylonjs/core/Materials/material.js";
import type { MaterialDefines } from "@babylonjs/core/Materials/materialDefines.js";
import type { MultiMaterial } from "@babylonjs/core/Materials/multiMaterial.js";
import { NodeMaterialBlockTargets } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialBlockTargets.js";
import { NodeMaterial } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { IDisposable, Scene } from "@babylonjs/core/scene.js";
import { blocksWithDefinesOf, removePlugin } from "../../babylon/materials.js";
import { Subscriptions } from "../../babylon/subscriptions.js";
import { lightExtensions } from "../../material/blocks/lightLoop.js";
import { LIT_MATERIALS } from "../../shadows/receiverPlugin.js";
import { ActiveEffects } from "./activeEffects.js";
import { EffectCode } from "./effectCode.js";
import { buildWithEffects, hasLightBlock } from "./graphEffects.js";
import { MaterialEffects } from "./materialEffects.js";
import type { SurfaceEffect } from "./surfaceEffect.js";

export interface EffectHandle extends IDisposable {
    /** Call when `appliesTo` has changed its answers. Frozen materials would not ask again. */
    refresh(): void;
}

/** Takes the place of a block in a built graph's list of those that set defines. */
interface DefinesSetter {
    initializeDefines(): void;
    prepareDefines(defines: MaterialDefines, graph: NodeMaterial, mesh?: AbstractMesh): void;
}

const effectsByScene = new WeakMap<Scene, SceneEffects>();

export function effectsOf(scene: Scene): SceneEffects {
    if (!effectsByScene.has(scene)) effectsByScene.set(scene, new SceneEffects(scene));
    return effectsByScene.get(scene)!;
}

/** Keeps the surface effects in every material of a scene that can take them. While there are none, it leaves the scene alone. */
export class SceneEffects {
    private readonly _active = new ActiveEffects();
    /** It only grows. An effect that has gone is switched off by its define, so no graph is built again for that. */
    private _code = new EffectCode([]);
    /** Each code has its own, so it also shows which code a graph was built with. */
    private _definesSetter = this._createDefinesSetter();
    private readonly _plugins = new Map<Material, MaterialEffects>();
    private readonly _graphs = new Map<NodeMaterial, Subscriptions>();
    private readonly _subscriptions = new Subscriptions();
    private _areGraphsStale = false;

    public constructor(private readonly _scene: Scene) {}

    public add(effect: SurfaceEffect): EffectHandle {
        const { list } = this._active;
        if (list.length === 0) this._start();
        list.push(effect);
        if (!this._code.effects.some(({ name }) => name === effect.name)) {
            this._code = new EffectCode([...this._code.effects, effect]);
            this._definesSetter = this._createDefinesSetter();
            this._removePlugins();
        }
        this._areGraphsStale = true;
        // Effects that are added together then share one build.
        queueMicrotask(() => this._update());
        this.refresh();
        return { refresh: () => this.refresh(), dispose: () => this._remove(effect) };
    }

    /** Makes frozen materials ask again which effects apply to them. */
    public refresh(): void {
        for (const material of [...this._graphs.keys(), ...this._plugins.keys()]) if (material.isFrozen) material.markDirty(true);
    }

    private _start(): void {
        const scene = this._scene;
        // This fires after the host's onBeforeRender code, and before anything is drawn.
        this._subscriptions.add(scene.onBeforeRenderTargetsRenderObservable, () => this._update());
        this._subscriptions.defer(() => lightExtensions.delete(scene));
        lightExtensions.set(scene, (block, state, build) => {
            if (state.target !== NodeMaterialBlockTargets.Fragment) return build();
            buildWithEffects(block, state, build, this._code);
            blocksWithDefinesOf(state.sharedData.nodeMaterial)!.push(this._definesSetter);
            this._watchGraph(state.sharedData.nodeMaterial);
        });
    }

    private _remove(effect: SurfaceEffect): void {
        const { list } = this._active;
        if (!list.includes(effect)) return;
        list.splice(list.indexOf(effect), 1);
        this.refresh();
        if (list.length > 0) return;
        this._subscriptions.dispose();
        this._removePlugins();
        for (const subscriptions of [...this._graphs.values()]) subscriptions.dispose();
    }

    private _update(): void {
        if (this._active.list.length === 0 || this._scene.isDisposed) return;
        if (this._areGraphsStale) this._updateGraphs();
        const { meshes } = this._scene;
        for (let index = 0; index < meshes.length; index++) {
            const mesh = meshes[index];
            if (!mesh.subMeshes?.length) continue;
            // Asking for the default material creates it, which Babylon does only for a mesh that it draws.
            if (mesh.material) this._visit(mesh.material);
            else if (mesh.isVisible && mesh.isEnabled()) this._visit(this._scene.defaultMaterial);
        }
    }

    /** A graph that is still building will get the present code when its blocks are written. */
    private _updateGraphs(): void {
        this._areGraphsStale = false;
        for (const graph of this._scene.materials) {
            if (!(graph instanceof NodeMaterial) || graph.buildIsInProgress || !hasLightBlock(graph)) continue;
            if (blocksWithDefinesOf(graph)?.includes(this._definesSetter)) this._watchGraph(graph);
            else graph.build();
        }
    }

    private _watchGraph(graph: NodeMaterial): void {
        if (this._graphs.has(graph)) return;
        const subscriptions = new Subscriptions();
        this._graphs.set(graph, subscriptions);
        subscriptions.defer(() => this._graphs.delete(graph));
        subscriptions.add(graph.onBindObservable, (mesh) => this._active.bind(graph.getEffect(), mesh, this._code));
        subscriptions.add(graph.onDisposeObservable, () => subscriptions.dispose());
    }

    private _visit(material: Material | null): void {
        if (!material || this._plugins.has(material)) return;
        const parts = (material as MultiMaterial).subMaterials;
        for (let index = 0; parts && index < parts.length; index++) this._visit(parts[index]);
        if (!LIT_MATERIALS.includes(material.getClassName())) return;
        this._plugins.set(
            material,
            new MaterialEffects(material, this._code, this._active, () => this._plugins.delete(material)),
        );
    }

    private _removePlugins(): void {
        for (const [material, plugin] of this._plugins) {
            plugin.removeGuard();
            removePlugin(material, plugin);
        }
        this._plugins.clear();
    }

    private _createDefinesSetter(): DefinesSetter {
        const code = this._code;
        return {
            initializeDefines() {},
            prepareDefines: (defines, _graph, mesh) => this._active.setDefines(defines, mesh, code),
        };
    }
}
