// Builds the chunks of an `AsyncHeightSource`. Each job comes with the source's heights.
import { expose } from "comlink";
import { composingJobs } from "./composingJobs.js";

expose(composingJobs((job) => job.samples!));
