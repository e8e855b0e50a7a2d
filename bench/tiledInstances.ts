// What a careful user of plain Babylon would write for a wood: square tiles of thin instances. Babylon culls each tile for the
// camera and for each cascade, and a tile shows the simpler mesh once the camera is far from it.
import type { ShadowGenerator } from "@babylonjs/core/Lights/Shadows/shadowGenerator.js";
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { VertexData } from "@babylonjs/core/Meshes/mesh.vertexData.js";
import "@babylonjs/core/Meshes/thinInstanceMesh.js";
import type { GeneratedModel, ScatteredObject } from "../src/index.js";

const TILE_METRES = 100;

export class TiledInstances {
    /** For each tile, one mesh for each level. A mesh is made when it is first needed. */
    private readonly _tiles: { matrices: Float32Array; middle: Vector3; meshes: (Mesh | undefined)[] }[] = [];
    private readonly _levels: { distance: number; data: VertexData; source: Mesh }[];

    public constructor(
        { mesh, lods }: GeneratedModel,
        objects: ScatteredObject[],
        private readonly _shadows: ShadowGenerator,
    ) {
        this._levels = [{ distance: 0, mesh }, ...lods].map(({ distance, mesh: source }) => ({
            distance,
            source,
            data: VertexData.ExtractFromMesh(source),
        }));
        const groups = new Map<string, ScatteredObject[]>();
        for (const object of objects) {
            const key = `${Math.floor(object.position.x / TILE_METRES)} ${Math.floor(object.position.z / TILE_METRES)}`;
            if (!groups.has(key)) groups.set(key, []);
            groups.get(key)!.push(object);
        }
        for (const group of groups.values()) {
            const matrices = new Float32Array(16 * group.length);
            const middle = new Vector3();
            group.forEach(({ scaling, rotation, position }, index) => {
                Matrix.Compose(scaling, rotation, position).copyToArray(matrices, 16 * index);
                position.scaleAndAddToRef(1 / group.length, middle);
            });
            this._tiles.push({ matrices, middle, meshes: [] });
        }
    }

    /** Chooses each tile's level for an eye. With no eye, it hides them all. */
    public show(eye: Vector3 | undefined): void {
        for (const { matrices, middle, meshes } of this._tiles) {
            const level = eye ? this._levels.findLastIndex(({ distance }) => Vector3.Distance(eye, middle) >= distance) : -1;
            if (level >= 0) meshes[level] ??= this._createMesh(level, matrices);
            meshes.forEach((mesh, index) => mesh?.setEnabled(index === level));
        }
    }

    private _createMesh(level: number, matrices: Float32Array): Mesh {
        const { data, source } = this._levels[level];
        const mesh = new Mesh("tile", source.getScene());
        data.applyToMesh(mesh);
        mesh.material = source.material;
        mesh.receiveShadows = true;
        mesh.thinInstanceSetBuffer("matrix", matrices, 16, true);
        mesh.freezeWorldMatrix();
        this._shadows.addShadowCaster(mesh);
        return mesh;
    }
}
