// Babylon's shadow generators, with maps of 32-bit floats. Babylon would choose half floats on a device that cannot filter full
// ones, but our maps are never filtered.
import { Constants } from "@babylonjs/core/Engines/constants.js";
import { CascadedShadowGenerator } from "@babylonjs/core/Lights/Shadows/cascadedShadowGenerator.js";
import { ShadowGenerator } from "@babylonjs/core/Lights/Shadows/shadowGenerator.js";
import type { RenderTargetTexture } from "@babylonjs/core/Materials/Textures/renderTargetTexture.js";
import { Observable } from "@babylonjs/core/Misc/observable.js";
import type { Scene } from "@babylonjs/core/scene.js";

/** Only for a device that can render to float textures. */
export class FloatShadowGenerator extends ShadowGenerator {
    protected override _createTargetRenderTexture(): void {
        this._textureType = Constants.TEXTURETYPE_FLOAT;
        super._createTargetRenderTexture();
    }
}

/** Babylon's constructor already calls the two abstract methods, before a subclass has its fields. */
export abstract class FloatCascadedShadowGenerator extends CascadedShadowGenerator {
    protected get _hostScene(): Scene {
        return this._scene;
    }

    /** Where this is false, the map keeps the format that Babylon chooses. */
    protected get _hasFloatTargets(): boolean {
        return this._scene.getEngine().getCaps().textureFloatRender;
    }

    /** Called with each new map, after Babylon has added its own observers to it. */
    protected abstract _onMapCreated(map: RenderTargetTexture): void;

    /** Called whenever Babylon has set the map up for a filter. */
    protected abstract _onFilterApplied(): void;

    /** Gives the map new, empty textures of another size. `mapSize` stays as it is, and so do the map's casters and observers. */
    protected _resizeTextures(size: number): void {
        const map = this._shadowMap!;
        const { onResizeObservable, samplingMode } = map;
        // Babylon's observer would take the size for a new `mapSize`, and replace the whole map.
        map.onResizeObservable = new Observable();
        map.resize({ width: size, height: size, layers: this.numCascades });
        map.onResizeObservable = onResizeObservable;
        map.updateSamplingMode(samplingMode);
        // A cascade is as deep as it is wide, so 16 bits of depth are far finer than its texels.
        const comparison = this._scene.getEngine().useReverseDepthBuffer ? Constants.GREATER : Constants.LESS;
        map.createDepthStencilTexture(comparison, true, false, 1, Constants.TEXTUREFORMAT_DEPTH16);
    }

    protected override _createTargetRenderTexture(): void {
        if (this._hasFloatTargets) this._textureType = Constants.TEXTURETYPE_FLOAT;
        super._createTargetRenderTexture();
        this._resizeTextures(1);
    }

    protected override _applyFilterValues(): void {
        super._applyFilterValues();
        if (this._hasFloatTargets) this._shadowMap?.updateSamplingMode(Constants.TEXTURE_NEAREST_SAMPLINGMODE);
        this._onFilterApplied();
    }

    protected override _initializeShadowMap(): void {
        super._initializeShadowMap();
        this._onMapCreated(this._shadowMap!);
    }
}
