import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { TerrainError } from "../../core/terrainError.js";
import type { ShaderPart } from "./shaderPart.js";

/**
 * Shader code for the ground and for the scene's Standard and PBR materials, such as haze or snow. Its `name` is the define that
 * switches it on. If it has a texture, list that define in `material/limits/droppableInputs.ts`.
 *
 * The statements of both stages can read these variables:
 * - `surfacePosition` and `surfaceEye`, in the world, even with a floating origin.
 * - `surfaceFromEye`, which is their difference, and stays precise far from the origin.
 * - Those that `beforeLighting` can change.
 *
 * `TERRAIN_IS_GROUND` is defined for a terrain's chunks.
 */
export interface SurfaceEffect extends ShaderPart {
    /** Effects run in rising order. */
    readonly order: number;
    /**
     * Statements that can change these variables:
     * - `surfaceAlbedo`, in gamma space.
     * - `surfaceNormal`, a unit vector in the world.
     * - `surfaceRoughness`, which starts at 1 and multiplies a PBR material's roughness.
     * - `surfaceSun`, which starts at 1 and multiplies the sun's light.
     * - `surfaceSky`, which multiplies hemispheric light. It starts at the ground's share of open sky, and at 1 on other meshes.
     * - `surfaceSunColor`, `surfaceSkyColor` and `surfaceEnvironment`, which start white, and multiply the sun's light, hemispheric
     *   light and a PBR material's environment.
     * - `surfaceAmbient`, which starts black, and is added to the lights after `surfaceSky` has scaled it.
     *
     * Lights are in linear light where `PBR` is defined, and in gamma space elsewhere.
     */
    readonly beforeLighting?: string;
    /**
     * Statements that can change `surfaceColor`: the lit colour in linear light, before Babylon's fog and tone mapping. They can
     * also read these variables:
     * - `surfaceSunLight` and `surfaceSkyLight`, the light that has reached the surface, if some effect has `beforeLighting`.
     * - `surfaceSpecular`, a PBR material's reflectance when seen head on, and its roughness.
     */
    readonly afterLighting?: string;
    /**
     * Set this if `bind` sets no texture, and reads nothing of the mesh but `receiveShadows`. It is then skipped for a shader that
     * already has its values, which matters in a scene with thousands of meshes.
     */
    readonly isBoundOnce?: boolean;
    /** Asked for every mesh in every frame, so it must be cheap. `shadingOf(mesh)` tells a chunk from other meshes. */
    appliesTo(mesh: AbstractMesh): boolean;
    /** Sets the uniforms and textures, those of its `needs` too, before each draw of a mesh that it applies to. */
    bind(effect: Effect, mesh: AbstractMesh): void;
    /** For an effect with a texture. It is told when a material of the host's has no room for all its textures. */
    onNotice?(notice: TerrainError): void;
}
