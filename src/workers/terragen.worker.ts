import { decodeTerragen } from "../core/formats/terragen.js";
import { serveDecoder } from "./serveDecoder.js";

serveDecoder(decodeTerragen);
