// Lays the features over the heights that a field keeps in memory.
import { expose } from "comlink";
import { moved } from "../../../workers/messages.js";
import { composeTiles } from "./composeTiles.js";

const api = {
    composeTiles: ((lattice, tiles, heights) => moved(composeTiles(lattice, tiles, heights))) satisfies typeof composeTiles,
};

export type ComposeWorker = typeof api;

expose(api);
