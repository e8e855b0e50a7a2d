import type { Ground } from "../core/ground/ground.js";
import type { MeshOrigin, RawMesh } from "../core/mesh/meshData.js";
import { TerrainError } from "../core/terrainError.js";
import type { VertexLayout } from "../core/tree/chunkData.js";
import type { MeshOptions } from "./rawMeshGround.js";
import { TerrainSource, type SourceContext } from "./terrainSource.js";

/** Copies the options, so that the workers and later saves get them as they were at the call. */
export function copyMeshOptions(options: MeshOptions): MeshOptions {
    return { ...options, ...(Array.isArray(options?.colorSoils) && { colorSoils: [...options.colorSoils] }) };
}

/** Meshes that are plain arrays already: a `MeshSource`'s copy, or one from a save. */
export class CopiedMeshSource extends TerrainSource {
    public constructor(
        private readonly _meshes: RawMesh[],
        public readonly options: MeshOptions,
        private readonly _origin?: MeshOrigin,
    ) {
        super();
    }

    public override get _layout(): VertexLayout {
        return "mesh";
    }

    /** The workers get a copy, since the originals may be gone by the time the terrain is saved. */
    public override async _openAsync(context: SourceContext): Promise<Ground> {
        const { _meshes: meshes, _origin: origin, options } = this;
        const isOriginValid =
            origin === undefined || (origin?.length === 3 && [0, 1, 2].every((axis) => Number.isFinite(origin[axis])));
        if (!Array.isArray(meshes) || !meshes.every(isValidMesh) || !isOriginValid)
            throw new TerrainError("The save is damaged: its meshes are not valid.");
        context.describe(() => ({ kind: "mesh", meshes, origin, options }));
        const { openRawMeshGroundAsync } = await import("./rawMeshGround.js");
        return openRawMeshGroundAsync(structuredClone(meshes), options, context, origin);
    }
}

function isValidMesh(mesh: RawMesh): boolean {
    const { positions, indices, normals, colors, uvs } = Object(mesh) as RawMesh;
    const fits = (values: ArrayBufferView | undefined, bytes: number): boolean =>
        values === undefined || (ArrayBuffer.isView(values) && 12 * values.byteLength === bytes * positions.byteLength);
    const hasWords = (values: Float32Array | Uint32Array): boolean =>
        ArrayBuffer.isView(values) && values.BYTES_PER_ELEMENT === 4;
    return hasWords(positions) && hasWords(indices) && fits(normals, 12) && fits(colors, 4) && fits(uvs, 8);
}
