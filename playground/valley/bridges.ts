import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateRibbon } from "@babylonjs/core/Meshes/Builders/ribbonBuilder.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { RoadOptions, TerrainFeature } from "../../src/index.js";
import { paint } from "./paint.js";

/** Metres: how far a deck reaches on to the road at each end, and the length of its pieces. */
const OVERLAP = 3;
const STEP = 2;
/** A deck starts this many metres under the road, and rises as far above it. It then neither flickers nor has a step. */
const LIP = 0.02;
const PARAPET = { thickness: 0.45, height: 0.9 };

/** The outline of a cut through the deck, as metres to the right of the centre line and above it. */
function crossSection(halfWidth: number, thickness: number, lift: number): number[][] {
    const outer = halfWidth + PARAPET.thickness;
    const right = [
        [halfWidth, lift],
        [halfWidth, PARAPET.height],
        [outer, PARAPET.height],
        [outer, -thickness],
    ];
    const left = right.map(([x, y]) => [-x, y]).reverse();
    return [...right, ...left, right[0]].reverse();
}

/** A stone deck on a flat arch, for each span on which a road leaves the ground alone. */
export function createBridges(road: TerrainFeature<RoadOptions>, scene: Scene): Mesh[] {
    const length = road.length!;
    const halfWidth = road.options.width! / 2;
    return road.bridges.map((bridge) => {
        const from = Math.max(bridge.from - OVERLAP / length, 0);
        const to = Math.min(bridge.to + OVERLAP / length, 1);
        const steps = Math.ceil(((to - from) * length) / STEP);
        const middles = Array.from({ length: steps + 1 }, (_, step) => road.getPointAt(from + ((to - from) * step) / steps));
        const rings = middles.map((middle, step) => {
            const along = middles[Math.min(step + 1, steps)].subtract(middles[Math.max(step - 1, 0)]);
            const right = new Vector3(along.z, 0, -along.x).normalize();
            const thickness = 0.5 + 3 * ((2 * step) / steps - 1) ** 4;
            const lift = step === 0 || step === steps ? -LIP : LIP;
            return crossSection(halfWidth, thickness, lift).map(([x, y]) =>
                middle.add(right.scale(x)).addInPlaceFromFloats(0, y, 0),
            );
        });
        // Each end is closed by a ring that has no height.
        const flattened = (step: number): Vector3[] => rings[step].map(({ x, z }) => new Vector3(x, middles[step].y, z));
        const deck = CreateRibbon("bridge", { pathArray: [flattened(0), ...rings, flattened(steps)] }, scene);
        return paint(deck.convertToFlatShadedMesh(), "#9a9387");
    });
}
