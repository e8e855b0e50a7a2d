// A boulder: convex blocks, each the space behind a set of planes. One block is split along a joint, and a shard lies beside it.
import { createRandom, ease, saturate } from "../../../core/generation/arithmetic.js";
import { valueNoise } from "../../../core/generation/valueNoise.js";
import { betweenOf, lerp, type Between } from "../arithmetic.js";
import { MeshBuilder, type MeshArrays, type Vertex } from "./meshBuilder.js";
import { facesOf, type Plane } from "./polyhedron.js";
import { add, average, direction, distance, dot, lengthOf, mix, multiply, normalize } from "./vector.js";
import { randomDirection, scale, spreadDirections, subtract, ZERO, type Vector } from "./vector.js";

/** Metres over which weather has rounded an edge. */
const BEVEL = 0.05;
/** The longest edge of the near level, in metres. */
const LONGEST_EDGE = 0.4;
/** Repeats of the texture in a metre, roughly. */
const TEXTURE_SCALE = 0.62;

interface Block {
    /** They are given relative to `center`, which lies inside the block. */
    planes: Plane[];
    center: Vector;
    /** The point from which its texture is projected, relative to `center`. */
    pole: Vector;
    /** Metres from the middle to the outside, roughly. */
    size: number;
    /** The plane along which it broke from its neighbour. */
    joint?: Plane;
}

/** Returns the near and the far level. */
export function buildRock(seed: number): MeshArrays[] {
    const between = betweenOf(createRandom(seed));
    const noiseSeed = Math.floor(between(0, 1e9));
    const radii: Vector = [between(1, 1.25), between(0.85, 1.1), between(0.72, 0.95)];
    const whole = cutBlock(radii, 16, 18, between);
    const joint = { normal: direction(between(-0.1, 0.1), between(-0.35, 0.35)), offset: between(0.2, 0.45) };
    const shardRadii = scale([1.3, 0.9, 1], between(0.24, 0.34));
    const shardPlace = multiply(direction(between(0.15, 0.85)), scale(radii, 1.05));
    const blocks: Block[] = [
        { planes: [...whole, joint], center: ZERO, pole: [0, -0.15, 0], size: 1, joint },
        splitOff(whole, joint, between),
        { planes: cutBlock(shardRadii, 10, 0, between), center: add(shardPlace, [0, -0.04, 0]), pole: [0, -0.05, 0], size: 0.4 },
    ];

    const near = new MeshBuilder();
    const far = new MeshBuilder();
    for (const block of blocks) {
        for (const { plane, corners } of facesOf(block.planes)) {
            const vertexAt = (point: Vector, facing: number): Vertex => weather(block, plane, point, facing, noiseSeed);
            meshNearFace(near, corners, vertexAt);
            const indices = corners.map((corner) => far.addVertex(vertexAt(corner, 0.8)));
            for (let index = 2; index < indices.length; index++) far.addTriangle(indices[0], indices[index - 1], indices[index]);
        }
    }
    return [near.finish(), far.finish()];
}

/** Planes round an ellipsoid: a few large facets, and chips that knock off their corners. */
function cutBlock(radii: Vector, facets: number, chips: number, between: Between): Plane[] {
    const planes = spreadDirections(facets).map((even) => {
        const normal = normalize(add(even, randomDirection(between), 0.38));
        return { normal, offset: lengthOf(multiply(normal, radii)) * between(0.72, 0.95) };
    });
    const corners = facesOf(planes).flatMap((face) => face.corners);
    for (const even of spreadDirections(chips)) {
        const normal = normalize(add(even, randomDirection(between), 0.4));
        const farthest = Math.max(...corners.map((corner) => dot(corner, normal)));
        planes.push({ normal, offset: farthest * between(0.84, 0.94) });
    }
    return planes;
}

