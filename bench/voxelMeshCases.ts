// Generating and meshing blocks, on one thread and with nothing drawn.
import { geometryBytesOf, piecesOf } from "../src/core/tree/chunkData.js";
import { createBlockWorld } from "../src/core/voxel/blockWorld.js";
import { buildVoxelChunk } from "../src/core/voxel/buildVoxelChunk.js";
import { generateVolume, type Levels } from "../src/core/voxel/generateVolume.js";
import { GreedyMesher } from "../src/core/voxel/greedyQuads.js";
import { BIT_AXIS, QUAD, QuadList, ROW_AXIS } from "../src/core/voxel/quads.js";
import { AIR, type Volume } from "../src/core/voxel/volume.js";
import { weaveQuads } from "../src/core/voxel/weaveQuads.js";
import { median } from "./stage.js";

const LAYERS = { minY: -32, maxY: 224 };
const CHUNK = 64;
const SIZE = { x: CHUNK, y: CHUNK, z: CHUNK };
const RUNS = 9;

/** `greedy-mesher` merges what it is given, so each slice's faces are found for it first. One pass serves both directions. */
async function createPeerAsync(): Promise<(volume: Volume) => QuadList> {
    // It was written for Node.
    Object.assign(globalThis, { global: globalThis });
    // @ts-expect-error It has no types.
    const { default: compileMesher } = await import("greedy-mesher");
    const mask = new Int16Array(CHUNK ** 2);
    const slice = { data: mask, offset: 0, shape: [CHUNK, CHUNK], stride: [CHUNK, 1] };
    const append = (bit: number, row: number, endBit: number, endRow: number, id: number, quads: QuadList): void => {
        const at = quads.add();
        quads.values[at + QUAD.rows] = endRow - row;
        quads.values[at + QUAD.bits] = endBit - bit;
        quads.values[at + QUAD.key] = id;
    };
    const merge = compileMesher({ order: [1, 0], extraArgs: 1, append });
    return (volume) => {
        const { cells, strides } = volume;
        const quads = new QuadList();
        for (let axis = 0; axis < 3; axis++) {
            const ahead = strides[axis];
            const rowStride = strides[ROW_AXIS[axis]];
            const bitStride = strides[BIT_AXIS[axis]];
            for (let plane = 0; plane <= CHUNK; plane++) {
                const start = volume.indexOf(0, 0, 0) + plane * ahead;
                let any = 0;
                for (let row = 0, to = 0; row < CHUNK; row++) {
                    for (let bit = 0, at = start + row * rowStride; bit < CHUNK; bit++) {
                        const before = cells[at - ahead];
                        const after = cells[at];
                        const face = after === AIR ? (plane > 0 ? before : 0) : before === AIR && plane < CHUNK ? -after : 0;
                        mask[to++] = face;
                        any |= face;
                        at += bitStride;
                    }
                }
                if (any !== 0) merge(slice, quads);
            }
        }
        return quads;
    };
}

function areaOf({ values, length }: QuadList): number {
    let area = 0;
    for (let at = 0; at < length; at += QUAD.size) area += values[at + QUAD.rows] * values[at + QUAD.bits];
    return area;
}

/** Milliseconds a chunk, over the chunks with a surface on a line from the plain to the peaks. */
export async function voxelMeshing(): Promise<Record<string, number>> {
    const world = createBlockWorld(1);
    const peer = await createPeerAsync();
    const ours = (volume: Volume): QuadList => new GreedyMesher(volume).surface(false);
    const volumes = Array.from({ length: 48 }, (_, index) => {
        const corner = { x: -CHUNK * (index >> 3), y: LAYERS.minY + CHUNK * (index & 3), z: CHUNK * ((index >> 2) - 2) };
        return generateVolume(world, corner, SIZE, { lod: 0, log: 0 }, LAYERS);
    }).filter((volume) => ours(volume).length > 0);
    if (volumes.some((volume) => areaOf(ours(volume)) !== areaOf(peer(volume)))) throw new Error("The meshers' faces differ.");
    const woven = (volume: Volume): unknown => weaveQuads([new GreedyMesher(volume).surface(true)], SIZE, CHUNK);
    const runs = Array.from({ length: RUNS }, () =>
        [ours, peer, woven].map((mesh) => {
            const start = performance.now();
            volumes.forEach((volume) => mesh(volume));
            return (performance.now() - start) / volumes.length;
        }),
    );
    const time = (index: number): number => median(runs.map((run) => run[index]));
    const quads = (mesh: typeof ours): number =>
        volumes.reduce((sum, volume) => sum + mesh(volume).length, 0) / QUAD.size / volumes.length;
    return { ours: time(0), peer: time(1), woven: time(2), ourQuads: quads(ours), peerQuads: quads(peer) };
}

/** What it takes to build a square of the world `width` across, from nodes of one `side`. */
export function voxelSquare({ width, side, lod, log }: Levels & { width: number; side: number }): Record<string, number> {
    const runs = Array.from({ length: 3 }, () => {
        const world = createBlockWorld(1);
        const result = { time: -performance.now(), bytes: 0, meshes: 0 };
        for (let z = 0; z < width; z += side) {
            for (let x = -width; x < 0; x += side) {
                for (let y = LAYERS.minY; y < LAYERS.maxY; y += side) {
                    const data = buildVoxelChunk({ corner: { x, y, z }, side, lod, log, layers: LAYERS, bricks: [] }, world);
                    result.bytes += geometryBytesOf(data);
                    // A chunk that has faces only on its border is not drawn among chunks of its own level.
                    result.meshes += piecesOf(data).filter(({ borderStarts }) => borderStarts![0] > 0).length;
                }
            }
        }
        result.time += performance.now();
        return result;
    });
    return { ...runs[0], time: median(runs.map(({ time }) => time)) };
}
