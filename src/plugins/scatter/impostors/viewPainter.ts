import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { Engine } from "@babylonjs/core/Engines/engine.js";
import type { RenderTargetWrapper } from "@babylonjs/core/Engines/renderTargetWrapper.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import { Color4, type Color3 } from "@babylonjs/core/Maths/math.color.js";
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { CulledMesh } from "../../../babylon/culledMesh.js";
import { suspendScissor } from "../../../babylon/renderTargets.js";
import { TerrainError } from "../../../core/terrainError.js";
import { markAsHelper } from "../../../scene/userNodes.js";
import { exemptFromEffects } from "../../effects/activeEffects.js";
import type { Model } from "../model.js";
import { patchMesh } from "../shading/patchedMeshes.js";
import { BAKE_PATCH } from "./bakePatch.js";
import { expectedLightOn } from "./impostorMaterial.js";
import { GRID } from "./views.js";

const EMPTY = new Color4(0, 0, 0, 0);

/** Draws views of a model with its own materials. */
export class ViewPainter {
    private readonly _meshes: Mesh[];
    private readonly _rows = new Float32Array(12);

    public constructor(
        model: Model,
        private readonly _shape: Float32Array,
        private readonly _scene: Scene,
    ) {
        this._meshes = model.parts.map((part) => {
            const mesh = new CulledMesh("impostor model", _scene);
            part.applyTo(mesh);
            markAsHelper(mesh);
            exemptFromEffects(mesh);
            mesh.isVisible = false;
            patchMesh(mesh, [{ patch: BAKE_PATCH, bind: (effect, subMesh) => this._bind(effect, subMesh) }]);
            return mesh;
        });
    }

    /** Starts compiling the shaders, and says whether they and the textures are ready. It throws if a shader did not compile. */
    public isReady(): boolean {
        const waiting = this._meshes
            .flatMap((mesh) => mesh.subMeshes)
            .filter((subMesh) => subMesh.getMaterial()?.isReadyForSubMesh(subMesh.getMesh(), subMesh, false) === false);
        for (const { effect } of waiting) {
            const error = effect?.allFallbacksProcessed() && effect.getCompilationError();
            if (error) throw new TerrainError(error);
        }
        return waiting.length === 0;
    }

    /**
     * Draws one row of views. The first row also clears the target, and the last makes its mips.
     * @param channels One of `CHANNELS`.
     * @param tone The colour that the impostor's material has in the expected light.
     */
    public paintRow(target: RenderTargetWrapper, row: number, channels: number, tone: Color3): void {
        const scene = this._scene;
        const engine = scene.getEngine() as Engine;
        const size = target.width / GRID;
        const restoreScissor = suspendScissor(engine);
        const viewport = engine.currentViewport;
        const hadDepthTest = engine.getDepthBuffer();
        const hadDepthWrite = engine.getDepthWrite();
        // Materials read the scene's matrices, which do not exist before its first frame.
        if (!scene.getViewMatrix()) scene.updateTransformMatrix();
        scene.resetCachedMaterial();
        engine.setAlphaMode(Constants.ALPHA_DISABLE);
        engine.setDepthBuffer(true);
        engine.setDepthWrite(true);
        engine.bindFramebuffer(target);
        engine.clear(EMPTY, row === 0, true, false);
        this._rows.set([0, row, channels, 0, tone.r, tone.g, tone.b]);
        scene.activeCamera!.globalPosition.subtract(scene.floatingOriginOffset as Vector3).toArray(this._rows, 8);
        for (let column = 0; column < GRID; column++) {
            this._rows[0] = column;
            // With a size of 1, the viewport is given in texels.
            engine.setViewport({ x: column * size, y: row * size, width: size, height: size }, 1, 1);
            for (const mesh of this._meshes) draw(mesh);
        }
        engine.unBindFramebuffer(target, row < GRID - 1);
        engine.setDepthBuffer(hadDepthTest);
        engine.setDepthWrite(hadDepthWrite);
        if (viewport) engine.setViewport(viewport);
        restoreScissor();
        scene.resetCachedMaterial();
    }

    public dispose(): void {
        for (const mesh of this._meshes) mesh.dispose();
    }

    private _bind(effect: Effect, subMesh: SubMesh): void {
        const material = subMesh.getMaterial()!;
        this._rows[3] = expectedLightOn(material);
        // A blended material may have switched this off, but the views are opaque.
        material.getScene().getEngine().setDepthWrite(true);
        effect.setArray4("terrainBake", this._rows as unknown as number[]);
        effect.setArray4("terrainImpostorShape", this._shape as unknown as number[]);
    }
}

function draw(mesh: Mesh): void {
    mesh.isVisible = true;
    for (const subMesh of mesh.subMeshes) mesh.render(subMesh, false);
    mesh.isVisible = false;
}
