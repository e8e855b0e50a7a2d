import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { RenderTargetWrapper } from "@babylonjs/core/Engines/renderTargetWrapper.js";
import { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { Subscriptions } from "../../../babylon/subscriptions.js";
import { TerrainError } from "../../../core/terrainError.js";
import type { Model } from "../model.js";
import { CHANNELS } from "./bakePatch.js";
import { cutOffsOf, meanOverCovered } from "./coverage.js";
import { ImpostorMaterial, type MaterialClass } from "./impostorMaterial.js";
import { ViewPainter } from "./viewPainter.js";
import { GRID, shapeOf } from "./views.js";

/** The mips that have cut-offs of their own are the one whose views have this many texels a side, and the next three. */
export const FIRST_CUT_SIZE = 32;

/** One of the atlas's textures. It has a depth buffer only while it is being drawn. */
interface Sheet {
    channels: number;
    texture: BaseTexture;
    target: RenderTargetWrapper | undefined;
}

/** The baked views of one model, and the material that shows them. */
export class ImpostorAtlas {
    public readonly shape: Float32Array;
    public readonly look: ImpostorMaterial;
    public cutOffs = [0.5, 0.5, 0.5, 0.5];
    /** The mean albedo, in gamma space, or `undefined` until the first bake is done. */
    public meanColor: Color3 | undefined;
    public state: "baking" | "reading" | "ready" | "stopped" = "baking";
    private readonly _painter: ViewPainter;
    private readonly _subscriptions = new Subscriptions();
    private _sheets: Sheet[] = [];
    private _nextRow = 0;
    /** The vertex colours of each part, as they were baked. Baked occlusion replaces them. */
    private _bakedColors: unknown[] = [];

    /** `viewSize` is in texels. */
    public constructor(
        public readonly model: Model,
        public readonly viewSize: number,
        Material: MaterialClass,
        private readonly _scene: Scene,
    ) {
        this.shape = shapeOf(model, viewSize, _scene.useRightHandedSystem);
        this.look = new ImpostorMaterial(model, Material, _scene);
        this._painter = new ViewPainter(model, this.shape, _scene);
        // Babylon cannot restore a texture that has no framebuffer, and WebGL refuses to delete one of an earlier context.
        this._subscriptions.add(_scene.getEngine().onContextLostObservable, () => {
            this._disposeSheets();
            this.state = "stopped";
        });
        this._subscriptions.add(_scene.getEngine().onContextRestoredObservable, () => this._restart());
        this._restart();
    }

    public get colors(): BaseTexture {
        return this._sheets[CHANNELS.color].texture;
    }

    public get shapes(): BaseTexture {
        return this._sheets[CHANNELS.shape].texture;
    }

    /** Bakes the next row of views, if there is one. It needs an active camera. */
    public update(onError: (error: TerrainError) => void): void {
        this.look.follow();
        if (this._hasNewColors()) this._restart();
        if (this.state === "baking") void this._bakeRowAsync(onError);
    }

    public dispose(): void {
        this._subscriptions.dispose();
        this._disposeSheets();
        this._painter.dispose();
        this.look.dispose();
    }

    private _hasNewColors(): boolean {
        const { parts } = this.model;
        for (let index = 0; index < parts.length; index++) if (parts[index].data.colors !== this._bakedColors[index]) return true;
        return false;
    }

    private _restart(): void {
        this._disposeSheets();
        this._bakedColors = this.model.parts.map(({ data }) => data.colors);
        this._nextRow = 0;
        this.state = "baking";
    }

    private async _bakeRowAsync(onError: (error: TerrainError) => void): Promise<void> {
        const sheets = this._sheets;
        try {
            if (!this._painter.isReady()) return;
            if (sheets.length === 0) {
                sheets.push(this._createSheet(CHANNELS.color, this.viewSize), this._createSheet(CHANNELS.shape, this.viewSize));
                if (this.look.isPbr) sheets.push(this._createSheet(CHANNELS.surface, FIRST_CUT_SIZE));
            }
            for (const { target, channels } of sheets) this._painter.paintRow(target!, this._nextRow, channels, this.look.tone);
            this._nextRow++;
            if (this._nextRow === GRID) await this._finishAsync(sheets);
        } catch (error) {
            // A bake that has been started again, or disposed, may fail to read its old textures.
            if (sheets !== this._sheets) return;
            this.state = "stopped";
            onError(TerrainError.From(error, "An impostor could not be baked"));
        }
    }

    private async _finishAsync(sheets: Sheet[]): Promise<void> {
        this.state = "reading";
        const level = Math.log2(this.viewSize / FIRST_CUT_SIZE);
        const [colors, surface] = await Promise.all([
            sheets[CHANNELS.color].texture.readPixels(0, level),
            sheets[CHANNELS.surface]?.texture.readPixels(),
        ]);
        if (sheets !== this._sheets) return;
        for (const sheet of sheets) {
            // This frees the framebuffer and its depth, and leaves the texture.
            sheet.target!.dispose(true);
            sheet.target = undefined;
        }
        this.cutOffs = cutOffsOf(colors as Uint8Array, 4);
        this.meanColor = Color3.FromArray(meanOverCovered(colors as Uint8Array)).multiply(this.look.color);
        if (surface) {
            this.look.setSurface(meanOverCovered(surface as Uint8Array));
            sheets.pop()!.texture.dispose();
        }
        this.state = "ready";
    }

    private _createSheet(channels: number, viewSize: number): Sheet {
        const engine = this._scene.getEngine();
        const target = engine.createRenderTargetTexture(GRID * viewSize, {
            generateMipMaps: true,
            generateDepthBuffer: true,
            samplingMode: Constants.TEXTURE_TRILINEAR_SAMPLINGMODE,
            label: "impostor",
        });
        const texture = new BaseTexture(engine, target.texture);
        texture.wrapU = Constants.TEXTURE_CLAMP_ADDRESSMODE;
        texture.wrapV = Constants.TEXTURE_CLAMP_ADDRESSMODE;
        texture.anisotropicFilteringLevel = 1;
        return { channels, texture, target };
    }

    private _disposeSheets(): void {
        for (const { texture, target } of this._sheets) {
            target?.dispose(true);
            texture.dispose();
        }
        this._sheets = [];
    }
}
