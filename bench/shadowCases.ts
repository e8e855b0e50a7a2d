// The cases about shadows, other than whole frames. Each runs in a fresh page.
import { Constants } from "@babylonjs/core/Engines/constants.js";
import { MaterialPluginBase } from "@babylonjs/core/Materials/materialPluginBase.js";
import { StandardMaterial } from "@babylonjs/core/Materials/standardMaterial.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.js";
import { DepthRenderer } from "@babylonjs/core/Rendering/depthRenderer.js";
import "@babylonjs/core/Rendering/depthRendererSceneComponent.js";
import { race, type RaceOptions } from "./frameCases.js";
import { createOursAsync, pacedFrameAsync } from "./lodCases.js";
import { loadMapAsync, viewOf, type BenchMap, type MapName, type ViewName } from "./maps.js";
import { isSunlit } from "./rayMarch.js";
import { addProps, createStockShadows } from "./shadowScene.js";
import { Stage, type StageOptions } from "./stage.js";
import { prepareStockChunks } from "./stock.js";

export interface AccuracyOptions extends StageOptions {
    contender: "ours" | "stock";
    views: ViewName[];
    /** Degrees. */
    elevations: number[];
}

/** Rows of pixels that are judged, whatever the canvas. */
const JUDGED_ROWS = 90;
/** Babylon's own shadows are tried with each of these, and scored by the best for each view and sun. */
const STOCK_BIASES = [
    { bias: 0.0005, normalBias: 0 },
    { bias: 0.002, normalBias: 0 },
    { bias: 0.0005, normalBias: 1.5 },
];
const CYCLE_STEPS = 24;

/** Makes a StandardMaterial under one light show that light's shadow alone, as our `"shadow"` view does. */
class ShadowOnly extends MaterialPluginBase {
    public constructor(material: StandardMaterial) {
        super(material, "ShadowOnly", 1000, {}, true, true);
    }

    public override getCustomCode(shaderType: string): Record<string, string> | null {
        return shaderType === "fragment" ? { CUSTOM_FRAGMENT_BEFORE_FRAGCOLOR: "color = vec4(vec3(aggShadow), 1.0);" } : null;
    }
}

/** Sets the sun's elevation and keeps its bearing. Past 90°, the sun goes down on the other side. */
function raiseSun({ sun }: Stage, degrees: number): void {
    const angle = (degrees * Math.PI) / 180;
    const level = Math.cos(angle) / Math.hypot(0.6, 0.4);
    sun.direction = new Vector3(-0.6 * level, -Math.sin(angle), 0.4 * level);
}

/** The ground that a grid of pixels shows. It is read from the depth drawn, so that a contender's LOD is not held against its shadows. */
async function groundInViewAsync(stage: Stage): Promise<{ pixel: number; x: number; z: number }[]> {
    const { scene, camera, canvas } = stage;
    const renderer = new DepthRenderer(
        scene,
        Constants.TEXTURETYPE_FLOAT,
        camera,
        false,
        Constants.TEXTURE_NEAREST_SAMPLINGMODE,
        true,
    );
    const target = renderer.getDepthMap();
    camera.customRenderTargets.push(target);
    scene.shadowsEnabled = false;
    target.renderList = scene.getActiveMeshes().data.slice(0, scene.getActiveMeshes().length);
    while (!target.isReadyForRendering()) await new Promise((resolve) => setTimeout(resolve, 10));
    await stage.frameAsync();
    const depths = (await target.readPixels()) as Float32Array;
    camera.customRenderTargets.pop();
    renderer.dispose();
    scene.shadowsEnabled = true;

    const { width, height } = canvas;
    const channels = depths.length / (width * height);
    const lens = camera.getProjectionMatrix().m;
    const stride = Math.max(Math.floor(height / JUDGED_ROWS), 1);
    const points = [];
    for (let row = 0; row < height; row += stride) {
        for (let column = 0; column < width; column += stride) {
            const depth = depths[channels * (row * width + column)];
            if (!(depth > camera.minZ && depth < camera.maxZ)) continue;
            const ray = new Vector3(((2 * column + 1) / width - 1) / lens[0], ((2 * row + 1) / height - 1) / lens[5], 1);
            const { x, z } = Vector3.TransformCoordinates(ray.scale(depth), camera.getWorldMatrix());
            points.push({ pixel: (height - 1 - row) * width + column, x, z });
        }
    }
    return points;
}

