import { expose } from "comlink";
import { moved } from "../../workers/messages.js";
import type { OcclusionJob } from "./occlusionJob.js";
import { lightVertices } from "./vertexLight.js";

const api = { lightVertices: (job: OcclusionJob): Float32Array[] => moved(lightVertices(job)) };

export type OcclusionWorker = typeof api;

expose(api);
