// Only voxel terrains need the shader code of blocks. `VoxelSource` supplies it, so that other games do not download it.
import type { ShaderWriter } from "../../babylon/shaderWriter.js";
import type { writeBlockFace } from "./blockFaceCode.js";

let write: typeof writeBlockFace | undefined;

export function supplyBlockFace(writer: typeof writeBlockFace): void {
    write = writer;
}

/** Returns the call that sets the `block…` globals, which is valid under TERRAIN_BLOCKS. `position` is the mesh's attribute. */
export function declareBlockFace(shader: ShaderWriter, position: string): string {
    return write?.(shader, position) ?? "";
}
