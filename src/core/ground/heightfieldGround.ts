import { GroundEvents } from "../groundChange.js";
import type { EditableField } from "../heightfield/heightField.js";
import { HeightfieldChunks, type ChunkBuilder } from "../heightfield/heightfieldChunks.js";
import { HeightfieldSurface } from "../heightfield/heightfieldSurface.js";
import type { SoilQuery } from "../heightfield/placementJobs.js";
import type { Ground } from "./ground.js";

/** Ground with one height at each place: a heightmap, a generated world, or heights that are fetched. */
export function createHeightfieldGround(
    heights: EditableField,
    builder: ChunkBuilder,
    chunks = new HeightfieldChunks(heights, builder, Infinity),
): Ground {
    const { originX, originZ, cellX, cellZ, lastColumn, lastRow } = heights.lattice;
    const surface = new HeightfieldSurface(heights);
    let soils: SoilQuery;
    return {
        area: lastColumn === Infinity ? undefined : { x: originX, z: originZ, width: lastColumn * cellX, depth: lastRow * cellZ },
        cellSize: { x: cellX, z: cellZ },
        chunks,
        surface,
        heights,
        shadowCasting: { from: "heights", heights },
        edits: { unsupported: {}, paintShape: "column" },
        events: new GroundEvents(),
        sampleHeightsAsync: () => heights.readHeightsAsync(chunks.surveyWindow, true),
        setSoilPlan(plan, readers) {
            chunks.setSoilPlan(plan);
            soils = { plan, cellsPerTexel: chunks.finestCellsPerTexel };
            surface.setSoilPlan(plan, readers, soils.cellsPerTexel);
        },
        async placeAsync(request, signal) {
            const { placeInJobsAsync } = await import("../heightfield/placementJobs.js");
            return placeInJobsAsync(request, heights, soils, builder, signal);
        },
        dispose() {
            chunks.dispose();
            heights.dispose?.();
            builder.dispose();
        },
    };
}