function enterStock(map: BenchMap, stage: Stage): (bias: object) => void {
    stage.scene.getLightByName("sky")!.dispose();
    const material = new StandardMaterial("stock", stage.scene);
    new ShadowOnly(material);
    const generator = createStockShadows("whole view", prepareStockChunks(map)(stage, material), map, stage);
    return (bias) => Object.assign(generator, bias);
}

/** For each view and sun, the share of sun-facing pixels whose shadow is off by more than half. */
export async function shadowAccuracy(options: AccuracyOptions): Promise<Record<string, number[]>> {
    const [map, stage] = await Promise.all([loadMapAsync("ridged"), Stage.OpenAsync(options)]);
    stage.look(viewOf(map, options.views[0]));
    const setBias = options.contender === "stock" ? enterStock(map, stage) : undefined;
    const terrain = setBias ? undefined : await createOursAsync(map, stage, { sun: stage.sun, debugView: "shadow" });
    const results: Record<string, number[]> = {};
    for (const view of options.views) {
        stage.look(viewOf(map, view));
        await stage.settleAsync(terrain);
        const ground = await groundInViewAsync(stage);
        await stage.scene.whenReadyAsync(true);
        results[view] = [];
        for (const elevation of options.elevations) {
            raiseSun(stage, elevation);
            await terrain?.whenSettledAsync();
            const toSun = stage.sun.direction.negate();
            const facing = ground
                .map(({ pixel, x, z }) => ({ pixel, isLit: isSunlit(map, toSun, x, z) }))
                .filter(({ isLit }) => isLit !== undefined);
            if (facing.length === 0) throw new Error("No ground in view faces the sun.");
            const wrong = (bias: object): number => {
                setBias?.(bias);
                const picture = stage.picture();
                return facing.filter(({ pixel, isLit }) => picture[4 * pixel + 1] > 127 !== isLit).length / facing.length;
            };
            results[view].push(Math.min(...(setBias ? STOCK_BIASES : [{}]).map(wrong)));
        }
    }
    return results;
}

/** The most GPU memory that each contender holds in any of the views, in bytes. */
export async function shadowMemory(options: RaceOptions & { mapName: MapName }): Promise<Record<string, number>> {
    const views = Object.values(await race({ ...options, map: await loadMapAsync(options.mapName), rounds: 1 }));
    const most = (name: string): number => Math.max(...views.map((results) => results[name].bytes));
    return Object.fromEntries(Object.keys(options.contenders).map((name) => [name, most(name)]));
}

/** Turns the sun once round, with the camera moving, between two marks that the driver looks for in its trace. */
export async function dayAndNight(options: StageOptions): Promise<void> {
    const [map, stage] = await Promise.all([loadMapAsync("ridged"), Stage.OpenAsync(options)]);
    stage.look(viewOf(map, "ground"));
    const terrain = await createOursAsync(map, stage, { sun: stage.sun });
    addProps(terrain.shadows!, map, stage);
    // Compile the shaders first, since the target does not count that.
    await stage.settleAsync(terrain);
    performance.mark("measure from");
    for (let step = 0; step < CYCLE_STEPS; step++) {
        raiseSun(stage, (360 * step) / CYCLE_STEPS + 5);
        // Each step lasts about as long as a bake and its fade, and at least a frame.
        for (const until = performance.now() + 600; performance.now() < until; await pacedFrameAsync(stage)) {
            stage.camera.position.addInPlaceFromFloats(0.02, 0.01, 0.02);
        }
    }
    do await pacedFrameAsync(stage);
    while (terrain.stats.pending > 0);
    performance.mark("measure to");
}
