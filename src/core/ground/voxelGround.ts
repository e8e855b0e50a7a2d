import { GroundEvents } from "../groundChange.js";
import { joinRecords } from "../scatter/placement.js";
import type { TerrainError } from "../terrainError.js";
import { Box } from "../box.js";
import { BlockEditor } from "../voxel/blockEditor.js";
import { ExactBlocks } from "../voxel/exactBlocks.js";
import { VoxelChunks, type VoxelBuilder, type VoxelWorld } from "../voxel/voxelChunks.js";
import { VoxelSurface } from "../voxel/voxelSurface.js";
import type { Ground } from "./ground.js";

const UNSUPPORTED = {
    sculpt: "A voxel world is made of blocks, which the source's setBlockAsync changes",
    paint: "A voxel world cannot be painted: its blocks name their soils. Use the source's setBlockAsync",
};

/** The names of blocks that trees are made of. */
const FOLIAGE = /leaf|leaves|needle|foliage/i;

/** An endless world of blocks. */
export function createVoxelGround(world: VoxelWorld, builder: VoxelBuilder, onError: (error: TerrainError) => void): Ground {
    const { minY, maxY, types } = world;
    const layers = { minY, maxY };
    const blocks = new ExactBlocks(layers, (x, z, signal) => builder.generateAsync(x, z, signal), onError);
    const chunks = new VoxelChunks(world, blocks, builder);
    const events = new GroundEvents();
    return {
        area: undefined,
        cellSize: { x: 1, z: 1 },
        chunks,
        surface: new VoxelSurface(blocks, types),
        // The merged blocks of any other copy would stand out of those that are drawn, and shade them.
        shadowCasting: { from: "drawnChunks" },
        edits: { unsupported: UNSUPPORTED, blocks: new BlockEditor(blocks, types, events) },
        events,
        setSoilPlan(plan) {
            chunks.plan = plan;
        },
        async placeAsync(request, signal) {
            const { x, z, width, depth } = request.area;
            const isAvoided = (name = ""): boolean => Boolean(request.rule.avoidsFoliage) && FOLIAGE.test(name);
            const topSoils = types.map(({ name, soils }) => (isAvoided(name) ? -1 : soils[0]));
            const area = new Box(x, -Infinity, z, x + width, Infinity, z + depth);
            const records = await builder.placeAsync(
                () => ({ request, layers, topSoils, bricks: blocks.edits.within(area) }),
                signal,
            );
            return joinRecords([records]);
        },
        dispose() {
            blocks.dispose();
            builder.dispose();
        },
    };
}
