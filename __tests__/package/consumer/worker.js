import { ServeHeights } from "babylon-terrain-system/worker";
import { height } from "./heights.js";

ServeHeights(() => height() + 11);
