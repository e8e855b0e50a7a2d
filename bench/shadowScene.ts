// Shadows for the contenders: Babylon's own cascades, and the props that both sides draw.
import { CascadedShadowGenerator } from "@babylonjs/core/Lights/Shadows/cascadedShadowGenerator.js";
import type { ShadowGenerator } from "@babylonjs/core/Lights/Shadows/shadowGenerator.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.js";
import { CreateCapsule } from "@babylonjs/core/Meshes/Builders/capsuleBuilder.js";
import { Cascade } from "../src/shadows/cascade.js";
import { heightNear, viewOf, type BenchMap } from "./maps.js";
import type { Stage } from "./stage.js";

/**
 * Four cascades over the whole map, as Babylon is used today; or our count and range, with the casters culled as ours are; or
 * those with the cheapest PCF, which is a single lookup.
 */
export type StockShadows = "whole view" | "as ours" | "tuned";

const OUR_CASCADES = { numCascades: 3, shadowMaxZ: 200, lambda: 0.85 };
const PROPS = 8;

export function createStockShadows(
    kind: StockShadows,
    chunks: AbstractMesh[],
    map: BenchMap,
    stage: Stage,
): CascadedShadowGenerator {
    const generator = new CascadedShadowGenerator(1024, stage.sun);
    Object.assign(generator, kind === "whole view" ? { shadowMaxZ: map.width * Math.SQRT2 } : OUR_CASCADES);
    if (kind === "tuned") generator.filteringQuality = CascadedShadowGenerator.QUALITY_LOW;
    for (const mesh of stage.scene.meshes) mesh.receiveShadows = true;
    for (const chunk of chunks) generator.addShadowCaster(chunk);
    if (kind === "whole view") return generator;
    const cascades = Array.from({ length: generator.numCascades }, (_, index) => new Cascade(index));
    const target = generator.getShadowMap()!;
    target.getCustomRenderList = (index) => {
        cascades[index].update(generator, target.renderList!);
        return cascades[index].casters;
    };
    return generator;
}

/** Figures from 4 to 140 m ahead of the eye-height view, so that each of our cascades has some. */
export function addProps(generator: ShadowGenerator, map: BenchMap, { scene }: Stage): void {
    const [from, to] = viewOf(map, "ground");
    const bearing = Math.atan2(to[2] - from[2], to[0] - from[0]);
    const material = new StandardMaterial("prop", scene);
    for (let index = 0; index < PROPS; index++) {
        const distance = 4 * 1.66 ** index;
        const angle = bearing + (index % 2 ? 0.3 : -0.3);
        const x = from[0] + distance * Math.cos(angle);
        const z = from[2] + distance * Math.sin(angle);
        const height = 1.8 + index;
        const prop = CreateCapsule("prop", { height, radius: height / 6 }, scene);
        prop.position.set(x, heightNear(map, x, z) + height / 2, z);
        generator.addShadowCaster(Object.assign(prop, { material, receiveShadows: true }));
    }
}
