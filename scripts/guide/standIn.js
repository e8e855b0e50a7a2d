// A level with the names and the rough layout of the guide's, for a machine that does not have that file.
import { Document, NodeIO } from "@gltf-transform/core";

/** Round plateaus, where a left-handed scene shows them. */
const PLATEAUS = [
    { x: -3, z: 8, radius: 9, height: 3 },
    { x: -8, z: -17, radius: 12, height: 8 },
    { x: 11, z: -10, radius: 7, height: 16 },
];

function groundHeight(x, z) {
    const heights = PLATEAUS.map((top) => top.height - 4 * Math.max(Math.hypot(x - top.x, z - top.z) - top.radius, 0));
    return Math.max(-4, ...heights);
}

function addGrid(document, name, { minX, minZ, columns, rows }, heightAt) {
    const positions = [];
    const indices = [];
    for (let at = 0; at < columns * rows; at++) {
        const x = minX + (at % columns);
        const z = minZ + Math.floor(at / columns);
        positions.push(-x, heightAt(x, z), z);
        if (x > minX && z > minZ) indices.push(at, at - 1, at - columns, at - 1, at - columns - 1, at - columns);
    }
    const [buffer] = document.getRoot().listBuffers();
    const accessor = (type, array) => document.createAccessor().setType(type).setArray(array).setBuffer(buffer);
    const primitive = document.createPrimitive().setIndices(accessor("SCALAR", Uint16Array.from(indices)));
    primitive.setAttribute("POSITION", accessor("VEC3", Float32Array.from(positions)));
    const node = document.createNode(name).setMesh(document.createMesh().addPrimitive(primitive));
    document.getRoot().listScenes()[0].addChild(node);
}

/** Resolves to the bytes of a GLB. */
export function createStandInAsync() {
    const document = new Document();
    document.createBuffer();
    document.createScene();
    addGrid(document, "main_ground", { minX: -26, minZ: -32, columns: 51, rows: 53 }, groundHeight);
    addGrid(document, "waterfall", { minX: 1, minZ: -5, columns: 2, rows: 2 }, () => 2);
    addGrid(document, "bridge", { minX: -9, minZ: -6, columns: 3, rows: 9 }, () => 3);
    return new NodeIO().writeBinary(document);
}
