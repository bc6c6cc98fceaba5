export const words = {
  path: "'$'; '$.a'; '$.bb'; '$[0]'; '$.a.a'; '$.bb[1]'",
  document: `'1'; '"a"'; '[1, 2]'; '{"a": 1}'; 'null'; '[]'; '{}'; '{"bb": [1]}'`,
};

export const templates = {
  bool: `JSON_CONTAINS({json}, {document}); JSON_CONTAINS({json}, {document}, {path});
    JSON_CONTAINS_PATH({json}, 'one', '$.a', '$.bb.a'); {json} {cmp} 'a';
    CASE {json} WHEN 'null' THEN 1 WHEN 'a' THEN NULL ELSE 0 END = 1`,
  text: `CONCAT({json}); JSON_UNQUOTE({json}); JSON_VALUE({json}, {path})`,
  json: `JSON_EXTRACT({json}, {path}); JSON_ARRAY({any}, {bool}); JSON_ARRAY({json}, {any});
    JSON_OBJECT('k', {any}, 'a', {json}); JSON_OBJECT({text}, {any})`,
};
