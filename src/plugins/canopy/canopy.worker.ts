import { expose } from "comlink";
import { moved } from "../../workers/messages.js";
import { measureCover, type CoverJob } from "./coverJob.js";

const api = { measureCover: (job: CoverJob): Uint16Array => moved(measureCover(job)) };

export type CanopyWorker = typeof api;

expose(api);
