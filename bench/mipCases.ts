import { createMipRigAsync, differenceOf, MIP_VIEWS, type Sampling } from "./mipReference.js";
import { median, Stage, type StageOptions } from "./stage.js";

export interface MipResult {
    /** Median milliseconds for a frame that the plane fills. */
    frame: number;
    /** The difference from the texture array's picture in the worst view, from 0 to 255. */
    mean: number;
    worst: number;
}

const FRAMES = 5;

/** Cost and error of each way of sampling one unlit soil. They take turns frame by frame. */
export async function mips(options: StageOptions): Promise<Record<string, MipResult>> {
    const stage = await Stage.OpenAsync(options);
    stage.camera.minZ = 0.1;
    const { plane, materials } = await createMipRigAsync(stage.scene);
    const samplings = Object.keys(materials) as Sampling[];
    const results = Object.fromEntries(samplings.map((sampling) => [sampling, { frame: 0, mean: 0, worst: 0 }]));
    const pictureAsync = async (sampling: Sampling): Promise<Uint8ClampedArray> => {
        plane.material = materials[sampling];
        await stage.scene.whenReadyAsync();
        return stage.picture();
    };
    for (const view of Object.values(MIP_VIEWS)) {
        stage.look(view);
        const reference = await pictureAsync("array");
        for (const sampling of samplings) {
            const result = results[sampling];
            const { mean, worst } = differenceOf(await pictureAsync(sampling), reference);
            Object.assign(result, { mean: Math.max(result.mean, mean), worst: Math.max(result.worst, worst) });
        }
    }
    stage.look(MIP_VIEWS.slanted);
    const times = samplings.map((): number[] => []);
    for (let frame = 0; frame < FRAMES; frame++) {
        for (const [index, sampling] of samplings.entries()) {
            plane.material = materials[sampling];
            await stage.scene.whenReadyAsync();
            times[index].push(await stage.frameAsync());
        }
    }
    samplings.forEach((sampling, index) => {
        results[sampling].frame = median(times[index]);
    });
    return results;
}
