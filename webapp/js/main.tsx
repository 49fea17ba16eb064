/** The live page: the core in its worker, and every feature. */
import "./ui";
import { connect } from "./link/live";
import type { Feature } from "./shell";
import { startPage } from "./shell/start";

connect();
startPage(Object.values(import.meta.glob<Feature>("./*/feature.tsx", { eager: true, import: "default" })));
