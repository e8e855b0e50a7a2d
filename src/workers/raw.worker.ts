import { decodeRaw } from "../core/formats/raw.js";
import { serveDecoder } from "./serveDecoder.js";

serveDecoder(decodeRaw);
