// The game whose download is measured.
import { HeightmapSource } from "babylon-terrain-system";
import { playAsync } from "./play.js";

globalThis.play = (bytes) => playAsync(new HeightmapSource(new Uint8Array(bytes), { width: 100, maxHeight: 255 }));
