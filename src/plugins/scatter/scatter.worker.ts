// Places objects on heights that come with each job. Generated ground places them in its own workers, which hold the generator.
import { expose } from "comlink";
import { placeOnHeightfield } from "../../core/heightfield/placeOnHeightfield.js";
import type { PlacementWorker } from "../../workers/chunkBuilder.js";
import { moved } from "../../workers/messages.js";

expose({ placeObjects: (job) => moved(placeOnHeightfield(job)) } satisfies PlacementWorker);
