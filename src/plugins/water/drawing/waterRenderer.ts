import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import type { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { isReadyToDraw } from "../../../babylon/compilation.js";
import type { Point } from "../../../core/point.js";
import { createByteTexture } from "../../../material/byteTextures.js";
import { shadingOf } from "../../../material/chunkShading.js";
import type { TerrainContext } from "../../../terrain/plugin.js";
import type { TerrainSystem } from "../../../terrain/terrainSystem.js";
import { effectsOf, type EffectHandle } from "../../effects/sceneEffects.js";
import { bindWorldOffset } from "../../effects/shaderPart.js";
import { skyColorsOf } from "../../sky/skyColor.js";
import { WaterFields } from "../field/waterFields.js";
import type { TerrainWater } from "../terrainWater.js";
import type { WaterBody } from "../waterBody.js";
import { waterByTerrain } from "../waterByTerrain.js";
import { paintRipplesAsync, PATTERN_SIZE } from "./ripplePattern.js";
import { createAbyssGeometry, createSeaGeometry } from "./seaGeometry.js";
import { SurfaceUniforms } from "./surfaceUniforms.js";
import { underwaterCode } from "./underwaterEffect.js";
import { createWaterMaterial, type WaterMaterialSource } from "./waterMaterial.js";
import { createInlandMesh, createSeaMesh, type WaterMesh } from "./waterMesh.js";
import { WaterUniforms } from "./waterUniforms.js";

/** With its mips. */
const PATTERN_BYTES = Math.ceil((4 * PATTERN_SIZE ** 2 * 4) / 3);

/** Everything of a terrain's water that is in the scene: its meshes, its textures, and its effect on other materials. */
export class WaterRenderer implements WaterMaterialSource {
    public readonly fields: WaterFields;
    /** Resolves when the ripples' pattern is on the GPU. */
    public readonly whenPainted: Promise<void>;
    public isLow = false;
    private readonly _uniforms: WaterUniforms;
    private readonly _surfaceUniforms: SurfaceUniforms;
    private readonly _material: StandardMaterial;
    private readonly _abyss: WaterMesh;
    private readonly _inland = new Map<WaterBody, WaterMesh>();
    /** The sea, and its two-sided form. */
    private _seas: WaterMesh[] = [];
    private _pattern: RawTexture | undefined;
    private _effect: EffectHandle | undefined;
    private _hasInlandEffect = false;
    private _areSeasCompiled = false;
    private _isDisposed = false;

    public constructor(
        private readonly _context: TerrainContext,
        private readonly _water: TerrainWater,
    ) {
        const { node } = _context;
        this.fields = new WaterFields(_context, _water);
        this._uniforms = new WaterUniforms(_context, _water, this.fields);
        this._surfaceUniforms = new SurfaceUniforms(_context, _water, this._uniforms);
        this._material = createWaterMaterial(`${node.name} water`, this, node.getScene());
        this._abyss = createSeaMesh("abyss", createAbyssGeometry(), this._material, node);
        this.whenPainted = this._paintAsync();
    }

    public get isPainted(): boolean {
        return this._pattern !== undefined;
    }

    public get isGroundPbr(): boolean {
        return this._context.material.lighting === "pbr";
    }

    public get pending(): number {
        return this.fields.pending + Number(!this.isPainted);
    }

    public get bytes(): number {
        const meshes = [this._abyss, ...this._seas, ...this._inland.values()];
        const bytesOf = (mesh: AbstractMesh): number => 40 * mesh.getTotalVertices() + 2 * mesh.getTotalIndices();
        return meshes.reduce((sum, mesh) => sum + bytesOf(mesh), this.fields.bytes + PATTERN_BYTES);
    }

    public update(views: readonly Readonly<Point>[]): void {
        if (this.isPainted) this._followSettings();
        // All that shares a depth buffer must write the same kind of depth.
        const { useLogarithmicDepth } = this._context.material.current.graph;
        if (this._material.useLogarithmicDepth !== useLogarithmicDepth) this._material.useLogarithmicDepth = useLogarithmicDepth;
        this.fields.update(views);
        // Asking compiles both forms of the sea, so that each is ready when a camera dives or surfaces.
        this._areSeasCompiled ||= this._seas.every(isReadyToDraw);
    }

    public addBody(body: WaterBody): void {
        this._inland.set(body, createInlandMesh(body, this._material, this._context.node));
        this.fields.invalidate(false, body.bounds);
    }

    public removeBody(body: WaterBody): void {
        this._inland.get(body)?.dispose();
        this._inland.delete(body);
        this.fields.invalidate(false, body.bounds);
    }

    public gather(meshes: AbstractMesh[]): void {
        meshes.push(this._abyss);
        for (const sea of this._seas) if (sea.isWanted()) meshes.push(sea);
        for (const mesh of this._inland.values()) meshes.push(mesh);
    }

    public bind(effect: Effect): void {
        bindWorldOffset(effect, this._material.getScene());
        skyColorsOf(this._context).bind(effect);
        this._uniforms.bind(effect, false, true);
        this._surfaceUniforms.bind(effect);
        effect.setTexture("terrainRipples", this._pattern!);
    }

    public dispose(): void {
        this._isDisposed = true;
        this._effect?.dispose();
        for (const mesh of [this._abyss, ...this._seas, ...this._inland.values()]) mesh.dispose();
        this._material.dispose();
        this._pattern?.dispose();
        this.fields.dispose();
    }

    private async _paintAsync(): Promise<void> {
        const pixels = await paintRipplesAsync();
        if (this._isDisposed) return;
        const options = { columns: PATTERN_SIZE, rows: PATTERN_SIZE, channels: 4, repeats: true };
        this._pattern = createByteTexture("water ripples", pixels, options, this._material.getScene());
        this._followSettings();
    }

    /** Replaces what depends on the preset, or on whether there are lakes and rivers. */
    private _followSettings(): void {
        const isLow = this._water.preset === "low";
        const hasInlandWater = this._inland.size > 0;
        const isSamePreset = this._seas.length > 0 && isLow === this.isLow;
        if (isSamePreset && hasInlandWater === this._hasInlandEffect) return;
        if (!isSamePreset) {
            for (const sea of this._seas) sea.dispose();
            this._seas = this._createSeas(isLow);
        }
        this.isLow = isLow;
        this._areSeasCompiled = false;
        this._hasInlandEffect = hasInlandWater;
        const replaced = this._effect;
        this._effect = effectsOf(this._material.getScene()).add({
            ...underwaterCode(hasInlandWater, !isLow),
            appliesTo: (mesh) => this._isInThisWater(mesh),
            bind: (effect, mesh) =>
                this._uniforms.bind(effect, shadingOf(mesh)?.terrain === this._context.shading, hasInlandWater),
        });
        replaced?.dispose();
    }

    private _createSeas(isLow: boolean): WaterMesh[] {
        const geometry = createSeaGeometry(isLow ? 2 : 1);
        const sea = createSeaMesh("sea", geometry, this._material, this._context.node);
        const twoSided = createSeaMesh("two-sided sea", geometry, this._material, this._context.node);
        sea.isWanted = () => !this._uniforms.isEyeInWater;
        twoSided.isWanted = () => this._uniforms.isEyeInWater;
        return [sea, twoSided];
    }

    /** A terrain that has water of its own keeps its meshes out of this one. */
    private _isInThisWater(mesh: AbstractMesh): boolean {
        if (mesh === this._seas[0]) return false;
        const water = mesh.parent && waterByTerrain.get(mesh.parent as TerrainSystem);
        return !water || water === this._water;
    }
}
