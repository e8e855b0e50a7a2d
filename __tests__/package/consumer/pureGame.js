// The game of heightmapGame.js, on the base alone.
import { HeightmapSource } from "babylon-terrain-system/pure";
import { playAsync } from "./play.js";

globalThis.play = (bytes) => playAsync(new HeightmapSource(new Uint8Array(bytes), { width: 100, maxHeight: 255 }));
