// The Node build replaces this file with node/parsers.ts, which loads each parser when it is first used.
import { findNodeAtLocation, parse, parseTree, printParseErrorCode, visit } from "jsonc-parser";
import * as YAML from "yaml";

const JSONC = { findNodeAtLocation, parse, parseTree, printParseErrorCode, visit };

export const yaml = (): typeof YAML => YAML;
export const jsonc = (): typeof JSONC => JSONC;
