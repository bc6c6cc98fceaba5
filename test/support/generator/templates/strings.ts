export const words = {
  like: "'a%'; '%b'; '_'; '%e%'; '1_'; '%-%'",
  regexp: "'^a'; '[0-9]+'; 'b$'; 'a|e'; '^.{2}$'; '[a-c]'",
  groups: String.raw`'(a)(b)?'; '(?i)(E|S)'; '^(\\w+ ?)'; '\\b(\\w)'; '([a-e]|\\d)+'; '(\\S+\\s)+'; '(.)(?=.)'`,
  replacement: String.raw`'[$1]'; '\\1\\1'; '$0\\0'; 'é'`,

  matchtype: "'c'; 'i'; 'mn'",
  locale: "'de_DE'; 'fr_FR'; 'de_CH'; 'en_GB'",
  charset: 'latin1; utf8mb4; binary',
  latin: 'latin1_general_ci; latin1_general_cs',
};

/** Versioned comments hold what only one of the servers has. */
export const templates = {
  bool: `{text} LIKE {like}; {text} REGEXP {regexp}; {text} REGEXP /*M! BINARY */ {groups}; {text} LIKE {like} ESCAPE '';
    CONVERT({text} USING latin1) COLLATE {latin} < 'b'`,
  int: `LENGTH({any}); CHAR_LENGTH({text}); LOCATE({text}, {text}); LOCATE({text}, {text}, {n}); ASCII({text});
    CRC32({any}); INET_ATON(INET_NTOA({int})); STRCMP({text}, {text}); FIND_IN_SET({text}, {text}); ORD({any});
    REGEXP_INSTR({text}, {groups} /*!80000 , 1, 2, 1, {matchtype} */); COERCIBILITY({text});
    CAST({int} AS /*!80000 YEAR */ /*M! SIGNED */); CAST({date} AS /*!80000 YEAR */ /*M! SIGNED */)`,
  text: `CONCAT({any}, {text}); CONCAT_WS({text}, {any}, {any}); UPPER({text}); LOWER({text}); LEFT({any}, {n});
    RIGHT({text}, {int}); SUBSTRING({text}, {n}, {n}); TRIM({text}); TRIM(LEADING 'a' FROM {text});
    RTRIM({text}); REPLACE({text}, {text}, {text}); REVERSE({text}); REPEAT({text}, {n}); LPAD({any}, 5, {text});
    RPAD({text}, {n}, {text}); INSERT({text}, {n}, {n}, {text}); SUBSTRING_INDEX({text}, {text}, {n});
    ELT({int}, {text}, {any}); HEX({any}); MD5({any}); SHA1({text}); UNHEX({text}); TO_BASE64({text});
    QUOTE({text}); CONV({any}, 10, 16); BIN({int}); FORMAT({num}, {n}); CAST({any} AS CHAR);
    CAST({text} AS BINARY); CONVERT({text} USING latin1); REGEXP_SUBSTR({text}, {regexp});
    REGEXP_REPLACE({text}, {regexp}, '_'); IFNULL({any}, {text}); REGEXP_REPLACE({text}, {groups}, {replacement});
    CHAR({int}, {num}); CHAR({int} & 127, 65 USING {charset}); FROM_BASE64({text}); FROM_BASE64(TO_BASE64({any}));
    SOUNDEX({any}); MAKE_SET({int}, {text}, {any}); EXPORT_SET({int}, {text}, {text}, ',', {n});
    FORMAT({num}, {n}, {locale}); CAST({any} AS NCHAR); CAST({any} AS BINARY(3));
    REGEXP_SUBSTR({text}, {groups} /*!80000 , 1, 2, {matchtype} */)`,
};
