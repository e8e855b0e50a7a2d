// Runs in Chromium: scenes for the shadow tests, and the further parts of Babylon that they use as a host would.
import "@babylonjs/core/Meshes/instancedMesh.js";
import "@babylonjs/core/Meshes/thinInstanceMesh.js";

export { ShadowGenerator } from "@babylonjs/core/Lights/Shadows/shadowGenerator.js";
export { MultiMaterial } from "@babylonjs/core/Materials/multiMaterial.js";
export { PBRMaterial } from "@babylonjs/core/Materials/PBR/pbrMaterial.js";
export { SubMesh } from "@babylonjs/core/Meshes/subMesh.js";

const RADIANS = Math.PI / 180;

/** A stage lit by the sun alone, in which level white ground is 1 in the sun and 0 in the shade. */
export async function shadowStage(options = {}) {
    const base = await stage(options);
    const { scene, sun, sky } = base;
    sky.intensity = 0;
    const white = new B.StandardMaterial("white", scene);

    /** Degrees. At a bearing of 0 the sun stands over -x, and at 90 over -z. */
    const aim = (elevation, bearing = 0) => {
        const level = Math.cos(elevation * RADIANS);
        const up = Math.sin(elevation * RADIANS);
        sun.direction = new B.Vector3(level * Math.cos(bearing * RADIANS), -up, level * Math.sin(bearing * RADIANS));
        sun.intensity = 1 / Math.max(up, 0.01);
    };
    const box = (position, [width, height, depth], material = white) => {
        const mesh = B.MeshBuilder.CreateBox("box", { width, height, depth }, scene);
        mesh.position.fromArray(position);
        return Object.assign(mesh, { material, receiveShadows: true });
    };
    /** A caster that the camera does not see, so that all of its shadow shows. */
    const unseenBox = (position, size) => Object.assign(box(position, size), { layerMask: 0x10000000 });
    const terrainOptions = { sun, soils: [{ name: "white", albedo: B.Color3.White() }], ambientOcclusion: 0 };
    /** A square terrain of `height(x, z)`. */
    const land = (samples, width, height, settings = {}) => {
        const cell = width / (samples - 1);
        const side = scene.useRightHandedSystem ? -1 : 1;
        const map = grid(samples, samples, (u, v) => height(u * cell - width / 2, side * (width / 2 - v * cell)));
        return base.create(map, { width }, { ...terrainOptions, ...settings });
    };
    /** Brightness at world points. It throws for one that is out of the picture or on the background. */
    const read = (picture, ...points) =>
        points.map((point) => {
            const [x, y] = base.project(point).map(Math.floor);
            const isInside = x >= 0 && y >= 0 && x < picture.width && y < picture.height;
            if (!isInside || picture.isSky(x, y)) throw new Error(`Nothing is drawn at ${point} (pixel ${x}, ${y}).`);
            return picture.at(x, y)[1] / 255;
        });
    /** "#" for shade, "." for sun and "~" for anything between, a character a point. */
    const shades = (picture, ...points) =>
        read(picture, ...points)
            .map((light) => (light < 0.1 ? "#" : light > 0.9 ? "." : "~"))
            .join("");
    aim(45);
    return { ...base, white, aim, box, unseenBox, land, terrainOptions, read, shades };
}

/** A ridge along z, `height` high and twice `half` wide. */
export const ridgeAt = (middle, height, half) => (x) => Math.max(0, height * (1 - Math.abs(x - middle) / half));

/** How many pixels that are not background have a brightness from `low` to `high`. */
export const countLight = (picture, low, high) =>
    picture.count((x, y) => !picture.isSky(x, y) && picture.at(x, y)[1] >= 255 * low && picture.at(x, y)[1] <= 255 * high);

/**
 * Every kind of shadow in one view, under a sun at 20°: a ridge's on the ground and on a box, a prop's near the camera, and a
 * static slab's beyond the cascades. `probe` gives "#.#.#.#." when all is well. `origin` moves the whole.
 */
export async function everyShadow(options = {}, { origin = [0, 0, 0], prepare, settings = {} } = {}) {
    const s = await shadowStage(options);
    prepare?.(s);
    const at = (...point) => point.map((value, axis) => value + origin[axis]);
    s.aim(20);
    s.look(at(0, 30, -60), at(0, 0, 0));
    const terrain = await s.land(129, 512, ridgeAt(-110, 30, 20), settings);
    terrain.position.fromArray(origin);
    const run = 1 / Math.tan(20 * RADIANS);
    terrain.shadows.addShadowCaster(s.unseenBox(at(-6 * run, 6, -20), [8, 0.2, 8]));
    terrain.shadows.addStaticCaster(s.unseenBox(at(20 - 15 * run, 15, 80), [30, 0.2, 50]));
    Object.assign(terrain.shadows, { mapSize: 256, range: 100, crossfade: 0.1 });
    s.box(at(-45, 0.5, 30), [10, 1, 14]);
    s.box(at(45, 0.5, 30), [10, 1, 14]);
    const points = [
        [-45, 0, 10],
        [-10, 0, 10],
        [-45, 1, 30],
        [45, 1, 30],
        [0, 0, -20],
        [12, 0, -20],
        [20, 0, 80],
        [60, 0, 80],
    ].map((point) => at(...point));
    return { ...s, terrain, probe: async () => s.shades(await s.settle(terrain), ...points) };
}
