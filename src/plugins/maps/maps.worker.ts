import { expose } from "comlink";
import { encode } from "fast-png";
import { reverseRows } from "../../core/reverseRows.js";
import { moved } from "../../workers/messages.js";
import { drawHeightfield } from "./drawHeightfield.js";
import { drawMesh } from "./drawMesh.js";
import type { DrawnPiece, HeightfieldJob, MeshJob } from "./mapJobs.js";

const api = {
    drawHeightfield: (job: HeightfieldJob): DrawnPiece => moved(drawHeightfield(job)),

    drawMesh: (job: MeshJob): DrawnPiece => moved(drawMesh(job)),

    encodePng(data: Uint8Array, width: number, height: number, isTopDown: boolean): Uint8Array {
        if (isTopDown) reverseRows(data, height);
        return moved(encode({ width, height, data }));
    },
};

export type MapsWorker = typeof api;

expose(api);
