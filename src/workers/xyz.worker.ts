import { decodeXyz } from "../core/formats/xyz.js";
import { serveDecoder } from "./serveDecoder.js";

serveDecoder(decodeXyz);
