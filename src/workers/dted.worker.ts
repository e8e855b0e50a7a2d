import { decodeDted } from "../core/formats/dted.js";
import { serveDecoder } from "./serveDecoder.js";

serveDecoder(decodeDted);
