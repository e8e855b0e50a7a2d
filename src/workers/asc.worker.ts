import { decodeAsc } from "../core/formats/asc.js";
import { serveDecoder } from "./serveDecoder.js";

serveDecoder(decodeAsc);
