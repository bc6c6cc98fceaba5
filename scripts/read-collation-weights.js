// Reads collations from a live server into sql/text/weights/, in the format that sql/text/weight-table.ts describes.
//
//   node scripts/read-collation-weights.js mysql://root@127.0.0.1:3306 utf8mb4_general_ci latin1_bin ...
//
// The 0900 collations need MySQL 8. The uca1400 ones need MariaDB 10.10, and the others read the same from both.
import { writeFile } from 'node:fs/promises';
import mysql from 'mysql2/promise';

const CODE_POINTS = 0x110000;
const BATCH = 0x4000;
const RADIX = 36;

const isSurrogate = (code) => code >= 0xd800 && code <= 0xdfff;
const charsetOf = (collation) => collation.split('_')[0];
const character = (code, collation) =>
  `CONVERT(CHAR(${code} USING utf32) USING ${charsetOf(collation)}) COLLATE ${collation}`;

/** The value of `expression` for each pair of code points, which it reads as `a` and `b`. */
async function evaluate(connection, expression, pairs) {
  const sql = `SELECT ${expression}
    FROM JSON_TABLE(?, '$[*]' COLUMNS (n FOR ORDINALITY, a INT PATH '$[0]', b INT PATH '$[1]')) AS pairs ORDER BY n`;
  const values = [];
  for (let at = 0; at < pairs.length; at += BATCH) {
    const [rows] = await connection.query({ sql, rowsAsArray: true }, [JSON.stringify(pairs.slice(at, at + BATCH))]);
    for (const [value] of rows) values.push(value);
  }
  return values;
}

/** Each code point's weights. Surrogates, which no string holds, are read as the code point before them. */
async function readWeights(connection, collation) {
  const codes = Array.from({ length: CODE_POINTS }, (_, code) => [isSurrogate(code) ? 0xd7ff : code]);
  const spelled = await evaluate(connection, `HEX(WEIGHT_STRING(${character('a', collation)}))`, codes);
  const oneWeight = charsetOf(collation) === 'latin1' ? /../g : /..../g;
  return spelled.map((hex) => (hex.match(oneWeight) ?? []).map((weight) => parseInt(weight, 16)));
}

function spellRuns(weights) {
  const follows = (first, offset, step) =>
    weights[first + offset]?.length === weights[first].length &&
    weights[first].every((weight, i, { length }) => {
      return weights[first + offset][i] === weight + (i === length - 1 ? offset * step : 0);
    });
  const runs = [];
  for (let code = 0, length; code < CODE_POINTS; code += length) {
    const step = follows(code, 1, 0) ? 0 : 1;
    for (length = 1; follows(code, length, step);) length++;
    const repeat = length === 1 ? '' : (step ? '+' : '*') + length.toString(RADIX);
    runs.push(weights[code].map((weight) => weight.toString(RADIX)).join('.') + repeat);
  }
  return runs.join(' ');
}

function groupsOfEqualWeight(weights) {
  const groups = new Map();
  weights.forEach((ofCode, code) => {
    if (isSurrogate(code)) return;
    const key = ofCode.join();
    if (groups.has(key)) groups.get(key).push(code);
    else groups.set(key, [code]);
  });
  return [...groups.values()].filter((group) => group.length > 1);
}

/**
 * For each character that shares its weights, whether it is LIKE any of the others. The server compares by code when
 * it computes a weight rather than looks it up, and at most one of a group's first two members is such a character
 * unless all are.
 */
async function readLikeness(connection, collation, weights) {
  const pairs = groupsOfEqualWeight(weights).flatMap((group) =>
    group.slice(0, 2).flatMap((first, index) => group.slice(index + 1).map((other) => [first, other])),
  );
  const alike = await evaluate(connection, `${character('b', collation)} LIKE ${character('a', collation)}`, pairs);
  const likeness = new Map();
  pairs.forEach((pair, index) => {
    for (const code of pair) likeness.set(code, likeness.get(code) || alike[index] === 1);
  });
  return likeness;
}

