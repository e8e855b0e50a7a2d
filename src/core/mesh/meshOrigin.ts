// 32-bit floats are half a metre apart at survey coordinates. A mesh that lies so far out is simplified and stored as floats that
// are measured from an origin near it. The origin is added again, in doubles, for queries and for drawing.
import type { Extent } from "../box.js";
import type { MeshNode, MeshOrigin, MeshPart, MeshTree } from "./meshData.js";

/** When a mesh is this many times its own size from zero, floats are nearly as coarse as its 16-bit grid. */
const FAR_IN_SIZES = 32;
/** Metres from zero at which floats are a quarter of a millimetre apart. */
const FAR_IN_METRES = 2048;

/** Returns the middle of a mesh, rounded to whole metres, or undefined if floats are precise enough where the mesh is. */
export function chooseOrigin({ minX, minY, minZ, maxX, maxY, maxZ }: Extent): MeshOrigin | undefined {
    const size = Math.max(maxX - minX, maxY - minY, maxZ - minZ);
    const middle: MeshOrigin = [Math.round((minX + maxX) / 2), Math.round((minY + maxY) / 2), Math.round((minZ + maxZ) / 2)];
    const distance = Math.max(...middle.map(Math.abs));
    const isFar = distance > FAR_IN_SIZES * size || distance > Math.max(FAR_IN_METRES, 2 * size);
    return isFar && Number.isFinite(Math.fround(distance)) ? middle : undefined;
}

export function addOrigin({ minX, minY, minZ, maxX, maxY, maxZ }: Extent, [x, y, z]: MeshOrigin): Extent {
    return { minX: minX + x, minY: minY + y, minZ: minZ + z, maxX: maxX + x, maxY: maxY + y, maxZ: maxZ + z };
}

/** A tree whose leaves are all in memory. */
export interface LoadedMeshTree extends MeshTree {
    leafPart(node: MeshNode): MeshPart;
}

class PlacedNode implements MeshNode {
    public readonly children: PlacedNode[];

    public constructor(
        public readonly original: MeshNode,
        private readonly _origin: MeshOrigin,
    ) {
        this.children = original.children.map((child) => new PlacedNode(child, _origin));
    }

    /** This is a getter because sculpting changes the bounds. */
    public get bounds(): Extent {
        return addOrigin(this.original.bounds, this._origin);
    }

    /** This is a getter because the error changes while the tree is being built. */
    public get error(): number {
        return this.original.error;
    }
}

/** A view of a tree that was built round `origin`, with its bounds and positions in the terrain's space. */
export function placeTree(tree: LoadedMeshTree, origin: MeshOrigin): LoadedMeshTree {
    const placePart = (part: MeshPart): MeshPart => {
        const positions = new Float64Array(part.positions);
        for (let at = 0; at < positions.length; at++) positions[at] += origin[at % 3];
        return { ...part, positions };
    };
    return {
        root: new PlacedNode(tree.root, origin),
        doubleSided: tree.doubleSided,
        leafPart: (node) => placePart(tree.leafPart((node as PlacedNode).original)),
        loadAsync: async (node, signal) => placePart(await tree.loadAsync((node as PlacedNode).original, signal)),
    };
}
