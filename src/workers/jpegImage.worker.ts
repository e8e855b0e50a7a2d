import { decodeJpegImageAsync } from "../core/formats/jpegImage.js";
import { serveImageDecoder } from "./serveImageDecoder.js";

serveImageDecoder(decodeJpegImageAsync);
