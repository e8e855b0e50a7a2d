import type { Effect } from "@babylonjs/core/Materials/effect.js";
import { NodeMaterialBlockConnectionPointTypes as PortType } from "@babylonjs/core/Materials/Node/Enums/nodeMaterialBlockConnectionPointTypes.js";
import type { NodeMaterialConnectionPoint as Port } from "@babylonjs/core/Materials/Node/nodeMaterialBlockConnectionPoint.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { RegisterClass } from "@babylonjs/core/Misc/typeStore.js";
import { shadingOf } from "../chunkShading.js";
import type { ShaderWriter } from "../shaderWriter.js";
import { ShaderBlock } from "./shaderBlock.js";

/** Reads the chunk's surface page, which does not change with the level of detail of its triangles. */
export class TerrainSurfaceBlock extends ShaderBlock {
    public constructor(name = "Terrain surface") {
        super(name);
        this.registerInput("position", PortType.Vector3);
        this.registerOutput("worldNormal", PortType.Vector4);
        this.registerOutput("color", PortType.Color3);
    }

    public override getClassName(): string {
        return "TerrainSurfaceBlock";
    }

    /** The mesh's `position` attribute. */
    public get position(): Port {
        return this._inputs[0];
    }

    public get worldNormal(): Port {
        return this._outputs[0];
    }

    /** Colour by slope and height. */
    public get color(): Port {
        return this._outputs[1];
    }

    protected override _write(shader: ShaderWriter): void {
        shader.uniforms({ terrainSurfaceFrame: "vec4", terrainHeightFrame: "vec2", terrainNormalMatrix: "mat4" });
        shader.texture("terrainNormalPage");
        shader.functions(
            "terrainSurface",
            `vec3 terrainNormal(vec3 place) {
                vec2 uv = place.xz * $terrainSurfaceFrame.xy + $terrainSurfaceFrame.zw;
                vec2 lean = (texture(terrainNormalPage, uv).xy * 255.0 - 128.0) / 127.0;
                return vec3(lean.x, sqrt(max(1.0 - dot(lean, lean), 0.0)), lean.y);
            }
            vec3 terrainColor(float upward, float height) {
                vec3 level = mix(vec3(0.76, 0.70, 0.52), vec3(0.33, 0.43, 0.20), smoothstep(2.0, 6.0, height));
                level = mix(level, vec3(0.93, 0.95, 0.98), smoothstep(360.0, 400.0, height));
                return mix(vec3(0.45, 0.42, 0.39), level, smoothstep(0.72, 0.84, upward));
            }`,
        );
        const place = this.position.associatedVariableName;
        const normal = shader.freeName("groundNormal");
        shader.code(`vec3 ${normal} = terrainNormal(${place});`);
        shader.output(this.worldNormal, `vec4(normalize(($terrainNormalMatrix * vec4(${normal}, 0.0)).xyz), 0.0)`);
        shader.output(this.color, `terrainColor(${normal}.y, ${place}.y * $terrainHeightFrame.x + $terrainHeightFrame.y)`);
    }

    protected override _bindDraw(effect: Effect, mesh: AbstractMesh): void {
        const chunk = shadingOf(mesh);
        if (!chunk) return;
        effect.setTexture("terrainNormalPage", chunk.surface.textures.normal);
        effect.setFloat4("terrainSurfaceFrame", ...chunk.surface.frame);
        effect.setFloat2("terrainHeightFrame", chunk.data.span[1], chunk.data.origin[1]);
        effect.setMatrix("terrainNormalMatrix", chunk.normalMatrix);
    }
}

RegisterClass("BABYLON.TerrainSurfaceBlock", TerrainSurfaceBlock);
