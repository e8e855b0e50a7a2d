import { decodeBil } from "../core/formats/bil.js";
import { serveDecoder } from "./serveDecoder.js";

serveDecoder(decodeBil);
