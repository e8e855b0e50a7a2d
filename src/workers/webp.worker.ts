import { decodeWebpHeightmap } from "../core/formats/webpHeightmap.js";
import { serveDecoder } from "./serveDecoder.js";

serveDecoder(decodeWebpHeightmap);
