import { expect, test } from "@jest/globals";
import { Box } from "../../src/core/box.js";
import { SEAMLESS } from "../../src/core/tree/chunkData.js";
import { ChunkNode } from "../../src/core/tree/chunkNode.js";
import { ChunkTree } from "../../src/core/tree/chunkTree.js";
import { View } from "../../src/core/tree/view.js";
import { hash } from "../support/terrains.js";

const SIDE = 1024;
const LEAF_DEPTH = 5;
const nextFrame = () => new Promise((resolve) => process.nextTick(resolve));

/** A quadtree of level ground, whose chunks take up to two frames to build. Each is up to four times as large as its parent, or as small. */
function createTree(draft, seed) {
    const createNode = (parent, x, z, side) => {
        const node = new ChunkNode(parent);
        node.bounds.copyFrom(new Box(x, 0, z, x + side, 0, z + side));
        node.isLeaf = node.depth === LEAF_DEPTH;
        node.isFreeForm = draft === "empty";
        node.blockSize = node.isLeaf ? 0 : side / 256;
        node.error = 0;
        node.bytes = parent?.bytes ?? 0;
        return node;
    };
    const dataOf = ({ bounds }, bytes, draft?) => ({
        ...SEAMLESS,
        attributes: new Uint8Array(bytes),
        vertices: new Uint16Array(),
        indices: new Uint16Array(),
        bounds: { ...bounds },
        error: 0,
        draft,
    });
    const bytesOf = ({ bounds, depth }) => Math.round(100 + 300 * hash(bounds.minX + depth, bounds.minZ + seed));
    const roots = [createNode(undefined, 0, 0, SIDE)];
    const provider: any = {
        concurrency: 4,
        knowsErrors: draft === "empty",
        rootsAround: () => roots,
        childrenOf(node) {
            const { minX, maxX, minZ } = node.bounds;
            const half = (maxX - minX) / 2;
            return [0, 1, 2, 3].map((corner) => createNode(node, minX + half * (corner & 1), minZ + half * (corner >> 1), half));
        },
        async buildAsync(node) {
            const data = draft && node.wantsDraft ? dataOf(node, 0, draft) : dataOf(node, bytesOf(node));
            for (let frame = 0; frame < seed % 3 && data.draft !== "empty"; frame++) await nextFrame();
            return data;
        },
        emptyDraftOf: draft === "empty" ? (node) => dataOf(node, 0, draft) : undefined,
    };
    const scale = { x: 1, y: 1, z: 1 };
    const settings = { pixelError: 1, texelPixels: 1, blockPixels: 1, nearRange: 0, viewDistance: 1e9, scale, budgetBytes: 0 };
    const upload = (_node, data): any => ({ data, isDrawable: () => true, setSelected() {}, dispose() {} });
    const onError = (error) => {
        throw error;
    };
    return { settings, tree: new ChunkTree(provider, undefined as any, settings, { upload, onError }) };
}

/** A camera that sees the half of the world that lies in front of it. */
function viewFrom(x, y, z, angle) {
    const view = Object.assign(new View(), { x, y, z, pixelsPerMetre: 150, height: 100 });
    view.frustum.planes.set([Math.cos(angle), 0, Math.sin(angle), -x * Math.cos(angle) - z * Math.sin(angle)]);
    return view;
}

test.each([["empty"], ["coarse"], [undefined]])(
    "with drafts that are %s, a tree settles within any budget, wherever the camera jumps",
    async (draft) => {
        const faults = [];
        for (let seed = 0; seed < 15; seed++) {
            const { tree, settings } = createTree(draft, seed);
            for (let jump = 0; jump < 12 && faults.length === 0; jump++) {
                const random = (index) => hash(12 * seed + jump, index);
                const views = [viewFrom(SIDE * random(1), 400 * random(2) ** 2, SIDE * random(3), 7 * random(4))];
                settings.budgetBytes = 400 * 2 ** (6 * random(5));
                let frames = 0;
                do {
                    tree.update(views, Infinity);
                    const chosen = tree.selection.chosen.toArray();
                    if (chosen.some((node) => node.draft === "empty")) faults.push(`a hole at ${seed}, ${jump}`);
                    await nextFrame();
                } while (!tree.isSettled && ++frames < 500);
                if (!tree.isSettled) faults.push(`no end at ${seed}, ${jump}`);
                else if (tree.residency.geometryBytes > settings.budgetBytes) faults.push(`over budget at ${seed}, ${jump}`);
                else if (tree.selection.chosen.toArray().some((node) => node.draft)) faults.push(`a draft at ${seed}, ${jump}`);
            }
        }
        expect(faults).toEqual([]);
    },
);
