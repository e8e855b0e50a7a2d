import { decodeJpeg } from "../core/formats/jpeg.js";
import { serveDecoder } from "./serveDecoder.js";

serveDecoder(decodeJpeg);
