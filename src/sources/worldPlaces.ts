// Unless the engine has `useLargeWorldRendering`, Babylon's matrices are 32-bit floats, which round a node at survey coordinates
// to half a metre. Its position, rotation and scaling are doubles all the same, so the matrix is worked out again from those.
import { Quaternion, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import { TransformNode } from "@babylonjs/core/Meshes/transformNode.js";
import type { Node } from "@babylonjs/core/node.js";
import { thinInstancesOf } from "../babylon/meshData.js";

/** Sixteen doubles, in the order of Babylon's `Matrix.m`. */
export type Place = number[];

/** The share of a number that a few products of 32-bit matrices can lose. */
const ROUNDING = 2 ** -20;

/** The world matrix of a mesh, or of each of its thin instances. */
export function placesOf(mesh: AbstractMesh): Place[] {
    mesh.computeWorldMatrix(true);
    const world = worldPlaceOf(mesh);
    const storage = mesh.hasThinInstances ? thinInstancesOf(mesh as Mesh) : undefined;
    const matrices = storage?.matrixData;
    if (!matrices) return [world];
    return Array.from({ length: storage.instancesCount }, (_, index) =>
        multiply(matrices.slice(16 * index, 16 * index + 16), world),
    );
}

/** Babylon's own matrix is kept where more than rounding sets it apart: on a billboard, a bone or a frozen node. */
function worldPlaceOf(node: Node): Place {
    const rounded = Array.from(node.getWorldMatrix().m);
    if (!(node instanceof TransformNode)) return rounded;
    const local = localPlaceOf(node);
    const parent = node.parent && worldPlaceOf(node.parent);
    const exact = parent ? multiply(local, parent) : local;
    const sizes = (parent ? multiply(local.map(Math.abs), parent.map(Math.abs)) : local).map(Math.abs);
    const isSame = exact.every((value, at) => {
        const row = at - (at % 4);
        return Math.abs(value - rounded[at]) <= ROUNDING * (sizes[row] + sizes[row + 1] + sizes[row + 2]);
    });
    return isSame ? exact : rounded;
}

function localPlaceOf(node: TransformNode): Place {
    const { position, scaling } = node;
    const rotation = node.rotationQuaternion ?? Quaternion.FromEulerVector(node.rotation);
    const axes = [new Vector3(scaling.x, 0, 0), new Vector3(0, scaling.y, 0), new Vector3(0, 0, scaling.z)];
    const rows = axes.flatMap((axis) => [...axis.applyRotationQuaternionInPlace(rotation).asArray(), 0]);
    const pivot = node.getPivotMatrix().m;
    const place = multiply(pivot, [...rows, ...position.asArray(), 1]);
    if (node.isUsingPostMultiplyPivotMatrix()) for (let at = 12; at < 15; at++) place[at] -= pivot[at];
    return place;
}

/** The transform that applies `first`, and then `second`. */
function multiply(first: ArrayLike<number>, second: Place): Place {
    return second.map((_, at) => {
        const column = at % 4;
        let sum = 0;
        for (let step = 0; step < 4; step++) sum += first[at - column + step] * second[4 * step + column];
        return sum;
    });
}