/** Characters with weights of their own match nothing else anyway, so a stretch may run across them. */
function spellMatchedByCode(likeness) {
  const bounds = [];
  let inStretch = false;
  for (let code = 0; code < CODE_POINTS; code++) {
    if (!likeness.has(code)) continue;
    if (likeness.get(code)) inStretch = false;
    else if (inStretch) bounds[bounds.length - 1] = code;
    else {
      bounds.push(code, code);
      inStretch = true;
    }
  }
  return bounds.map((bound) => bound.toString(RADIX)).join(' ');
}

const span = (first, end) => Array.from({ length: end - first }, (_, i) => first + i);
/** The scripts in which Unicode's default table weighs several characters as one. */
const CONTRACTING = [...span(0x41, 0x2000), ...span(0xa800, 0xac00), ...span(0x11000, 0x12000)];
const ACCENTS = [0xb7, 0x387, ...span(0x300, 0x370)];
const blockOf = (code) => span(code & ~0x7f, (code | 0x7f) + 1);
const SEPARATOR = 0x30;

/** Tries each character before its neighbours and the accents, and then lengthens what is found at either end. */
async function readContractions(connection, collation, weights) {
  const found = new Map();
  const weigh = async (codes) => {
    const sql = `SELECT HEX(WEIGHT_STRING(CONVERT(UNHEX(?) USING utf8mb4) COLLATE ${collation})) AS hex`;
    const [[{ hex }]] = await connection.query(sql, [Buffer.from(String.fromCodePoint(...codes)).toString('hex')]);
    return (hex.match(/..../g) ?? []).map((weight) => parseInt(weight, 16));
  };
  const expected = (codes) => {
    const pair = codes.length > 1 && found.get(codes.slice(0, 2).join());
    if (pair) return [...pair, ...expected(codes.slice(2))];
    return codes.length === 0 ? [] : [...weights[codes[0]], ...expected(codes.slice(1))];
  };
  const search = async (candidates) => {
    const actual = await weigh(candidates.flatMap((codes) => [...codes, SEPARATOR]));
    if (actual.join() === candidates.flatMap((codes) => [...expected(codes), ...weights[SEPARATOR]]).join()) return;
    if (candidates.length === 1) return void found.set(candidates[0].join(), await weigh(candidates[0]));
    await search(candidates.slice(0, candidates.length >> 1));
    await search(candidates.slice(candidates.length >> 1));
  };
  for (const code of CONTRACTING.filter((each) => /[\p{L}\p{M}]/u.test(String.fromCodePoint(each)))) {
    await search([...new Set([...blockOf(code), ...ACCENTS])].map((next) => [code, next]));
  }
  for (const pair of Array.from(found.keys(), (key) => key.split(',').map(Number))) {
    await search(
      blockOf(pair[0]).flatMap((code) => [
        [...pair, code],
        [code, ...pair],
      ]),
    );
  }
  const spell = (numbers) => numbers.map((number) => Number(number).toString(RADIX)).join('.');
  return Array.from(found, ([codes, ofCodes]) => `${spell(codes.split(','))}=${spell(ofCodes)}`).join(' ');
}

const [url, ...collations] = process.argv.slice(2);
if (collations.length === 0 || !collations.every((name) => /^\w+$/.test(name))) {
  console.error('usage: read-collation-weights.js mysql://user:password@host:port COLLATION...');
  process.exit(2);
}
const connection = await mysql.createConnection(url);
for (const collation of collations) {
  const weights = await readWeights(connection, collation);
  const likeness = await readLikeness(connection, collation, weights);
  const stored = { runs: spellRuns(weights), matchedByCode: spellMatchedByCode(likeness) };
  if (collation.includes('uca1400')) stored.contractions = await readContractions(connection, collation, weights);
  const file = new URL(`../sql/text/weights/${collation}.json`, import.meta.url);
  await writeFile(file, `${JSON.stringify(stored, null, 2)}\n`);
}
await connection.end();
