import { decodeWebpAsync } from "../core/formats/webp.js";
import { serveImageDecoder } from "./serveImageDecoder.js";

serveImageDecoder(decodeWebpAsync);
