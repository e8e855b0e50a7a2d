// Draws the shadow levels into the canopy's texture, whenever their trees or the sun have changed.
import { Buffer, VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { Engine } from "@babylonjs/core/Engines/engine.js";
import { EffectRenderer, EffectWrapper } from "@babylonjs/core/Materials/effectRenderer.js";
import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { suspendScissor } from "../../babylon/renderTargets.js";
import { watchShader } from "../../material/shaderLifetime.js";
import { LEVEL_COUNT, type CanopyTexture } from "./canopyTexture.js";
import { clearShader, SPLAT_UNIFORMS, splatShaders } from "./splatShaders.js";
import { TREE_BYTES, type LevelFrame, type TreeList } from "./treeList.js";

const CORNERS = [-1, -1, 1, -1, -1, 1, 1, 1];
/** The sine of the lowest sun that shadows follow. */
const LOWEST_SUN = 0.03;
/** A level is drawn again once the shadow of a tree of this height, in metres, has moved by this share of a texel. */
const TYPICAL_HEIGHT = 15;
const SUN_TOLERANCE = 0.15;

/** One level's trees on the GPU. */
interface Drawing {
    frame: LevelFrame;
    count: number;
    buffer: Buffer;
    attributes: Record<string, VertexBuffer>;
    /** Where the tip of a shadow fell, for each metre of height, when it was last drawn. */
    tipX: number;
    tipZ: number;
}

export class ShadowPainter {
    /** What each level of the texture shows. Undefined until it has been drawn. */
    public readonly frames: (LevelFrame | undefined)[] = [];
    private readonly _engine: Engine;
    private readonly _drawings: (Drawing | undefined)[] = [];
    private readonly _quad: EffectRenderer;
    private readonly _clear: EffectWrapper;
    private readonly _splat: EffectWrapper;
    /** The direction in which the sun shines, kept above the horizon and off the zenith. */
    private readonly _light = new Vector3();
    private _corners: VertexBuffer;

    public constructor(
        private readonly _scene: Scene,
        private readonly _texture: CanopyTexture,
    ) {
        const engine = _scene.getEngine() as Engine;
        const { isWebGPU } = engine;
        const shaderLanguage = isWebGPU ? ShaderLanguage.WGSL : ShaderLanguage.GLSL;
        this._engine = engine;
        this._quad = new EffectRenderer(engine);
        this._corners = this._createCorners();
        this._clear = new EffectWrapper({ engine, name: "canopyClear", fragmentShader: clearShader(isWebGPU), shaderLanguage });
        this._splat = new EffectWrapper({
            engine,
            name: "canopySplat",
            ...splatShaders(isWebGPU),
            attributeNames: ["position", "tree", "outline"],
            uniformNames: [...SPLAT_UNIFORMS],
            shaderLanguage,
        });
    }

    public isReady(): boolean {
        return this._clear.isReady() && this._splat.isReady();
    }

    public get bytes(): number {
        return this._drawings.reduce((sum, drawing) => sum + TREE_BYTES * (drawing?.count ?? 0), 0);
    }

    /** Uploads a level's trees. The next `draw` shows them. */
    public setTrees(level: number, { values, count, frame }: TreeList): void {
        this._drawings[level]?.buffer.dispose();
        const buffer = new Buffer(this._engine, values, false, TREE_BYTES, false, true, true);
        const attribute = (kind: string, offset: number, type: number): VertexBuffer =>
            new VertexBuffer(this._engine, buffer, kind, {
                stride: TREE_BYTES,
                offset,
                size: 4,
                type,
                normalized: true,
                instanced: true,
                useBytes: true,
            });
        const attributes = {
            position: this._corners,
            tree: attribute("tree", 0, VertexBuffer.UNSIGNED_SHORT),
            outline: attribute("outline", 8, VertexBuffer.UNSIGNED_BYTE),
        };
        this._drawings[level] = { frame, count, buffer, attributes, tipX: Infinity, tipZ: Infinity };
    }

    /** Draws the levels that are out of date. `sunlight` is a unit direction in the terrain's space. */
    public draw(sunlight: Vector3): void {
        const light = this._light.copyFrom(sunlight);
        light.y = Math.min(light.y, -LOWEST_SUN);
        if (light.x === 0 && light.z === 0) light.x = 1e-4;
        const tipX = light.x / -light.y;
        const tipZ = light.z / -light.y;
        for (let level = 0; level < LEVEL_COUNT; level++) {
            const drawing = this._drawings[level];
            if (!drawing) continue;
            const movement = TYPICAL_HEIGHT * Math.max(Math.abs(tipX - drawing.tipX), Math.abs(tipZ - drawing.tipZ));
            if (movement < (SUN_TOLERANCE * drawing.frame.width) / this._texture.side) continue;
            drawing.tipX = tipX;
            drawing.tipZ = tipZ;
            this._drawLevel(level, drawing);
            this.frames[level] = drawing.frame;
        }
    }

    /** Forgets the buffers and pictures that a lost context took. */
    public restore(): void {
        this._drawings.length = 0;
        this.frames.length = 0;
        this._corners = this._createCorners();
    }

    public dispose(): void {
        for (const drawing of this._drawings) drawing?.buffer.dispose();
        this._corners.dispose();
        this._quad.dispose();
        this._clear.dispose();
        this._splat.dispose();
    }

    private _createCorners(): VertexBuffer {
        return new VertexBuffer(this._engine, CORNERS, VertexBuffer.PositionKind, { stride: 2 });
    }

    private _drawLevel(level: number, drawing: Drawing): void {
        const engine = this._engine;
        const { target, side } = this._texture;
        const restoreScissor = suspendScissor(engine);
        const viewport = engine.currentViewport;
        this._quad.saveStates();
        engine.bindFramebuffer(target, 0, undefined, undefined, true);
        // With a size of 1, the viewport is given in texels.
        engine.setViewport({ x: side * (level % 2), y: side * Math.floor(level / 2), width: side, height: side }, 1, 1);
        engine.setAlphaMode(Constants.ALPHA_DISABLE, true);
        watchShader(this._clear.effect);
        this._quad.applyEffectWrapper(this._clear);
        engine.setState(false);
        this._quad.draw();
        if (drawing.count > 0) this._drawTrees(drawing);
        engine.unBindFramebuffer(target, true);
        this._quad.restoreStates();
        if (viewport) engine.setViewport(viewport);
        restoreScissor();
        this._scene.resetCachedMaterial();
    }

    private _drawTrees({ frame, count, attributes }: Drawing): void {
        const engine = this._engine;
        const { effect, drawWrapper } = this._splat;
        const { x, y, z } = this._light;
        const level = Math.hypot(x, z);
        watchShader(effect);
        engine.setAlphaMode(Constants.ALPHA_MAX, true);
        engine.enableEffect(drawWrapper);
        effect.setFloat4("splatSun", x / level, z / level, -y / level, -y);
        effect.setFloat4("splatLevel", frame.width, frame.width / this._texture.side, 0, 0);
        engine.bindBuffers(attributes, null, effect);
        engine.drawArraysType(Constants.MATERIAL_TriangleStripDrawMode, 0, CORNERS.length / 2, count);
        engine.unbindInstanceAttributes();
        engine.setAlphaMode(Constants.ALPHA_DISABLE, true);
    }
}
