import { basename } from "node:path";
import { facesInwards, facingOf } from "../core/mesh/facing.js";
import type { FileMesh } from "../core/mesh/meshData.js";
import { flipFaces, turnZUpToYUp } from "../core/mesh/reorient.js";
import type { BakeOptions } from "./arguments.js";
import type { Baked } from "./bakeContext.js";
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

/** Finds out whether the surface still does not face up. That is only reported, since it may be a ceiling, a cave or a cliff. */
export function oddFacingOf(meshes: FileMesh[], options: BakeOptions): Baked["oddFacing"] {
    const { isZUp, isFlipped } = facingOf(meshes);
    // A glTF file with Z-up vertices often has a node that rotates them to Y up already.
    if (isZUp && options.up === "z") return "sideways";
    if (isFlipped && !isZUp) return "down";
    return facesInwards(meshes) ? "inwards" : undefined;
}

function checkFacing(meshes: FileMesh[], options: BakeOptions): void {
    const { isZUp, isFlipped } = facingOf(meshes);
    const refuse = (fault: string, flags: string, shape: string): never => {
        const advice = `Add ${flags}; or, if it really is ${shape}, add --up y.`;
        throw new CommandError(EXIT.badInput, `The surface of "${basename(options.input)}" ${fault}. ${advice}`);
    };
    if (isZUp && isFlipped)
        refuse("faces -Z, as ground does that has Z up and is wound clockwise", "--up z --flip-faces", "a cliff");
    if (isZUp) refuse("faces +Z, as ground does that has Z up", "--up z", "a cliff");
    if (isFlipped && !options.flipFaces && !options.doubleSided)
        refuse("faces down, as ground does that is wound clockwise", "--flip-faces", "a ceiling");
}
