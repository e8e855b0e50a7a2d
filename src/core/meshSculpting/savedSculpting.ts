// The saved form of a mesh's sculpting: the edges that were split, and the vertices that differ from the source's.
import { checksumOf } from "../formats/checksum.js";
import type { SavedSculpting } from "../sculpt/sculptor.js";
import { TerrainError } from "../terrainError.js";
import { asWords, gather } from "../mesh/gather.js";
import type { BuildNode } from "../mesh/hierarchy/buildNode.js";
import { VERTEX_FLAG } from "../mesh/meshData.js";
import { fitsInLeaf, MAX_LEAF_TRIANGLES } from "./limits.js";
import type { SculptedMesh } from "./sculptedMesh.js";
import type { VertexChanges } from "./sculptLeaves.js";

/** docs/saved-format.md gives the layout. */
interface SavedMesh extends VertexChanges {
    checksum: number;
    splits: Uint32Array;
}

function check(isValid: boolean): void {
    if (!isValid) throw new TerrainError("The save is damaged: its sculpted vertices are not valid.");
}

const isArrayOf = (value: unknown, type: string): boolean => Object.prototype.toString.call(value) === `[object ${type}]`;

/** Saves refer to vertices by number, so they fit only a mesh that was welded into the very same vertices. */
function checksumOfSource(mesh: SculptedMesh): number {
    const { buffer, byteOffset, byteLength } = mesh.source.vertices.positions;
    mesh.sourceChecksum ??= checksumOf(new Uint8Array(buffer, byteOffset, byteLength));
    return mesh.sourceChecksum;
}

/** The vertices whose position or normal is not the source's, in order. */
export function listChangedVertices({ store, leaves }: SculptedMesh): Uint32Array {
    const normals = asWords(store.arrays.normals);
    const sourceNormals = asWords(store.arrays.sourceNormals);
    const changed = new Set<number>();
    for (const leaf of leaves)
        for (const id of leaf.sculpted?.patch?.ids ?? [])
            if (normals[id] !== sourceNormals[id] || store.displacementOf(id) > 0) changed.add(id);
    return Uint32Array.from(changed).sort();
}

export function saveSculpting(mesh: SculptedMesh): SavedSculpting | undefined {
    const { arrays, count } = mesh.store;
    const ids = listChangedVertices(mesh);
    if (ids.length === 0 && count === mesh.sourceCount) return undefined;
    return {
        checksum: checksumOfSource(mesh),
        splits: arrays.ends.slice(2 * mesh.sourceCount, 2 * count),
        ids,
        positions: gather(arrays.positions, 3, ids),
        normals: gather(arrays.normals, 1, ids),
    } satisfies SavedMesh;
}

/** Checks saved sculpting, and applies it to a mesh that has none. Returns the nodes that changed. */
export function restoreSculpting(mesh: SculptedMesh, data: SavedSculpting): BuildNode[] {
    const saved = data as unknown as SavedMesh;
    const { store, sourceCount } = mesh;
    checkShape(saved, mesh);
    const splits = mesh.addMidpoints(saved.splits);
    check(store.count === sourceCount + saved.splits.length / 2);
    mesh.setVertices(saved);
    const isChanged = new Uint8Array(store.count).fill(1, sourceCount);
    for (const id of saved.ids) isChanged[id] = 1;
    const farthestUnder = new Map<BuildNode, number>();
    for (const leaf of mesh.leaves) {
        // Only a leaf with some end of a split edge, or a changed vertex, needs a closer look.
        if (!leaf.patch!.ids.some((id) => isChanged[id] || splits.endsAt(id))) continue;
        const patch = splits.applyToPatch(leaf.patch!, MAX_LEAF_TRIANGLES);
        check(fitsInLeaf(patch));
        mesh.setLeaf(leaf, patch, sourceCount);
        const farthest = patch.ids.reduce((most, id) => Math.max(most, store.displacementOf(id)), 0);
        for (const node of mesh.pathTo(leaf)) farthestUnder.set(node, Math.max(farthestUnder.get(node) ?? 0, farthest));
    }
    mesh.shareSpans(sourceCount);
    checkVertices(mesh, saved.ids);
    for (const [node, farthest] of farthestUnder) if (node.children.length > 0) mesh.markStale(node, farthest);
    return [...farthestUnder.keys()];
}

function checkShape({ checksum, splits, ids, positions, normals }: SavedMesh, mesh: SculptedMesh): void {
    check(isArrayOf(splits, "Uint32Array") && isArrayOf(ids, "Uint32Array") && Number.isInteger(checksum));
    check(isArrayOf(positions, "Float32Array") && isArrayOf(normals, "Int8Array"));
    if (checksum !== checksumOfSource(mesh))
        throw new TerrainError(
            "The save's sculpting was made on other vertices than its mesh now has. If the mesh has a tileMap, that image must be there, at the same size.",
        );
    check(splits.length % 2 === 0 && splits.length / 2 <= mesh.leaves.length * MAX_LEAF_TRIANGLES);
    check(positions.length === 3 * ids.length && normals.length === 4 * ids.length);
    // An edge can join only vertices that were there before it was split.
    check(splits.every((end, at) => end < mesh.sourceCount + (at >> 1)));
    check(ids.every((id, at) => id < mesh.sourceCount + splits.length / 2 && (at === 0 || id > ids[at - 1])));
    const { minX, minY, minZ, maxX, maxY, maxZ } = mesh.root.bounds;
    const farthest = Math.max(1e7, -minX, -minY, -minZ, maxX, maxY, maxZ);
    check(positions.every((value) => Math.abs(value) <= farthest));
}

/** Each new vertex must be in some triangle, and the vertices at one position must still be together. */
function checkVertices({ store, sourceCount }: SculptedMesh, changed: Uint32Array): void {
    const { positions, normals, sourceNormals, positionIds, spans } = store.arrays;
    for (let id = sourceCount; id < store.count; id++) check(spans![2 * id] <= spans![2 * id + 1]);
    for (const id of changed) check(((normals[4 * id + 3] ^ sourceNormals[4 * id + 3]) & ~VERTEX_FLAG.crease) === 0);
    for (let id = 0; id < store.count; id++)
        for (let axis = 0; axis < 3 && positionIds[id] !== id; axis++)
            check(positions[3 * id + axis] === positions[3 * positionIds[id] + axis]);
}
