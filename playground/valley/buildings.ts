import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.js";
import type { FeatureOptions, TerrainFeature, TerrainSystem } from "../../src/index.js";
import { createBridges } from "./bridges.js";
import { createHouses } from "./houses.js";

/** Milliseconds for which the features must rest before the buildings follow them. */
const REST_MS = 200;

type FeatureOfKind<Kind> = TerrainFeature<Extract<FeatureOptions, { kind: Kind }>>;

/** Puts houses on every site and a deck on every bridge, and keeps them there when the features move. They go with the terrain. */
export function addBuildings(terrain: TerrainSystem): void {
    const scene = terrain.getScene();
    const material = Object.assign(new StandardMaterial("buildings", scene), { specularColor: Color3.Black() });
    const shown = <Kind extends FeatureOptions["kind"]>(kind: Kind): FeatureOfKind<Kind>[] =>
        terrain.features.filter((feature) => feature.kind === kind && feature.options.isEnabled) as FeatureOfKind<Kind>[];
    let buildings: Mesh | null = null;
    let timer: ReturnType<typeof setTimeout> | undefined;

    const build = (): void => {
        buildings?.dispose();
        const roads = shown("road");
        const houses = shown("site").flatMap((site) => createHouses(site, roads, scene));
        const bridges = roads.flatMap((road) => createBridges(road, scene));
        buildings = Mesh.MergeMeshes([...houses, ...bridges], true, true);
        if (!buildings) return;
        Object.assign(buildings, { name: "buildings", material, parent: terrain, receiveShadows: true, isPickable: false });
        terrain.shadows?.addStaticCaster(buildings);
    };
    build();
    terrain.onFeaturesChangedObservable.add(() => {
        clearTimeout(timer);
        timer = setTimeout(build, REST_MS);
    });
    terrain.onDisposeObservable.add(() => {
        clearTimeout(timer);
        material.dispose();
    });
}
