import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Observer } from "@babylonjs/core/Misc/observable.js";
import { isReadyToDraw } from "../../../babylon/compilation.js";
import type { Point } from "../../../core/point.js";
import { createByteTexture } from "../../../material/byteTextures.js";
import { generatorFor } from "../../../material/shadowReceiver.js";
import type { TerrainContext } from "../../../terrain/plugin.js";
import { bindWorldOffset } from "../../effects/shaderPart.js";
import { skyColorsOf } from "../../sky/skyColor.js";
import { WaterFields } from "../field/waterFields.js";
import { InlandMeshes } from "./inlandMeshes.js";
import { surfaceGridOf } from "./surfaceGrid.js";
import type { WaterBodies } from "../waterBodies.js";
import type { TerrainWater } from "../terrainWater.js";
import type { WaterBody } from "../waterBody.js";
import { paintRipplesAsync, PATTERN_SIZE } from "./ripplePattern.js";
import { createAbyssGeometry, createSeaGeometry } from "./seaGeometry.js";
import { SurfaceUniforms } from "./surfaceUniforms.js";
import { WaterEffects } from "./waterEffects.js";
import { WaterMaterial, type WaterMaterialSource } from "./waterMaterial.js";
import { createSeaMesh, type WaterMesh } from "./waterMesh.js";
import { WaterUniforms } from "./waterUniforms.js";

/** With its mips. */
const PATTERN_BYTES = Math.ceil((4 * PATTERN_SIZE ** 2 * 4) / 3);

const seaBox = { minimumWorld: new Vector3(), maximumWorld: new Vector3() };

/** Everything of a terrain's water that is in the scene: its meshes, its textures, and its effect on other materials. */
export class WaterRenderer implements WaterMaterialSource {
    public readonly fields: WaterFields;
    /** Resolves when the ripples' pattern is on the GPU. */
    public readonly whenPainted: Promise<void>;
    public isLow = false;
    private readonly _uniforms: WaterUniforms;
    private readonly _surfaceUniforms: SurfaceUniforms;
    private readonly _material: WaterMaterial;
    private readonly _effects: WaterEffects;
    private readonly _abyss: WaterMesh;
    private readonly _bodies: WaterBodies;
    private readonly _inland: InlandMeshes;
    private readonly _bodyObserver: Observer<WaterBody>;
    /** The sea, and its two-sided form. */
    private _seas: WaterMesh[] = [];
    private _pattern: RawTexture | undefined;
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
        this._material = new WaterMaterial(`${node.name} water`, this, node.getScene());
        this._effects = new WaterEffects(_context, this._uniforms);
        this._abyss = createSeaMesh("abyss", createAbyssGeometry(), this._material, node);
        this._abyss.isWanted = () => _water.sea || this._uniforms.isEyeInWater;
        this._bodies = _water._queries.still.bodies;
        this._inland = new InlandMeshes(_context, this._bodies, surfaceGridOf(this.fields.layout), this._material);
        this._bodyObserver = this._bodies.onChangedObservable.add(({ bounds }) => {
            this._inland.invalidate(bounds);
            this.fields.invalidate(false, bounds);
        });
        this.whenPainted = this._paintAsync();
    }

    public get isPainted(): boolean {
        return this._pattern !== undefined;
    }

    public get isGroundPbr(): boolean {
        return this._context.material.lighting === "pbr";
    }

    public get pending(): number {
        return this.fields.pending + this._inland.pending + Number(!this.isPainted);
    }

    public get bytes(): number {
        const meshes = [this._abyss, ...this._seas, ...this._inland.meshes.values()];
        const bytesOf = (mesh: AbstractMesh): number => 40 * mesh.getTotalVertices() + 2 * mesh.getTotalIndices();
        return meshes.reduce((sum, mesh) => sum + bytesOf(mesh), this.fields.bytes + PATTERN_BYTES);
    }

    public update(views: readonly Readonly<Point>[], deadline: number): void {
        if (this.isPainted) this._followSettings();
        // All that shares a depth buffer must write the same kind of depth.
        const { useLogarithmicDepth } = this._context.material.current.graph;
        if (this._material.useLogarithmicDepth !== useLogarithmicDepth) this._material.useLogarithmicDepth = useLogarithmicDepth;
        this.fields.update(views);
        this._inland.update(views, deadline);
        // Asking compiles both forms of the sea, so that each is ready when a camera dives or surfaces.
        this._areSeasCompiled ||= this._water.sea && this._seas.every(isReadyToDraw);
    }

    public gather(meshes: AbstractMesh[]): void {
        if (this._abyss.isWanted()) meshes.push(this._abyss);
        for (const sea of this._seas) if (sea.isWanted()) meshes.push(sea);
        for (const mesh of this._inland.meshes.values()) if (mesh.isWanted()) meshes.push(mesh);
    }

    public isSeaInCascades(mesh: AbstractMesh): boolean {
        seaBox.minimumWorld.set(-Infinity, this._water.seaLevel, -Infinity);
        seaBox.maximumWorld.set(Infinity, this._water.seaLevel, Infinity);
        return generatorFor(mesh)?._cascadesReach(seaBox) ?? true;
    }

    public bind(effect: Effect): void {
        bindWorldOffset(effect, this._material.getScene());
        skyColorsOf(this._context).bind(effect);
        this._uniforms.bindOptics(effect, false);
        this._uniforms.bindField(effect);
        this._surfaceUniforms.bind(effect);
        effect.setTexture("terrainRipples", this._pattern!);
    }

    public dispose(): void {
        this._isDisposed = true;
        this._effects.dispose();
        this._bodies.onChangedObservable.remove(this._bodyObserver);
        this._inland.dispose();
        for (const mesh of [this._abyss, ...this._seas]) mesh.dispose();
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
        this._effects.update(this._bodies.all.size > 0, !isLow);
        if (this._seas.length > 0 && isLow === this.isLow) return;
        for (const sea of this._seas) sea.dispose();
        this._seas = this._createSeas(isLow);
        this.isLow = isLow;
        this._areSeasCompiled = false;
        // Reading one mip in place of two makes the ripples cheaper.
        const { TEXTURE_LINEAR_LINEAR_MIPNEAREST: oneMip, TEXTURE_TRILINEAR_SAMPLINGMODE: twoMips } = Constants;
        this._pattern!.updateSamplingMode(isLow ? oneMip : twoMips);
    }

    private _createSeas(isLow: boolean): WaterMesh[] {
        const geometry = createSeaGeometry(isLow ? 2 : 1);
        const sea = createSeaMesh("sea", geometry, this._material, this._context.node);
        const twoSided = createSeaMesh("two-sided sea", geometry, this._material, this._context.node);
        sea.isWanted = () => this._water.sea && !this._uniforms.isEyeInWater;
        twoSided.isWanted = () => this._water.sea && this._uniforms.isEyeInWater;
        return [sea, twoSided];
    }
}
