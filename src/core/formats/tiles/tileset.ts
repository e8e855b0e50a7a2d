// Writes tileset.json, in 3D Tiles 1.1. docs/tiles.md sets the format out.
import { snapErrorOf, stepsOn, type MeshGrid, type MeshNode, type MeshOrigin, type MeshTree } from "../../mesh/meshData.js";
import type { Extent } from "../../box.js";
import { EXTRAS_KEY, TILES_VERSION, IDENTITY_AXES } from "./tileFormat.js";

/** The least error of a parent, in metres. Viewers never refine a tile whose error is 0. */
const LEAST_PARENT_ERROR = 1e-6;

export interface TilesetInfo {
    grid: MeshGrid | undefined;
    /** The point from which the nodes and tiles are measured, if it is not zero. */
    origin?: MeshOrigin;
    doubleSided: MeshTree["doubleSided"];
    /** "tiles" when a tile map was baked in. */
    colors?: "tiles";
    /** A heightmap has no handedness: from above it looks like its image in either kind of scene. */
    isHeightmap?: boolean;
}

/** Nodes are in glTF's coordinates. Their bounds must hold their parts, skirts too. `bytesOf` is the exact length of the file. */
export function writeTileset(
    root: MeshNode,
    uriOf: (node: MeshNode) => string,
    bytesOf: (node: MeshNode) => number,
    info: TilesetInfo,
): object {
    const { grid, origin, doubleSided, colors, isHeightmap } = info;
    const errorOf = ({ error, children }: MeshNode): number =>
        children.length === 0 ? 0 : roundedUp(Math.max(error + snapErrorOf(grid), LEAST_PARENT_ERROR));
    const tileOf = (node: MeshNode): object => ({
        boundingVolume: { box: boxOf(node.bounds, grid) },
        geometricError: errorOf(node),
        content: { uri: uriOf(node) },
        extras: { bytes: bytesOf(node) },
        ...(node.children.length > 0 && { children: node.children.map(tileOf) }),
    });
    const { minX, minY, minZ, maxX, maxY, maxZ } = root.bounds;
    return {
        asset: { version: "1.1" },
        extras: { [EXTRAS_KEY]: { version: TILES_VERSION, grid, doubleSided, colors, isHeightmap } },
        // The error of drawing nothing. CesiumJS draws nothing once this is small on screen.
        geometricError: Math.max(roundedUp(Math.hypot(maxX - minX, maxY - minY, maxZ - minZ)), errorOf(root)),
        root: { refine: "REPLACE", ...(origin && { transform: transformOf(origin) }), ...tileOf(root) },
    };
}

function transformOf([x, y, z]: MeshOrigin): number[] {
    return [...IDENTITY_AXES, x, -z, y, 1];
}

/** Rounds up to about five digits, which keeps the file short. */
function roundedUp(value: number): number {
    return Number((value * 1.0001).toPrecision(5));
}

/** A centre and three half axes, with z up. The corners are snapped as vertices are, so the box holds them exactly. */
function boxOf(bounds: Extent, grid: MeshGrid | undefined): number[] {
    const span = (axis: number, ...ends: number[]): number[] => {
        const [min, max] = ends.map((end) =>
            grid ? grid.origin[axis] + grid.step * stepsOn(grid, axis, end) : Math.fround(end),
        );
        return [(min + max) / 2, (max - min) / 2];
    };
    const [x, halfX] = span(0, bounds.minX, bounds.maxX);
    const [y, halfY] = span(1, bounds.minY, bounds.maxY);
    const [z, halfZ] = span(2, bounds.minZ, bounds.maxZ);
    return [x, -z, y, halfX, 0, 0, 0, halfZ, 0, 0, 0, halfY];
}
