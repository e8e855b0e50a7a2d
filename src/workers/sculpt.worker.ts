import { expose } from "comlink";
import { sculptLeaves, type Dab, type DabJob } from "../core/meshSculpting/sculptLeaves.js";
import { moved } from "./messages.js";

const api = {
    sculpt: (job: DabJob): Dab => moved(sculptLeaves(job)),
};

export type SculptWorker = typeof api;

expose(api);
