import { GroundEvents } from "../groundChange.js";
import { MeshChunks, type MeshChunkBuilder, type MeshChunkOptions } from "../mesh/meshChunks.js";
import type { MeshTree } from "../mesh/meshData.js";
import type { MeshSurface } from "../mesh/surface/meshSurface.js";
import { VertexSoils } from "../mesh/vertexSoils.js";
import type { Ground } from "./ground.js";

export interface MeshGround extends Ground {
    readonly chunks: MeshChunks;
    readonly surface: MeshSurface;
}

/** Ground of any shape, from a hierarchy of mesh parts that are in memory or streamed. */
export function createMeshGround(
    tree: MeshTree,
    surface: MeshSurface,
    builder: MeshChunkBuilder,
    options: MeshChunkOptions,
): MeshGround {
    const chunks = new MeshChunks(tree, builder, options);
    const lifetime = new AbortController();
    return {
        area: chunks.area,
        chunks,
        surface,
        parts: { tree, ...options },
        shadowCasting: { from: "copy", loadAsync: (tolerance, signal) => chunks.loadCastersAsync(tolerance, signal) },
        edits: { unsupported: { sculpt: "Baked tiles keep the shape that they were baked with" }, paintShape: "ball" },
        events: new GroundEvents(),
        async sampleHeightsAsync() {
            const { positions } = await tree.loadAsync(tree.root, lifetime.signal);
            const heights = new Float32Array(positions).filter((_, at) => at % 3 === 1);
            // Where a mesh's origin lies says nothing of a sea, so its heights are kept clear of one.
            return heights.map((height) => Math.max(height, Number.EPSILON));
        },
        setSoilPlan(plan) {
            chunks.plan = plan;
            surface.setSoils(new VertexSoils(plan, options.paint));
        },
        placeAsync: (request, signal) => surface.placeAsync(request, signal),
        dispose() {
            lifetime.abort();
            surface.dispose();
            builder.dispose();
        },
    };
}
