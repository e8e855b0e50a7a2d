import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { NodeMaterial, NodeMaterialDefines } from "@babylonjs/core/Materials/Node/nodeMaterial.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { isShadedNear, shadingOf } from "../chunkShading.js";
import type { ShaderWriter } from "../../babylon/shaderWriter.js";
import type { SoilAtlas } from "../soilAtlas.js";
import { constant } from "../wiring.js";
import { addInput, addOutput, PortType, valueOf } from "./ports.js";
import { ShaderBlock } from "../../babylon/shaderBlock.js";

const WRAP = `
vec2 atlasWrap(vec2 uv, float tile) {
#ifdef ATLAS_COLUMNS
    float column = floor((tile + 0.5) / $atlasGrid.z);
    return vec2(column, tile - column * $atlasGrid.z) * $atlasTile.zw + $atlasGrid.xy + fract(uv) * $atlasTile.xy;
#else
    // The strip is one tile wide, so the hardware repeats it across.
    return vec2(uv.x, tile * $atlasTile.w + $atlasGrid.y + fract(uv.y) * $atlasTile.y);
#endif
}`;

/** Repeats texture coordinates inside one tile of a soil atlas. A graph has one atlas. */
export class AtlasWrapBlock extends ShaderBlock {
    /** The atlas, for a mesh that is no terrain. It is not serialized, so set it again on a parsed graph. */
    public atlas: SoilAtlas | undefined;
    /** One unit is one repeat of the tile. */
    public readonly uv = addInput(this, "uv", PortType.Vector2, true);
    /** The soil's index. */
    public readonly tile = addInput(this, "tile", PortType.Float, true);
    /** For an `AtlasMipBlock`. */
    public readonly wrap = addOutput(this, "wrap", PortType.Object);
    public readonly atlasUV = addOutput(this, "atlasUV", PortType.Vector2);

    /**
     * @param name The block's name in the graph.
     */
    public constructor(name = "Atlas wrap") {
        super(name);
    }

    public override getClassName(): string {
        return "AtlasWrapBlock";
    }

    /** @internal The `uv` input, as shader code. */
    public get _coordinates(): string {
        return valueOf(this.uv, "vec2(0.0)");
    }

    /** @internal The `tile` input, as shader code. */
    public get _index(): string {
        return `floor(${valueOf(this.tile)} + 0.5)`;
    }

    /**
     * Babylon's parser follows wires forwards from the input blocks, and would never restore those of a block that none leads to.
     */
    public override autoConfigure(): void {
        if (!this.uv.isConnected && !this.tile.isConnected) constant("Tile", 0).connectTo(this.tile);
    }

    /**
     * The atlas that a mesh is drawn with, if it is ready and the mesh is near enough to need it.
     * @param mesh A mesh that has this block in its material.
     */
    public atlasFor(mesh: AbstractMesh | undefined): SoilAtlas | undefined {
        const chunk = shadingOf(mesh);
        if (chunk) return isShadedNear(chunk) ? chunk.terrain.atlas : undefined;
        return this.atlas?._textures && this.atlas;
    }

    public override prepareDefines(defines: NodeMaterialDefines, _material: NodeMaterial, mesh?: AbstractMesh): void {
        const layout = this.atlasFor(mesh)?.layout;
        defines.setValue("ATLAS", layout !== undefined, true);
        defines.setValue("ATLAS_COLUMNS", layout !== undefined && layout.columns > 1, true);
    }

    protected override _write(shader: ShaderWriter): void {
        shader.uniforms({ atlasTile: "vec4", atlasGrid: "vec4" });
        shader.functions("atlasWrap", WRAP);
        if (this.atlasUV.hasEndpoints) shader.output(this.atlasUV, `atlasWrap(${this._coordinates}, ${this._index})`);
    }

    protected override _bindDraw(effect: Effect, mesh: AbstractMesh): void {
        const layout = this.atlasFor(mesh)?.layout;
        if (!layout) return;
        const { tileSize, width, height, columns, rows, gutterX, gutterY } = layout;
        effect.setFloat4("atlasTile", tileSize / width, tileSize / height, 1 / columns, 1 / rows);
        effect.setFloat4("atlasGrid", gutterX / width, gutterY / height, rows, tileSize);
    }
}
