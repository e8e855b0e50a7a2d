import { Matrix } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { Frustum } from "../../core/tree/frustum.js";
import { fitFrustum } from "../../rendering/cameraViews.js";
import type { TerrainSpace } from "../../scene/terrainSpace.js";

/** The most passes of one kind in a frame. Any more reuse the buffers of the first ones. */
const MAX_PASSES = 32;

/**
 * One camera, cascade or mirror. Each needs its own buffers, since WebGPU draws the whole frame with a buffer's final content.
 */
export class Pass {
    public readonly frustum = new Frustum();
    public readonly worldToClip = new Matrix();
    /** The revision of the terrain's transform that the frustum was computed for. */
    public spaceRevision = -1;

    public constructor(public readonly isCascade: boolean) {}
}

/** Hands out the same passes in the same order in every frame, so that a view that has not changed uploads nothing. */
export class Passes {
    private readonly _passes: Pass[];
    private _used = 0;

    public constructor(
        private readonly _scene: Scene,
        private readonly _space: TerrainSpace,
        private readonly _areCascades = false,
    ) {
        this._passes = [new Pass(_areCascades)];
    }

    public get first(): Pass {
        return this._passes[0];
    }

    public startFrame(): void {
        this._used = 0;
    }

    public take(worldToClip: Matrix): Pass {
        // Babylon asks for a target's meshes again whenever it checks whether the scene is ready.
        let index = 0;
        while (index < this._used && !this._passes[index].worldToClip.equals(worldToClip)) index++;
        if (index === MAX_PASSES) {
            index = 0;
            this._used = 0;
        }
        if (index === this._used) this._used++;
        this._passes[index] ??= new Pass(this._areCascades);
        const pass = this._passes[index];
        if (pass.spaceRevision === this._space.revision && pass.worldToClip.equals(worldToClip)) return pass;
        pass.spaceRevision = this._space.revision;
        fitFrustum(pass.frustum, pass.worldToClip.copyFrom(worldToClip), this._space, this._scene);
        return pass;
    }
}
