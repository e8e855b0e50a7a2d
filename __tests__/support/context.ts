export { contextOf } from "../../bench/context.js";
