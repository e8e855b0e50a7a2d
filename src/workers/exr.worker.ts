import { decodeExr } from "../core/formats/exr.js";
import { serveDecoder } from "./serveDecoder.js";

serveDecoder(decodeExr);
