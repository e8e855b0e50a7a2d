import { Matrix, Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { CreateBox } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";

export const ORIGIN = { x: 0, z: 0 };

/** A cube of one metre that stands on the origin. */
export function crate(scene) {
    const mesh = CreateBox("crate", {}, scene);
    mesh.position.y = 0.5;
    return mesh;
}

/** The meshes that the last camera drew. */
export function activeBatches(scene) {
    const { data, length } = scene.getActiveMeshes();
    return data.slice(0, length).filter((mesh) => mesh.forcedInstanceCount > 0);
}

/** What those meshes' buffers hold: each object's place in the world, its size and its mesh. */
export function drawnObjects(scene, uploads) {
    return activeBatches(scene).flatMap((mesh) => {
        const buffer = mesh.getVertexBuffer("world0");
        const floats = uploads.get(buffer.getBuffer());
        return Array.from({ length: mesh.forcedInstanceCount }, (_, index) => {
            const matrix = Matrix.FromArray(floats, (index * buffer.byteStride) / 4).multiply(mesh.getWorldMatrix());
            return { position: matrix.getTranslation(), size: Vector3.FromArray(matrix.m, 4).length(), mesh };
        }).filter(({ size }) => size > 0);
    });
}

/** Keeps what a GPU would hold in each dynamic vertex buffer, and counts the floats of the updates. */
export function watchUploads(engine) {
    const uploads = Object.assign(new Map(), { count: 0 });
    engine.createDynamicVertexBuffer = (data) => {
        const buffer = engine.createVertexBuffer(data);
        uploads.set(buffer, data.slice());
        return buffer;
    };
    engine.updateDynamicVertexBuffer = (buffer, data, byteOffset = 0) => {
        uploads.count += data.length;
        uploads.get(buffer).set(data, byteOffset / 4);
    };
    return uploads;
}

/** The object whose foot is at this place, to a millimetre. */
export const findAt = (objects, { x, z }) =>
    objects.find(({ position }) => Math.abs(position.x - x) < 1e-3 && Math.abs(position.z - z) < 1e-3);
