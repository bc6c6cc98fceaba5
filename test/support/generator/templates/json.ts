export const words = {
  path: "'$'; '$.a'; '$.bb'; '$[0]'; '$.a.a'; '$.bb[1]'",
  wildcard: `'$[*]'; '$.*'; '$.bb[*]'; '$[*].a'; '$.*.a'; '$.*[*]'; '$**.a'; '$.bb[0 to 1]'; '$.bb[1 to 5]'`,
  document: `'1'; '"a"'; '[1, 2]'; '{"a": 1}'; 'null'; '[]'; '{}'; '{"bb": [1]}'; 'true'; ' {"bb":"x","a":2.50}'`,
  jsonscalar: `'a'; 'x'; 'X'; 'x '; 'null'; 'true'; '12'; 0; 1; 12; 2.5; -1; 1e0; TRUE; FALSE; NULL`,
  jsontest: '=; =; <>; <; >; >=; <=>',
  jsontype: "'NULL'; 'ARRAY'; 'OBJECT'; 'STRING'; 'BOOLEAN'",
  oneorall: "'one'; 'all'",
  jsonpattern: "'a'; 'X'; '%'; '_'; '1%'",
};

export const templates = {
  bool: `JSON_CONTAINS({json}, {document}); JSON_CONTAINS({json}, {document}, {path}); JSON_CONTAINS({document}, {json});
    JSON_CONTAINS_PATH({json}, 'one', '$.a', '$.bb.a'); {json} {cmp} 'a';
    CASE {json} WHEN 'null' THEN 1 WHEN 'a' THEN NULL ELSE 0 END = 1;
    JSON_EXTRACT({json}, {path}) {jsontest} {jsonscalar}; {jsonscalar} {cmp} JSON_EXTRACT({json}, {path});
    JSON_EXTRACT({json}, {path}) {jsontest} JSON_EXTRACT({document}, '$');
    JSON_EXTRACT({json}, {path}) IN ('x', '"a"', 'null'); JSON_EXTRACT({json}, {path}) NOT IN (12, 1, TRUE);
    JSON_EXTRACT({json}, {path}) BETWEEN 1 AND 2.5; JSON_TYPE({json}) = {jsontype}; JSON_VALID({text});
    JSON_OVERLAPS(JSON_EXTRACT({json}, '$.bb'), '["x", 1]')`,
  int: 'JSON_DEPTH({json}); JSON_VALID({json}); CAST(JSON_EXTRACT({json}, {path}) AS SIGNED)',
  real: 'JSON_EXTRACT({json}, {path}) + 1',
  text: `CONCAT({json}); JSON_UNQUOTE({json}); JSON_VALUE({json}, {path}); JSON_QUOTE({text}); JSON_TYPE({json});
    COALESCE({json}, {text}); IFNULL({json}, 0)`,
  json: `JSON_EXTRACT({json}, {path}); JSON_ARRAY({any}, {bool}); JSON_ARRAY({json}, {any});
    JSON_OBJECT('k', {any}, 'a', {json}); JSON_OBJECT({text}, {any}); JSON_EXTRACT({json}, {wildcard});
    JSON_EXTRACT({json}, '$.bb', {wildcard}); JSON_EXTRACT(CONCAT({json}), {path}); JSON_KEYS({json});
    JSON_KEYS({json}, {path}); JSON_SEARCH({json}, {oneorall}, {jsonpattern});
    JSON_SEARCH({json}, {oneorall}, {jsonpattern}, NULL, {wildcard})`,
};
