import { decodeGeoTiff } from "../core/formats/geotiff.js";
import { serveDecoder } from "./serveDecoder.js";

serveDecoder(decodeGeoTiff);
