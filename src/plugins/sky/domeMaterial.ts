// The dome is drawn with a StandardMaterial, so that it is tone-mapped as everything else is. A plugin replaces the colour, and
// spreads one triangle over the whole far plane.
import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import { MaterialPluginBase } from "@babylonjs/core/Materials/materialPluginBase.js";
import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import type { UniformBuffer } from "@babylonjs/core/Materials/uniformBuffer.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { addPlugin, enablePlugin } from "../../babylon/materials.js";
import { toLanguage } from "../../babylon/shaderDialect.js";
import { markAsHelper } from "../../scene/userNodes.js";
import { UPWARD_NORMAL } from "../effects/lightHooks.js";
import { declareParts, texturesOf, uniformsOf, type ShaderPart } from "../effects/shaderPart.js";

export const CORNER_ATTRIBUTE = "domeCorner";
/** Before the plugin of the surface effects, so that those can change the dome's colour. */
const PRIORITY = 100;
const LAST_IN_QUEUE = 2 ** 30;
/** An orthographic camera sees the sky through the default lens of a perspective one. */
const ORTHOGRAPHIC_ZOOM = 1 / Math.tan(0.4);
const CLIP_PLANES = ["", "2", "3", "4", "5", "6"];

/**
 * `domeLens[0]` gives an orthographic camera a perspective: its forward direction, and a scale. `domeLens[1].x` is the depth of
 * the far plane.
 */
const LENS: ShaderPart = {
    name: "TERRAIN_DOME_LENS",
    uniforms: { domeLens: 2 },
    functions: `
        // A point's x and its y on the screen each put it on a plane, and the ray is where those two meet.
        vec3 domeRayThrough(vec2 corner, mat4 rows) {
            vec4 lens = $domeLens[0];
            vec3 forwards = rows[3].xyz + lens.xyz;
            vec3 ray = cross(lens.w * rows[0].xyz - corner.x * forwards, lens.w * rows[1].xyz - corner.y * forwards);
            return ray / dot(ray, forwards);
        }`,
};

const lensRows = new Array<number>(8).fill(0);

function bindLens(effect: Effect, scene: Scene): void {
    const projection = scene.getProjectionMatrix().m;
    const view = scene.getViewMatrix().m;
    const isOrthographic = projection[11] === 0;
    const forwards = scene.useRightHandedSystem ? -1 : 1;
    for (let axis = 0; axis < 3; axis++) lensRows[axis] = isOrthographic ? forwards * view[4 * axis + 2] : 0;
    lensRows[3] = isOrthographic ? ORTHOGRAPHIC_ZOOM / Math.abs(projection[5]) : 1;
    const { useReverseDepthBuffer, isNDCHalfZRange } = scene.getEngine();
    const nearest = isNDCHalfZRange ? 0 : -1;
    lensRows[4] = useReverseDepthBuffer ? nearest : 1;
    effect.setArray4("domeLens", lensRows);
}

function vertexCode(isWgsl: boolean): Record<string, string> {
    const corner = isWgsl ? `vertexInputs.${CORNER_ATTRIBUTE}` : CORNER_ATTRIBUTE;
    const output = isWgsl ? "vertexOutputs." : "";
    const position = isWgsl ? "vertexOutputs.position" : "gl_Position";
    const declarations = isWgsl
        ? `attribute ${CORNER_ATTRIBUTE}: vec2f;\nvarying vDomeDirection: vec3f;`
        : `attribute vec2 ${CORNER_ATTRIBUTE};\nvarying vec3 vDomeDirection;`;
    const rightEye = "#ifdef MULTIVIEW\nif (gl_ViewID_OVR != 0u) { domeToClip = viewProjectionR; }\n#endif";
    // A mirror's clip plane must not cut the sky.
    const unclipped = CLIP_PLANES.map((index) => `#ifdef CLIPPLANE${index}\n${output}fClipDistance${index} = -1.0;\n#endif`);
    const onFarPlane = `
        mat4 domeToClip = ${isWgsl ? "scene." : ""}viewProjection;
        ${isWgsl ? "" : rightEye}
        vec3 domeRay = domeRayThrough(${corner}, transpose(domeToClip));
        ${position} = vec4(${corner}, $domeLens[1].x, 1.0);
        ${output}vDomeDirection = domeRay;
        ${output}vPositionW = domeRay * 1.0e6;
        ${unclipped.join("\n")}\n`;
    return {
        CUSTOM_VERTEX_DEFINITIONS: `${declarations}\n${declareParts([LENS], isWgsl)}`,
        CUSTOM_VERTEX_MAIN_END: toLanguage(onFarPlane, isWgsl),
    };
}

