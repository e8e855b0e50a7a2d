// What all trees share: cards of foliage, limbs, and the three levels of detail.
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { Scene } from "@babylonjs/core/scene.js";
import type { Pen } from "./pen.js";
import { heading, meshOf, randomFrom, type Between, type Vertex } from "./shape.js";
import { BARK_SPAN, CELLS, TreeAtlas, uvIn, type Cell } from "./treeAtlas.js";

export interface Species {
    name: string;
    /** The foliage's mean colour, as bytes. */
    fringe: number[];
    paintSpray(pen: Pen, between: Between): void;
    /** Quads. Both levels must have the same outline. */
    grow(between: Between, isDetailed: boolean): Vertex[][];
}

/** A crown is lit as one soft body, whichever way each of its cards faces. */
export type Lighting = (position: Vector3) => { normal: Vector3; shade: number };

const CORNERS = [
    [0, 0],
    [1, 0],
    [1, 1],
    [0, 1],
];

/** A card from the middle of one edge, `foot`, along `length`. It shows the rows `from` to `to` of its cell. */
export function card(
    foot: Vector3,
    length: Vector3,
    width: Vector3,
    light: Lighting,
    cell: Cell = CELLS.spray,
    [from, to] = [0, 1],
): Vertex[] {
    return CORNERS.map(([u, v]) => {
        const position = foot.add(length.scale(v)).add(width.scale(u - 0.5));
        const { normal, shade } = light(position);
        return { position, normal, color: [shade, shade, shade], uv: uvIn(cell, u, v ? to : from) };
    });
}

export function limb(from: Vector3, to: Vector3, radii: number[], sides: number): Vertex[][] {
    return Array.from({ length: sides }, (_, side) =>
        CORNERS.map(([u, v]) => {
            const normal = heading((2 * Math.PI * (side + u)) / sides);
            const position = (v ? to : from).add(normal.scale(radii[v]));
            return { position, normal, color: [0.9, 0.9, 0.9], uv: uvIn(CELLS.bark, BARK_SPAN[(side + u) % 2], v) };
        }),
    );
}

/**
 * Makes an impostor from three vertical cards and a horizontal one. Their normals spread outwards, so the sunny side is brighter.
 */
function impostorOf(quads: Vertex[][], atlas: TreeAtlas): Vertex[][] {
    const points = quads.flat().map(({ position }) => position);
    const width = 2 * Math.max(...points.map(({ x, z }) => Math.max(Math.abs(x), Math.abs(z))));
    const [bottom, top] = [Math.min, Math.max].map((extreme) => extreme(...points.map(({ y }) => y)));
    atlas.photograph(quads, CELLS.side, ({ x, y, z }) => [x / width + 0.5, (y - bottom) / (top - bottom), z]);
    atlas.photograph(quads, CELLS.top, ({ x, y, z }) => [x / width + 0.5, z / width + 0.5, y]);
    const light: Lighting = ({ x, y, z }) => ({ normal: new Vector3(x, width * (0.15 + (0.45 * y) / top), z), shade: 0.8 });
    const upright = [0, 1, 2].map((turn) =>
        card(
            new Vector3(0, bottom, 0),
            new Vector3(0, top - bottom, 0),
            heading((turn * Math.PI) / 3).scale(width),
            light,
            CELLS.side,
        ),
    );
    const level = card(
        new Vector3(0, 0.45 * top, -0.4 * width),
        new Vector3(0, 0, 0.8 * width),
        new Vector3(0.8 * width, 0, 0),
        light,
        CELLS.top,
    );
    return [...upright, level];
}

/** Returns a tree's levels of detail, the nearest first. */
export function createTree(species: Species, scene: Scene): Mesh[] {
    const between = randomFrom(1);
    const atlas = new TreeAtlas((pen) => species.paintSpray(pen, between), between);
    const [near, middle] = [true, false].map((isDetailed) => species.grow(randomFrom(3), isDetailed));
    const far = impostorOf(near, atlas);
    const material = Object.assign(new StandardMaterial(species.name, scene), {
        diffuseTexture: atlas.toTexture(species.fringe, scene),
        specularColor: Color3.Black(),
        // Light that has come through the leaves.
        emissiveColor: new Color3(0.1, 0.11, 0.07),
        backFaceCulling: false,
    });
    return [near, middle, far].map((quads) => meshOf(quads, material));
}
