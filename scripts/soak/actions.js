import { Ray } from "@babylonjs/core/Culling/ray.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { PhysicsShapeType } from "@babylonjs/core/Physics/v2/IPhysicsEnginePlugin.js";
import { PhysicsAggregate } from "@babylonjs/core/Physics/v2/physicsAggregate.js";
import { DEFAULT_SOILS, HeightmapSource, TerrainSystem } from "../../src/index.js";
import { DEBUG_VIEWS, MIP_METHODS } from "../../src/core/terrainSettings.js";
import { hillsOf } from "./sources.js";

/** Edits stay within this many metres of the origin, so that what stores them is bounded. */
export const YARD = 24;

export const SUNLIGHT = [-0.6, -0.5, 0.4];
const MOST_CRATES = 8;

/** The first of each is its value while memory is measured. The canvas is tiny, so the sizes in pixels are small too. */
export const SETTINGS = {
    pixelError: [0.6, 0.15, 0.3, 2],
    texelPixels: [16, 6, 32],
    blockPixels: [3, 2, 8],
    memoryBudgetMB: [128, 4, 24],
    frameBudgetMs: [8, 1, 16],
    historyMB: [0.5, 0, 2],
    occlusionCulling: [true, false],
    nearRange: [40, 0, 120],
    mipMethod: MIP_METHODS,
    soilTextureSize: [32, 64],
    soilMipLevels: [4, 2],
    anisotropy: [4, 1, 16],
    secondScale: [0.6, 0],
    closeDetail: [0.7, 0],
    variation: [1, 0],
    cliffProjection: [true, false],
    ambientOcclusion: [1, 0],
    staticShadows: [true, false],
    sunSize: [0.6, 0, 1.5],
    castIntoCascades: [false, true],
    debugView: DEBUG_VIEWS,
};

export const SHADOW_SETTINGS = {
    mapSize: [64, 32, 128],
    numCascades: [3, 2, 4],
    range: [100, 30, 300],
    softness: [0.5, 0, 1],
};

/** What a player or an editor does. Each is a weight and a function. */
export function actionsOf({ terrain, camera, sun, flight, rock, crates, random, world }) {
    const within = (reach) => reach * (2 * random() - 1);
    const pick = (list) => list[Math.floor(random() * list.length)];
    const change = (owner, table) => {
        const name = pick(Object.keys(table));
        owner[name] = pick(table[name]);
    };
    const brush = () => {
        const [x, z] = [within(YARD / 2), within(YARD / 2)];
        return { center: new Vector3(x, terrain.getHeightAtCoordinates(x, z) ?? 0, z), radius: 2 + random() * (YARD / 2 - 2) };
    };
    const edits = {
        sculpt: [6, () => terrain.sculptAsync({ ...brush(), mode: pick(["raise", "lower", "smooth", "flatten"]) })],
        erode: [1, () => terrain.erodeAsync(brush())],
        paint: [6, () => terrain.paintAsync({ ...brush(), ...pick([{ erase: true }, { soil: pick(DEFAULT_SOILS).name }]) })],
        blocks: [
            8,
            () => {
                const from = new Vector3(within(YARD / 2), 30 + within(30), within(YARD / 2));
                return terrain.source.fillAsync(from, from.add(new Vector3(within(4), within(4), within(4))), pick([0, 1, 2]));
            },
        ],
        // There is at most one of each kind, which is added, moved or removed.
        feature: [
            6,
            () => {
                const kind = pick(["road", "river", "lake", "site"]);
                const points = [-2, 0, 2].map((step) => ({ x: step * YARD + within(8), z: (step ? 0 : YARD) + within(8) }));
                const place = kind === "lake" ? { center: points[1], radius: 4 * YARD } : { points };
                const feature = terrain.features.find((other) => other.kind === kind);
                if (!feature) return terrain.addFeatureAsync({ kind, ...place });
                return random() < 0.2 ? feature.removeAsync() : feature.updateAsync(place);
            },
        ],
        regenerate: [0.5, () => terrain.regenerateAsync({ seed: pick([1, 2, 3]) })],
    };
    return {
        ...Object.fromEntries(world.edits.map((name) => [name, edits[name]])),
        undo: [3, () => terrain.undoAsync()],
        redo: [2, () => terrain.redoAsync()],
        turn: [
            4,
            () => Object.assign(flight, { heading: within(Math.PI), speed: 80 * random(), height: 2 + 200 * random() ** 3 }),
        ],
        teleport: [
            2,
            () => {
                const reach = pick([YARD, world.reach]);
                camera.position.set(within(reach), 100, within(reach));
            },
        ],
        setting: [4, () => change(terrain, SETTINGS)],
        shadows: [1, () => change(terrain.shadows, SHADOW_SETTINGS)],
        sun: [1, () => sun.direction.set(within(1), -0.1 - random(), within(1))],
        crate: [
            3,
            () => {
                if (crates.length === MOST_CRATES) crates.shift().dispose();
                const crate = rock.clone("crate");
                crate.setEnabled(true);
                crate.position = pick([camera.position, brush().center]).add(new Vector3(0, 3, 0));
                crate.receiveShadows = true;
                terrain.shadows.addShadowCaster(crate);
                const { body } = new PhysicsAggregate(crate, PhysicsShapeType.BOX, { mass: 1 });
                body.setLinearVelocity(new Vector3(within(20), 0, within(20)));
                crates.push(crate);
            },
        ],
        physics: [0.5, () => (terrain.enablePhysics().dispose(), terrain.enablePhysics({ friction: random() }))],
        rules: [0.5, () => (terrain.rules = [...terrain.rules])],
        lighting: [0.5, () => terrain.setLightingAsync(pick(["lambert", "pbr"]))],
        scatter: [
            1,
            () => {
                if (terrain.scatterLayers.length > 1) terrain.scatterLayers[0].dispose();
                terrain.addScatter({ mesh: rock, density: 0.002 + 0.02 * random(), range: 100 });
            },
        ],
        focus: [
            1,
            async () => {
                const focus = terrain.addFocus(new Vector3(within(world.reach), 0, within(world.reach)), 10);
                await focus.whenReadyAsync();
                focus.dispose();
            },
        ],
        query: [
            6,
            () => {
                for (let count = 0; count < 50; count++) {
                    const [x, z] = [camera.position.x + within(100), camera.position.z + within(100)];
                    terrain.getNormalAtCoordinates(x, z);
                    terrain.getSoilAtCoordinates(x, z);
                    terrain.raycast(new Ray(camera.position, new Vector3(within(1), -random(), within(1)).normalize(), 500));
                }
            },
        ],
        neighbour: [
            0.5,
            async () => {
                const options = { source: new HeightmapSource(hillsOf(257)), sun, soilTextureSize: 32, staticShadows: false };
                const neighbour = await TerrainSystem.CreateAsync("neighbour", options, terrain.getScene());
                neighbour.enablePhysics();
                await neighbour.addFocus(Vector3.Zero(), 10).whenReadyAsync();
                neighbour.dispose();
            },
        ],
        save: [0.5, () => JSON.stringify(terrain.serialize())],
    };
}
