import { basename } from "node:path";
import { facingOf, forEachFace } from "../core/mesh/facing.js";
import type { FileMesh, Positions } from "../core/mesh/meshData.js";
import type { BakeOptions } from "./arguments.js";
import { CommandError, EXIT } from "./exit.js";

/** Applies `--up` and `--flip-faces` in place. Without `--up`, it throws if the ground would be a wall or a ceiling. */
export function orientMeshes(meshes: FileMesh[], options: BakeOptions): void {
    if (options.up === undefined) checkFacing(meshes, options);
    for (const mesh of meshes) {
        if (options.up === "z") turnZUpToYUp(mesh.positions);
        if (options.up === "z" && mesh.normals) turnZUpToYUp(mesh.normals);
        if (options.flipFaces) flipFaces(mesh);
    }
}

/** In place. East stays +x, and north, which was +y, becomes -z. */
export function turnZUpToYUp(vectors: Positions | number[]): void {
    for (let at = 0; at < vectors.length; at += 3) {
        const north = vectors[at + 1];
        vectors[at + 1] = vectors[at + 2];
        vectors[at + 2] = 0 - north;
    }
}

function checkFacing(meshes: FileMesh[], { input, flipFaces, doubleSided }: BakeOptions): void {
    const { isZUp, isFlipped } = facingOf(meshes);
    const refuse = (fault: string, flags: string, shape: string): never => {
        const advice = `Add ${flags}; or, if it really is ${shape}, add --up y.`;
        throw new CommandError(EXIT.badInput, `The surface of "${basename(input)}" ${fault}. ${advice}`);
    };
    if (isZUp && isFlipped) refuse("faces -Z, as ground does that has Z up and is wound clockwise", "--up z --flip-faces", "a cliff");
    if (isZUp) refuse("faces +Z, as ground does that has Z up", "--up z", "a cliff");
    if (isFlipped && !flipFaces && !doubleSided) refuse("faces down, as ground does that is wound clockwise", "--flip-faces", "a ceiling");
}

/** The normals of a clockwise file may follow its winding, or point out of the ground already. They end on the new front. */
function flipFaces(mesh: FileMesh): void {
    const { indices, normals } = mesh;
    indices.reverse();
    if (!normals) return;
    let agreement = 0;
    forEachFace(mesh, (at, x, y, z) => {
        const first = 3 * indices[at];
        agreement += x * normals[first] + y * normals[first + 1] + z * normals[first + 2] || 0;
    });
    if (agreement < 0) mesh.normals = normals.map((part) => -part);
}
