// @ts-check
// Compare's list of tables as text, which TableList in explorer/tabs/compare/state.py also reads.

/** @typedef {{ counts: string[], name: string, variants: string[] }} ListedTable */

/** @type {(text: string) => string} */
const escaped = (text) => text.replace(/[%,_]/g, (sign) => `%${hex(sign)}`);
/** @type {(sign: string) => string} */
const hex = (sign) => sign.charCodeAt(0).toString(16).toUpperCase();
/** @type {(text: string) => string} */
const unescaped = (text) => text.replace(/%(25|2C|5F)/gi, decodeURIComponent);

/** @type {(text: string | null) => ListedTable[]} */
export function readTables(text) {
  /** @type {ListedTable[]} */
  const tables = [];
  for (const entry of (text ?? "").split(",").filter(Boolean)) {
    const pieces = entry.split("_").map(unescaped);
    if (pieces.length === 1) tables.at(-1)?.variants.push(entry);
    if (pieces.length < 4) continue;
    tables.push({ counts: pieces.slice(0, 4), name: pieces.slice(4).join("_"), variants: [] });
  }
  return tables;
}

/** @type {(table: ListedTable) => string} */
export const tableText = ({ counts, name }) =>
  [...counts, ...(name ? [name] : [])].map(escaped).join("_");

/** @type {(tables: ListedTable[]) => string} */
export const writeTables = (tables) =>
  tables.flatMap((table) => [tableText(table), ...table.variants]).join(",");
