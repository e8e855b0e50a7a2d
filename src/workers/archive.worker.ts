import { expose } from "comlink";
import { unpack } from "../core/formats/archives/unpack.js";
import type { HeightmapFile } from "../core/formats/heightmapFile.js";
import { moved } from "./messages.js";

const api = { unpack: (archive: HeightmapFile) => moved(unpack(archive)) };

export type ArchiveWorker = typeof api;

expose(api);
