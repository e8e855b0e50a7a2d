import type { Samples } from "../core/heightfield/lattice.js";
import {
    buildComposedChunk,
    composeBeside,
    composeForTouchUp,
    type ComposedWindow,
    type WindowJob,
} from "../core/heightfield/stack/composeJobs.js";
import { restoreImages } from "../core/heightfield/stack/keptImages.js";
import { bakeTouchUp } from "../core/heightfield/touchUp.js";
import type { HeightfieldWorker } from "./chunkBuilder.js";
import { moved } from "./messages.js";

/** A worker that lays the sculpting and the features over the source's heights itself. */
export interface ComposingWorker extends HeightfieldWorker {
    compose(job: WindowJob): ComposedWindow;
}

export function composingJobs(sourceOf: (job: WindowJob, isForEdit?: boolean) => Samples): ComposingWorker {
    return {
        compose: (job) => moved(composeBeside(sourceOf(job), job)),
        buildChunk(job, isForEdit) {
            restoreImages(job.layers?.get("layers"));
            return moved(buildComposedChunk(sourceOf(job, isForEdit), job));
        },
        touchUp(job) {
            restoreImages(job.layers?.get("layers"));
            return moved(bakeTouchUp(job, composeForTouchUp(sourceOf(job, true), job)));
        },
    };
}
