// The Node build replaces this file with node/parsers.ts, which loads each parser when it is first used.
import { findNodeAtLocation, parse, parseTree, printParseErrorCode, visit } from "jsonc-parser";
import {
  CST,
  isAlias,
  isMap,
  isNode,
  isPair,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  parseDocument,
  visit as walk,
} from "yaml";

// Only what is used is named, so that the browser build leaves out the rest.
const YAML = {
  ...{ isAlias, isMap, isNode, isPair, isScalar, isSeq, Lexer, LineCounter, parseDocument, visit: walk },
  CST: { SCALAR: CST.SCALAR, DOCUMENT: CST.DOCUMENT, FLOW_END: CST.FLOW_END },
};
const JSONC = { findNodeAtLocation, parse, parseTree, printParseErrorCode, visit };

export const yaml = (): typeof YAML => YAML;
export const jsonc = (): typeof JSONC => JSONC;