function fragmentCode(part: ShaderPart, isWgsl: boolean): Record<string, string> {
    const varying = isWgsl ? "varying vDomeDirection: vec3f;" : "varying vec3 vDomeDirection;";
    const direction = isWgsl ? "fragmentInputs.vDomeDirection" : "vDomeDirection";
    return {
        ...UPWARD_NORMAL,
        CUSTOM_FRAGMENT_DEFINITIONS: `${varying}\n${declareParts([part], isWgsl)}`,
        // Derivatives must come before a clip plane's `discard`.
        CUSTOM_FRAGMENT_MAIN_BEGIN: toLanguage(`vec3 domeColor = terrainDomeColor(normalize(${direction}));`, isWgsl),
        CUSTOM_FRAGMENT_BEFORE_FOG: toLanguage("color = vec4(domeColor, 1.0);", isWgsl),
    };
}

class DomePlugin extends MaterialPluginBase {
    public constructor(
        material: StandardMaterial,
        private readonly _part: ShaderPart,
        private readonly _bind: (effect: Effect) => void,
    ) {
        // The part's name is a define, so that Babylon keeps a shader for each preset.
        super(material, "TerrainDome", PRIORITY, { [_part.name]: true }, false);
        this.doNotSerialize = true;
        this.registerForExtraEvents = true;
        addPlugin(material, this);
        enablePlugin(this);
    }

    public override getClassName(): string {
        return "TerrainDome";
    }

    public override isCompatible(): boolean {
        return true;
    }

    public override getAttributes(attributes: string[]): void {
        attributes.push(CORNER_ATTRIBUTE);
    }

    public override getSamplers(samplers: string[]): void {
        samplers.push(...texturesOf([this._part]));
    }

    public override getUniforms(): { externalUniforms: string[] } {
        return { externalUniforms: uniformsOf([LENS, this._part]) };
    }

    public override hardBindForSubMesh(_buffer: UniformBuffer, scene: Scene, _engine: AbstractEngine, subMesh: SubMesh): void {
        bindLens(subMesh.effect!, scene);
        this._bind(subMesh.effect!);
    }

    public override getCustomCode(shaderType: string, language?: ShaderLanguage): Record<string, string> {
        const isWgsl = language === ShaderLanguage.WGSL;
        return shaderType === "vertex" ? vertexCode(isWgsl) : fragmentCode(this._part, isWgsl);
    }
}

export class DomeMaterial extends StandardMaterial {
    /** `bind` sets the uniforms and textures of `part`, which must have the function `terrainDomeColor`. */
    public constructor(name: string, scene: Scene, part: ShaderPart, bind: (effect: Effect) => void) {
        super(name, scene);
        markAsHelper(this);
        this.disableLighting = true;
        this.disableDepthWrite = true;
        this.backFaceCulling = false;
        this.fogEnabled = false;
        // Babylon draws the meshes of a queue in the order of their materials' ids.
        this.uniqueId += LAST_IN_QUEUE;
        new DomePlugin(this, part, bind);
    }

    /** This puts the dome after all opaque meshes, so that only uncovered pixels are shaded, and before all that is blended. */
    public override needAlphaTestingForMesh(): boolean {
        return true;
    }
}
