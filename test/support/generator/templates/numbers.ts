export const words = {
  cmp: '=; =; <>; <; <=; >; >=; <=>',
  op: '+; -; *',
  n: '0; 1; 2; 3; -1; -2; 5',
  quoted: "'7'; '2.50'; '9007199254740993'; '18446744073709551615'; '123456789012345678.000001'",
  angle: 'SIN; COS; TAN; ASIN; ACOS; ATAN',
};

export const templates = {
  bool: `{same} {cmp} {same}; {same} {cmp} {same}; {num} {cmp} {num}; {same} BETWEEN {same} AND {same};
    {same} IN ({same}, {same}); {same} NOT IN ({same}, {same}, NULL); {any} IS NULL; {bool} AND {bool};
    {bool} OR {bool}; NOT {bool}; {bool} XOR {bool}; {num} IS TRUE; ({int}, {text}) {cmp} ({int}, {text});
    {text} {cmp} {num}; {num} {cmp} {quoted}; {num} IN ({quoted}, {quoted})`,
  int: `{int} {op} {int}; {num} DIV {num}; {int} % {int}; -{int}; ABS({int}); SIGN({num}); {bool}; {int} & {int};
    {int} | {int}; {int} ^ {int}; ~{int}; {int} << {n}; {int} >> {n}; BIT_COUNT({int}); CAST({any} AS SIGNED);
    CAST({any} AS UNSIGNED); ROUND({int}, {n}); FLOOR({dec}); CEIL({dec}); FIELD({same}, {same}, {same});
    INTERVAL({num}, 0, 2.5, 12)`,
  dec: `{dec} {op} {dec}; {dec} {op} {int}; {int} / {int}; {dec} / {dec}; {dec} % {dec}; -{dec}; ABS({dec});
    ROUND({dec}, {n}); TRUNCATE({dec}, {n}); CAST({any} AS DECIMAL(12,3)); ROUND({dec}, {int} % 4); TRUNCATE({dec}, {int} % 4)`,
  real: `{real} {op} {num}; {num} / {real}; {real} % {num}; -{real}; ABS({real}); ROUND({real}, {n});
    TRUNCATE({real}, {n}); FLOOR({real}); SQRT({num}); {text} {op} {num}; CAST({any} AS DOUBLE); POW({int}, 2);
    DEGREES({num}); RADIANS({num}); CAST({num} AS FLOAT); ROUND(LN({num}), {n}); FLOOR(LOG10({num}));
    ROUND(POW(ABS({num}), 0.5), 3); TRUNCATE(EXP({num} % 9) * {num}, 2); ROUND(LOG({num}, {num}), 4);
    ROUND({angle}({num}), 6); ROUND(ATAN2({num}, {num}), 4)`,
};
