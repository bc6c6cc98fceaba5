export const words = {
  like: "'a%'; '%b'; '_'; '%e%'; '1_'; '%-%'",
  regexp: "'^a'; '[0-9]+'; 'b$'; 'a|e'; '^.{2}$'; '[a-c]'",
};

export const templates = {
  bool: `{text} LIKE {like}; {text} REGEXP {regexp}`,
  int: `LENGTH({any}); CHAR_LENGTH({text}); LOCATE({text}, {text}); LOCATE({text}, {text}, {n}); ASCII({text});
    CRC32({any}); INET_ATON(INET_NTOA({int})); STRCMP({text}, {text}); FIND_IN_SET({text}, {text})`,
  text: `CONCAT({any}, {text}); CONCAT_WS({text}, {any}, {any}); UPPER({text}); LOWER({text}); LEFT({any}, {n});
    RIGHT({text}, {int}); SUBSTRING({text}, {n}, {n}); TRIM({text}); TRIM(LEADING 'a' FROM {text});
    RTRIM({text}); REPLACE({text}, {text}, {text}); REVERSE({text}); REPEAT({text}, {n}); LPAD({any}, 5, {text});
    RPAD({text}, {n}, {text}); INSERT({text}, {n}, {n}, {text}); SUBSTRING_INDEX({text}, {text}, {n});
    ELT({int}, {text}, {any}); HEX({any}); MD5({any}); SHA1({text}); UNHEX({text}); TO_BASE64({text});
    QUOTE({text}); CONV({any}, 10, 16); BIN({int}); FORMAT({num}, {n}); CAST({any} AS CHAR);
    CAST({text} AS BINARY); CONVERT({text} USING latin1); REGEXP_SUBSTR({text}, {regexp});
    REGEXP_REPLACE({text}, {regexp}, '_'); IFNULL({any}, {text})`,
};
