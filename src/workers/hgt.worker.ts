import { decodeHgt } from "../core/formats/hgt.js";
import { serveDecoder } from "./serveDecoder.js";

serveDecoder(decodeHgt);
