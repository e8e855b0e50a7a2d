import { expose } from "comlink";
import { TerrainError } from "../../core/terrainError.js";
import type { SolvedLake } from "./kinds/lake/lake.js";
import { solveShoreAsync } from "./kinds/shore/solveShore.js";
import { SOLVERS } from "./kinds/solvers.js";
import type { JobGround, SolveJob, SolveResult, SolveStep, TileRequest, TileSupply } from "./solving/solveJobs.js";
import { TiledGround, type SourceCache } from "./solving/tiledGround.js";

const sources: SourceCache = new Map();
let sourceRevision = 0;
/** The job under way. A job whose tiles could not be read is never resumed, and the next one takes its place. */
let result: Promise<SolveResult>;
let announceRequest: (step: SolveStep) => void;
let resume: (supply: TileSupply) => void;

function requestAsync(request: TileRequest): Promise<TileSupply> {
    announceRequest({ request });
    return new Promise((resolve) => {
        resume = resolve;
    });
}

/** Resolves when the solver has ended, or needs more tiles. */
function nextStepAsync(): Promise<SolveStep> {
    return new Promise((resolve, reject) => {
        announceRequest = resolve;
        result.then(resolve, reject);
    });
}

async function solveAsync({ id, spec, solution, neighbours, tributaries }: SolveJob, ground: TiledGround): Promise<SolveResult> {
    const surroundings = { ground, neighbours, tributaries };
    try {
        const solved = solution
            ? await solveShoreAsync({ id, spec, solution } as SolvedLake, surroundings)
            : await SOLVERS[spec.kind]?.(spec as never, surroundings);
        return { solution: solved ?? { warnings: [] }, reads: ground.reads };
    } catch (error) {
        if (error instanceof TerrainError) return { refusal: error.message, reads: ground.reads };
        throw error;
    }
}

const api = {
    start(job: SolveJob, ground: JobGround): Promise<SolveStep> {
        if (ground.sourceRevision !== sourceRevision) sources.clear();
        sourceRevision = ground.sourceRevision;
        result = solveAsync(job, new TiledGround(ground.lattice, sources, requestAsync));
        return nextStepAsync();
    },

    supply(tiles: TileSupply): Promise<SolveStep> {
        resume(tiles);
        return nextStepAsync();
    },
};

export type FeaturesWorker = typeof api;

expose(api);
