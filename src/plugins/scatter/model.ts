import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.js";
import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { InstancedMesh } from "@babylonjs/core/Meshes/instancedMesh.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { VertexData } from "@babylonjs/core/Meshes/mesh.vertexData.js";
import { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { Scene } from "@babylonjs/core/scene.js";
import { TerrainError } from "../../core/terrainError.js";
import { noteLabel } from "./nodeLabels.js";
import { scatteredPartsOf } from "./scatteredParts.js";
import { refuse, type ScatterMesh } from "./scatterOptions.js";

const COPIED = [
    "sideOrientation",
    "hasVertexAlpha",
    "useVertexColors",
    "renderingGroupId",
    "alphaIndex",
    "applyFog",
    "visibility",
] as const;

/** For each node that is disabled because it is scattered: how many models use it, and whether it was enabled before. */
const disabledNodes = new WeakMap<TransformNode, { users: number; wasEnabled: boolean }>();

/** One of the user's meshes, with its world transform baked in. */
class Part {
    public readonly source: Mesh;
    public readonly data: VertexData;
    public readonly meshes = new Set<Mesh>();
    /** The submeshes, each of which is one draw call. */
    public readonly sections: Pick<SubMesh, "materialIndex" | "indexStart" | "indexCount">[];
    /** The material, and the other properties that a copy takes from the mesh. */
    public readonly look: Partial<Mesh>;

    public constructor(placed: AbstractMesh) {
        const source = placed instanceof Mesh ? placed : (placed as InstancedMesh).sourceMesh;
        const world = placed.computeWorldMatrix(true);
        const data = VertexData.ExtractFromMesh(source, true, true);
        this.source = source;
        this.data = data;
        // Instances are not skinned.
        for (const name of ["matricesIndices", "matricesWeights", "matricesIndicesExtra", "matricesWeightsExtra"] as const)
            data[name] = null;
        const isIndexed = Boolean(data.indices?.length);
        if (!isIndexed) data.indices = Array.from({ length: source.getTotalVertices() }, (_, vertex) => vertex);
        // Babylon's transform flips the faces of a mirrored mesh, but skews normals under uneven scaling. So those are done here.
        const { normals, tangents } = data;
        data.normals = null;
        data.transform(world);
        data.normals = normals;
        const normalMatrix = Matrix.Transpose(Matrix.Invert(world));
        for (let at = 0; normals && at < normals.length; at += 3) {
            Vector3.TransformNormal(Vector3.FromArray(normals, at), normalMatrix).normalize().toArray(normals, at);
        }
        for (let at = 3; tangents && world.determinant() < 0 && at < tangents.length; at += 4) tangents[at] *= -1;
        this.sections = source.subMeshes.map((section) => ({
            materialIndex: section.materialIndex,
            indexStart: isIndexed ? section.indexStart : section.verticesStart,
            indexCount: isIndexed ? section.indexCount : section.verticesCount,
        }));
        this.look = { ...Object.fromEntries(COPIED.map((name) => [name, source[name]])), material: source.material };
    }

    public applyTo(mesh: Mesh): void {
        this.data.applyToMesh(mesh);
        this.meshes.add(mesh);
        mesh.onDisposeObservable.add(() => this.meshes.delete(mesh));
        Object.assign(mesh, this.look);
        mesh.releaseSubMeshes();
        const vertices = mesh.getTotalVertices();
        for (const { materialIndex, indexStart, indexCount } of this.sections) {
            new SubMesh(materialIndex, 0, vertices, indexStart, indexCount, mesh, mesh, false);
        }
    }
}

/** A copy of one of the user's objects. */
export class Model {
    public readonly parts: Part[];
    /** The distance from the model's origin to its farthest vertex. */
    public readonly radius: number = 0;
    public readonly triangles: number = 0;
    public readonly drawCalls: number = 0;
    private readonly _nodes: TransformNode[];

    public constructor(name: string, given: ScatterMesh, terrain: TransformNode) {
        this._nodes = [...new Set<TransformNode>(Array.isArray(given) ? given : [given])];
        for (const node of this._nodes) checkNode(name, node, terrain.getScene());
        if (this._nodes.some((node) => node === terrain || terrain.isDescendantOf(node))) {
            throw new TerrainError(`Scatter: ${name} holds the terrain itself.`);
        }
        const meshes = [...new Set(this._nodes.flatMap((node) => [node, ...node.getChildMeshes()]))];
        this.parts = meshes.filter(hasTriangles).map((mesh) => new Part(mesh));
        if (this.parts.length === 0) throw new TerrainError(`Scatter: ${name} has no vertices, and nor has any descendant.`);
        for (const { data, sections } of this.parts) {
            const positions = data.positions!;
            for (let at = 0; at < positions.length; at += 3) {
                this.radius = Math.max(this.radius, Math.hypot(positions[at], positions[at + 1], positions[at + 2]));
            }
            this.triangles += data.indices!.length / 3;
            this.drawCalls += sections.length;
        }
        if (!Number.isFinite(this.radius)) throw new TerrainError(`Scatter: ${name} has a vertex that is not finite.`);
    }

    /** Disables the originals, which would otherwise stand at the origin. */
    public disableOriginals(): void {
        for (const part of this.parts) scatteredPartsOf(part.source).add(part);
        for (const node of this._nodes) {
            const usage = disabledNodes.get(node) ?? { users: 0, wasEnabled: node.isEnabled(false) };
            noteLabel(node);
            usage.users++;
            disabledNodes.set(node, usage);
            node.setEnabled(false);
        }
    }

    public restoreOriginals(): void {
        for (const part of this.parts) scatteredPartsOf(part.source).delete(part);
        for (const node of this._nodes) {
            const usage = disabledNodes.get(node)!;
            usage.users--;
            if (usage.users > 0) continue;
            disabledNodes.delete(node);
            if (!node.isDisposed()) node.setEnabled(usage.wasEnabled);
        }
    }
}

function checkNode(name: string, node: unknown, scene: Scene): void {
    if (!(node instanceof TransformNode)) refuse(name, "a mesh, a transform node or an array of them", node);
    if (node.isDisposed()) throw new TerrainError(`Scatter: ${name} "${node.name}" has been disposed.`);
    if (node.getScene() !== scene) throw new TerrainError(`Scatter: ${name} "${node.name}" is in another scene.`);
}

function hasTriangles(node: TransformNode): node is AbstractMesh {
    return node instanceof AbstractMesh && node.getTotalVertices() > 0 && node.isVerticesDataPresent(VertexBuffer.PositionKind);
}
