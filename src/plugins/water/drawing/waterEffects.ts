import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { isShadedNear, shadingOf } from "../../../material/chunkShading.js";
import { seesTerrain } from "../../../scene/layers.js";
import type { TerrainContext } from "../../../terrain/plugin.js";
import { effectsOf, type EffectHandle } from "../../effects/sceneEffects.js";
import { CAUSTICS, CAUSTICS_RANGE, INLAND_LEVEL, UNDER_WATER } from "./underwaterEffect.js";
import { WaterMesh } from "./waterMesh.js";
import type { WaterUniforms } from "./waterUniforms.js";

const watersByScene = new WeakMap<Scene, Set<WaterEffects>>();

/** Puts the code of `underwaterEffect.ts` on the meshes that are in one terrain's water. */
export class WaterEffects {
    private readonly _scene: Scene;
    /** Those of all the scene's terrains, the oldest first. */
    private readonly _waters: Set<WaterEffects>;
    private _underWater: EffectHandle | undefined;
    private _inlandLevel: EffectHandle | undefined;
    private _caustics: EffectHandle | undefined;

    public constructor(
        private readonly _context: TerrainContext,
        private readonly _uniforms: WaterUniforms,
    ) {
        this._scene = _context.node.getScene();
        this._waters = watersByScene.get(this._scene) ?? new Set();
        watersByScene.set(this._scene, this._waters);
    }

    public update(hasInlandWater: boolean, hasCaustics: boolean): void {
        this._waters.add(this);
        this._underWater ??= this._addUnderWater();
        if (hasInlandWater && !this._inlandLevel) this._inlandLevel = this._addInlandLevel();
        if (hasCaustics && !this._caustics) this._caustics = this._addCaustics();
        if (!hasInlandWater) this._removeInlandLevel();
        if (!hasCaustics) this._removeCaustics();
    }

    public dispose(): void {
        this._waters.delete(this);
        this._removeInlandLevel();
        this._removeCaustics();
        this._underWater?.dispose();
    }

    private _addUnderWater(): EffectHandle {
        return effectsOf(this._scene).add({
            ...UNDER_WATER,
            appliesTo: (mesh) => this._holds(mesh),
            bind: (effect, mesh) => this._uniforms.bindOptics(effect, shadingOf(mesh)?.terrain === this._context.shading),
        });
    }

    private _addInlandLevel(): EffectHandle {
        return effectsOf(this._scene).add({
            ...INLAND_LEVEL,
            appliesTo: (mesh) => !(mesh instanceof WaterMesh) && this._holds(mesh),
            bind: (effect) => this._uniforms.bindField(effect),
            onNotice: (notice) => this._context.shading.onNotice(notice),
        });
    }

    private _addCaustics(): EffectHandle {
        return effectsOf(this._scene).add({
            ...CAUSTICS,
            appliesTo: (mesh) => this._holds(mesh) && this._mayShowCaustics(mesh),
            bind() {},
        });
    }

    private _removeInlandLevel(): void {
        this._inlandLevel?.dispose();
        this._inlandLevel = undefined;
    }

    private _removeCaustics(): void {
        this._caustics?.dispose();
        this._caustics = undefined;
    }

    /** A mesh is in one water only: that of its own terrain, or else the first that the camera sees. */
    private _holds(mesh: AbstractMesh): boolean {
        if (mesh instanceof WaterMesh && mesh.kind === "sea") return false;
        if (this._waters.size === 1) return true;
        let firstSeen: WaterEffects | undefined;
        const camera = this._scene.activeCamera;
        for (const water of this._waters) {
            const { node } = water._context;
            if (mesh.parent === node) return water === this;
            if (node.isEnabled() && (!camera || seesTerrain(camera, node))) firstSeen ??= water;
        }
        return firstSeen === this;
    }

    /** Ground beyond `nearRange` has a shader of its own, which can do without caustics if they have faded by there. */
    private _mayShowCaustics(mesh: AbstractMesh): boolean {
        const chunk = shadingOf(mesh);
        if (!chunk) return !(mesh instanceof WaterMesh);
        const { atlas, settings } = chunk.terrain;
        const hasNearShader = atlas._textures !== undefined && settings.nearRange > CAUSTICS_RANGE;
        return !hasNearShader || isShadedNear(chunk);
    }
}
