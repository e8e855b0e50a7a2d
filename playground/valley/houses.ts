import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { CreateCylinder } from "@babylonjs/core/Meshes/Builders/cylinderBuilder.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { RoadOptions, SiteOptions, TerrainFeature } from "../../src/index.js";
import { isInPolygon } from "../../src/plugins/features/geometry/polygon.js";
import { distanceBetween } from "../../src/plugins/features/geometry/spline.js";
import { paint } from "./paint.js";

const WALLS = ["#e8dfc9", "#d9c8a4", "#efe9dc", "#c9a987"];
const ROOFS = ["#8a4432", "#74402f", "#55504c"];
const OPENING = "#33302c";
/** Metres: from one house to the next, from a road's edge to a house's middle, and the room that a house needs round that. */
const SPACING = 13;
const SETBACK = 8;
const ROOM = 6;
const ROAD_STEP = 2;

/** The parts of a house whose ridge runs along x. The number chooses its size and colours. */
function createHouse(number: number, scene: Scene): Mesh[] {
    const length = 8 + (number % 3);
    const height = number % 4 === 1 ? 5.4 : 3.4;
    const depth = 6;
    const wall = WALLS[number % WALLS.length];
    const box = (size: number[], at: number[], color: string): Mesh => {
        const mesh = CreateBox("part", { width: size[0], height: size[1], depth: size[2] }, scene);
        mesh.position.fromArray(at);
        return paint(mesh, color);
    };
    // A cylinder with three sides is a prism. It is laid on one side, and squashed to the roof's pitch.
    const prism = (overhang: number, lift: number, color: string): Mesh => {
        const radius = (depth + 2 * overhang) / Math.sqrt(3);
        const mesh = CreateCylinder("part", { height: length + 2 * overhang, diameter: 2 * radius, tessellation: 3 }, scene);
        mesh.convertToFlatShadedMesh();
        mesh.rotation.z = Math.PI / 2;
        mesh.scaling.x = 0.45;
        mesh.position.y = height + 0.225 * radius + lift;
        return paint(mesh, color);
    };
    const parts = [
        box([length, height + 1, depth], [0, (height - 1) / 2, 0], wall),
        prism(0.5, -0.1, ROOFS[number % ROOFS.length]),
        box([0.7, 2, 0.7], [length / 4, height + 2.2, 0.8], wall),
        box([1.1, 2.1, depth + 0.1], [0, 1.05, 0], "#5b4128"),
    ];
    for (let y = 1.7; y < height - 1; y += 2.4) {
        for (const side of [-1, 1]) parts.push(box([1, 1.1, depth + 0.1], [0.3 * side * length, y, 0], OPENING));
        parts.push(box([length + 0.1, 1.1, 1], [0, y, 0], OPENING));
    }
    return parts;
}

function pointsAlong(road: TerrainFeature, step: number): Vector3[] {
    const count = Math.ceil(road.length! / step);
    return Array.from({ length: count + 1 }, (_, index) => road.getPointAt(index / count));
}

/** The parts of houses that line the roads where those cross a site. */
export function createHouses(site: TerrainFeature<SiteOptions>, roads: TerrainFeature<RoadOptions>[], scene: Scene): Mesh[] {
    const streets = roads.map((road) => ({ halfWidth: road.options.width! / 2, points: pointsAlong(road, ROAD_STEP) }));
    const taken: Vector3[] = [];
    const hasRoom = (place: Vector3): boolean =>
        [-ROOM, ROOM].every((x) =>
            [-ROOM, ROOM].every((z) => isInPolygon(site.options.points, { x: place.x + x, z: place.z + z })),
        ) &&
        taken.every((other) => distanceBetween(place, other) >= SPACING) &&
        streets.every(({ halfWidth, points }) => points.every((point) => distanceBetween(place, point) > halfWidth + ROOM));

    const parts: Mesh[] = [];
    for (const row of [0, 1]) {
        for (const { halfWidth, points } of streets) {
            for (let index = 1; index < points.length; index++) {
                const along = points[index].subtract(points[index - 1]);
                const sideways = new Vector3(along.z, 0, -along.x).normalize();
                for (const side of [-1, 1]) {
                    const place = points[index].add(sideways.scale(side * (halfWidth + SETBACK + row * (SPACING + 3))));
                    place.y = site.y!;
                    if (!hasRoom(place)) continue;
                    const turn = Math.atan2(sideways.x, sideways.z) + (row * Math.PI) / 2;
                    for (const part of createHouse(taken.length, scene)) {
                        part.bakeCurrentTransformIntoVertices();
                        part.position.copyFrom(place);
                        part.rotation.y = turn;
                        parts.push(part);
                    }
                    taken.push(place);
                }
            }
        }
    }
    return parts;
}