/** The part of a block beyond its joint, which has slipped down and away. */
function splitOff(whole: Plane[], joint: Plane, between: Between): Block {
    const back = { normal: scale(joint.normal, -1), offset: -joint.offset };
    const inside = average(facesOf([...whole, back]).flatMap((face) => face.corners));
    const planes = [...whole, back].map(({ normal, offset }) => ({ normal, offset: offset - dot(normal, inside) }));
    const center = add(add(inside, joint.normal, between(0.02, 0.06)), [0, -between(0.04, 0.2), 0]);
    return { planes, center, pole: subtract([0, -0.15, 0], inside), size: 1, joint: planes[planes.length - 1] };
}

/** A face is a rim, whose normals turn towards those of its neighbours, round a fan of triangles. */
function meshNearFace(builder: MeshBuilder, corners: Vector[], vertexAt: (point: Vector, facing: number) => Vertex): void {
    const middle = average(corners);
    const outline = corners.flatMap((corner, index) => {
        const next = corners[(index + 1) % corners.length];
        const steps = Math.ceil(distance(corner, next) / LONGEST_EDGE);
        return Array.from({ length: steps }, (_, step) => mix(corner, next, step / steps));
    });
    const hub = builder.addVertex(vertexAt(middle, 1));
    const outer = outline.map((point) => builder.addVertex(vertexAt(point, 0)));
    const inner = outline.map((point) => {
        const inset = Math.min((1.5 * BEVEL) / distance(point, middle), 0.5);
        return builder.addVertex(vertexAt(mix(point, middle, inset), 0.85));
    });
    outer.forEach((_, index) => {
        const next = (index + 1) % outer.length;
        builder.addQuad(outer[index], outer[next], inner[next], inner[index]);
        builder.addTriangle(inner[index], inner[next], hub);
    });
}

/**
 * The vertex for a point of a block's face. Its position and texture depend on the point alone, so faces meet with no gap or seam.
 * `facing` is the share of its normal that comes from its own face.
 */
function weather(block: Block, face: Plane, point: Vector, facing: number, seed: number): Vertex {
    let blended = ZERO;
    let nearness = 0;
    for (const { normal, offset } of block.planes) {
        const weight = saturate(1 - (offset - dot(normal, point)) / BEVEL);
        blended = add(blended, normal, weight);
        nearness += weight;
    }
    const rounded = normalize(blended);
    const wear = saturate(nearness - 1);
    const place = add(block.center, point);
    const warp: Vector = [noiseAt(place, 2.2, seed), noiseAt(place, 2.2, seed + 1), noiseAt(place, 2.2, seed + 2)];
    const position = add(add(place, warp, 0.07 * block.size), rounded, -0.012 * wear);
    const normal = normalize(add(mix(rounded, face.normal, facing), warp, 0.14));

    const damp = 1 - ease((position[1] + 0.05) / 0.4 + 0.5 * warp[0]);
    const stained = mix([1, 1, 1], [1.04, 0.99, 0.9], saturate(0.1 + noiseAt(place, 1.3, seed + 3)));
    const crevice = face === block.joint ? lerp(0.8, 0.35, facing) : 1;
    const color = scale(mix(stained, [0.66, 0.7, 0.56], damp), crevice * (0.97 + 0.08 * wear + 0.08 * warp[1]));
    return { position, normal, uv: textureSpot(block, face, point, seed), color };
}

/**
 * A stereographic projection from below wraps the texture over a block in one piece. It would smear over the flat face of the joint,
 * which therefore has a projection of its own.
 */
function textureSpot(block: Block, face: Plane, point: Vector, seed: number): [u: number, v: number] {
    if (face === block.joint) return [TEXTURE_SCALE * point[2], TEXTURE_SCALE * point[1]];
    const [x, y, z] = normalize(subtract(point, block.pole));
    const spread = (TEXTURE_SCALE * block.size) / (1 + Math.max(y, -0.5));
    return [x * spread + (seed % 97) / 97 + block.size, z * spread + (seed % 89) / 89];
}

/** Smooth noise in space, from -1 to 1. */
function noiseAt([x, y, z]: Vector, frequency: number, seed: number): number {
    const first = valueNoise(frequency * (x + 0.6 * y), frequency * (z - 0.4 * y), seed);
    const second = valueNoise(frequency * (y + 0.3 * z), frequency * (x - 0.7 * z), seed + 7);
    return (first + second) / 2;
}
