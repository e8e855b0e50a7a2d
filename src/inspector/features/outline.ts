// A feature's centre line or outline, laid on the ground.
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Place } from "../../plugins/features/geometry/points.js";
import { chordLengthOf, distanceBetween, traceSpline } from "../../plugins/features/geometry/spline.js";
import type { FeatureOptions, RoadPoint } from "../../plugins/features/model/featureOptions.js";
import type { TerrainFeature } from "../../plugins/features/model/terrainFeature.js";
import { isLine, pointsOf } from "./shapes.js";
import type { ShownGround } from "./shownGround.js";
import { cornersOfStamp } from "./stamps.js";

/** About this many segments are drawn, however long the line is. */
const SEGMENTS = 300;
const CIRCLE_SEGMENTS = 96;

export interface Outline {
    readonly line: readonly Vector3[];
    /** The index in `line` of each point. A polygon has its first point again at the end. */
    readonly knots: readonly number[];
    /** The middle of a polygon, a lake or a stamp. */
    readonly center?: Vector3;
}

interface Trace {
    stations: readonly Place[];
    knots: readonly number[];
}

const spacingFor = (points: readonly Place[]): number => Math.max(chordLengthOf(points) / SEGMENTS, 0.1);

function traceStraight(points: readonly Place[]): Trace {
    const spacing = spacingFor(points);
    const stations = [points[0]];
    const knots = [0];
    for (const to of points.slice(1)) {
        const from = stations.at(-1)!;
        const steps = Math.ceil(distanceBetween(from, to) / spacing);
        for (let step = 1; step < steps; step++)
            stations.push({ x: from.x + ((to.x - from.x) * step) / steps, z: from.z + ((to.z - from.z) * step) / steps });
        knots.push(stations.push(to) - 1);
    }
    return { stations, knots };
}

/** Follows the ground, but runs straight over a bridge, between pinned points, and where the ground is only a preview. */
function drape({ stations, knots }: Trace, points: readonly RoadPoint[], ground: ShownGround): Outline {
    const found = points.map((point) => point.y ?? ground.heightAt(point));
    const fallback = found.find((height) => height !== undefined) ?? ground.context.node.absolutePosition.y;
    const heights = found.map((height) => height ?? fallback);
    const line = stations.map(({ x, z }) => new Vector3(x, heights[0], z));
    for (let span = 0; span + 1 < knots.length; span++) {
        const isStraight = points[span].bridge || (points[span].y !== undefined && points[span + 1].y !== undefined);
        for (let at = knots[span] + 1; at <= knots[span + 1]; at++) {
            const share = (at - knots[span]) / (knots[span + 1] - knots[span]);
            const between = heights[span] + share * (heights[span + 1] - heights[span]);
            line[at].y = isStraight || share === 1 ? between : (ground.exactHeightAt(stations[at]) ?? between);
        }
    }
    return { line, knots };
}

/** Takes the heights from the solved road or river, which keeps its grade and crosses its bridges. */
function followSolved(points: readonly RoadPoint[], feature: TerrainFeature): Outline {
    const { stations, lengths, knots } = traceSpline(points, spacingFor(points));
    const total = lengths.reduce((sum, length) => sum + length, 0);
    let covered = 0;
    const line = stations.map(({ x, z }, at) => {
        covered += lengths[at - 1] ?? 0;
        return new Vector3(x, feature.getPointAt(Math.min(covered / total || 0, 1)).y, z);
    });
    for (const [index, { y }] of points.entries()) if (y !== undefined) line[knots[index]].y = y;
    return { line, knots };
}

/** The spline through some points. */
export function outlineOfLine(points: readonly RoadPoint[], ground: ShownGround): Outline {
    return drape(traceSpline(points, spacingFor(points)), points, ground);
}

/** With a `y`, the polygon is level. */
export function outlineOfPolygon(corners: readonly Place[], ground: ShownGround, y?: number): Outline {
    const ring = [...corners, corners[0]].map(({ x, z }) => ({ x, y, z }));
    const outline = drape(traceStraight(ring), ring, ground);
    const center = Vector3.Zero();
    for (const knot of outline.knots.slice(1)) center.addInPlace(outline.line[knot]);
    center.scaleInPlace(1 / corners.length);
    center.y = y ?? ground.heightAt(center) ?? center.y;
    return { ...outline, center };
}

function outlineOfCircle(center: Vector3, radius: number): Outline {
    const line = Array.from({ length: CIRCLE_SEGMENTS + 1 }, (_, step) => {
        const angle = (2 * Math.PI * step) / CIRCLE_SEGMENTS;
        return new Vector3(center.x + radius * Math.cos(angle), center.y, center.z + radius * Math.sin(angle));
    });
    return { line, knots: [], center };
}

/** The outline of a feature with these options. In a drag, they are ahead of the feature's own. */
export function outlineOf(options: FeatureOptions, feature: TerrainFeature, ground: ShownGround): Outline {
    if (options.kind === "lake") {
        const { x, z } = options.center;
        const y = options.level ?? feature.level ?? ground.heightAt(options.center) ?? 0;
        return outlineOfCircle(new Vector3(x, y, z), options.radius!);
    }
    if (options.kind === "stamp") {
        const { line, center } = outlineOfPolygon(cornersOfStamp(options), ground);
        if (options.mode !== "add") center!.y = options.center.y!;
        return { line, knots: [], center };
    }
    const points = pointsOf(options);
    if (options.kind === "site") return outlineOfPolygon(points, ground, options.y ?? feature.y);
    if (!isLine(options.kind)) return outlineOfPolygon(points, ground);
    const isSolved = options === feature.options && feature.length !== undefined;
    return isSolved ? followSolved(points, feature) : outlineOfLine(points, ground);
}
