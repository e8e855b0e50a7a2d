import type { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { boxAround, type Place } from "../../plugins/features/geometry/points.js";
import { distanceToSegment, isInPolygon } from "../../plugins/features/geometry/polygon.js";
import { chordLengthOf, distanceBetween, traceSpline } from "../../plugins/features/geometry/spline.js";
import type { RiverOptions, RoadOptions } from "../../plugins/features/model/featureOptions.js";
import type { TerrainFeature } from "../../plugins/features/model/terrainFeature.js";
import "../../plugins/water/index.js";
import type { Kind } from "./shapes.js";
import type { ShownGround } from "./shownGround.js";
import { cornersOfStamp } from "./stamps.js";

/** Where features overlap, the kind that is usually the smaller one is picked. */
const PICKING_ORDER: Kind[] = ["road", "river", "site", "lake", "area", "stamp"];
const RIDGE_SAMPLES = 24;

function isOnLine({ points, width }: RoadOptions | RiverOptions, point: Vector3, slack: number): boolean {
    const reach = width! / 2 + slack;
    const length = chordLengthOf(points);
    // The spline bulges beyond its points, but by much less than this.
    const { minX, minZ, maxX, maxZ } = boxAround(points, reach + length / 2);
    if (point.x < minX || point.x > maxX || point.z < minZ || point.z > maxZ) return false;
    const { stations } = traceSpline(points, length);
    return stations.some((station, at) => at > 0 && distanceToSegment(point, stations[at - 1], station) <= reach);
}

/** Whether the ground rises above a level on the way from one place to another, and then falls below it again. */
function crossesRidge(from: Place, to: Place, level: number, ground: ShownGround): boolean {
    const areDry = Array.from({ length: RIDGE_SAMPLES }, (_, step) => {
        const share = (step + 1) / RIDGE_SAMPLES;
        const height = ground.heightAt({ x: from.x + share * (to.x - from.x), z: from.z + share * (to.z - from.z) });
        return (height ?? Infinity) >= level;
    });
    return areDry.includes(true) && areDry.indexOf(true) < areDry.lastIndexOf(false);
}

function covers({ options, level }: TerrainFeature, ground: ShownGround, point: Vector3, slack: number): boolean {
    if (options.kind === "road" || options.kind === "river") return isOnLine(options, point, slack);
    if (options.kind === "stamp") return isInPolygon(cornersOfStamp(options), point);
    if (options.kind !== "lake") return isInPolygon(options.points, point);
    if (level === undefined || point.y >= level || distanceBetween(options.center, point) > options.radius!) return false;
    const terrain = ground.context.node;
    // Queries know no water on preview ground.
    if (!terrain.isExactAt(point.x, point.z)) return !crossesRidge(point, options.center, level, ground);
    return Math.abs((terrain.getWaterAtCoordinates(point.x, point.z)?.level ?? Infinity) - level) < 0.01;
}

/** The shown feature at a point of the ground. A road or a river may be up to `slack` metres away. */
export function pickFeature(ground: ShownGround, point: Vector3, slack: number): TerrainFeature | undefined {
    const shown = ground.context.node.features.filter(({ options }) => options.isEnabled !== false);
    for (const kind of PICKING_ORDER) {
        const picked = shown.findLast((feature) => feature.kind === kind && covers(feature, ground, point, slack));
        if (picked) return picked;
    }
    return undefined;
}
