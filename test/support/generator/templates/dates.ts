import { MADE_UP_ZONE } from '../zone.js';

export const words = {
  unit: 'SECOND; MINUTE; HOUR; DAY; WEEK; MONTH; QUARTER; YEAR; MICROSECOND',
  span: "'1 2' DAY_HOUR; '1-6' YEAR_MONTH; '-2:30' HOUR_MINUTE; '1.5' SECOND_MICROSECOND; '1 1:1:1' DAY_SECOND; 1.5 SECOND",
  fields: 'YEAR_MONTH; DAY_HOUR; HOUR_SECOND; MINUTE_MICROSECOND; DAY_SECOND',
  format: "'%Y-%m-%d'; '%H:%i:%s.%f'; '%a %b %D %y %j'; '%x%v %X%V %U %u %w'; '%r %T %k %l %e %c %M %W %%'",
  zone: `'+00:00'; '-03:30'; '${MADE_UP_ZONE}'; @@session.time_zone`,
  zoned:
    "'2024-02-29T23:59:59.000Z'; '2021-01-03T00:00:00Z'; '2024-01-31T15:05:09+02:00'; '2024-02-29 18:00:00.5-06:00'",
  clock: "'9:00'; '12:00'; '13:05'; '23:59:59.5'; '00:00'",
  layout: "'%Y-%m-%d'; '%d/%m/%Y'; '%Y-%m-%d %H:%i:%s'; GET_FORMAT(DATE, 'ISO'); GET_FORMAT(DATETIME, 'EUR')",
  part: 'YEAR; MONTH; DAY; QUARTER; DAYOFWEEK; WEEKDAY; DAYOFYEAR; WEEK; YEARWEEK; WEEKOFYEAR; TO_DAYS; TO_SECONDS; HOUR; MICROSECOND',
};

export const templates = {
  int: `{part}({date}); WEEK({date}, {n}); YEARWEEK({date}, {n}); EXTRACT({unit} FROM {date});
    EXTRACT({fields} FROM {date}); EXTRACT(HOUR_SECOND FROM {time}); HOUR({time}); SECOND({time});
    DATEDIFF({date}, {date}); TIMESTAMPDIFF({unit}, {date}, {date}); {part}({text}); {part}({int}); {part}({zoned});
    CAST(UNIX_TIMESTAMP({date}) AS SIGNED)`,
  bool: `{date} >= {zoned}; {date} = {zoned}; {date} BETWEEN {zoned} AND {zoned}; TIME({date}) <= {clock};
    TIME({date}) BETWEEN {clock} AND {clock}; {date} {cmp} 0`,
  dec: `UNIX_TIMESTAMP({date}); TIME_TO_SEC({time}); {date} + 0; {time} + 0`,
  text: `DATE_FORMAT({date}, {format}); TIME_FORMAT({time}, '%H %h:%i:%s %p %f'); DAYNAME({date}); MONTHNAME({date});
    DATE_FORMAT({date}, {layout}); FROM_UNIXTIME({text}, {format})`,
  date: `{date} + INTERVAL {n} {unit}; {date} - INTERVAL {int} {unit}; {date} + INTERVAL {span}; DATE({date});
    LAST_DAY({date}); CAST({date} AS DATETIME); CAST({date} AS DATETIME(2)); TIMESTAMP({date});
    FROM_UNIXTIME({int}); FROM_UNIXTIME({dec}); FROM_UNIXTIME({text}); GREATEST({date}, COALESCE({date}, '2021-01-03'));
    FROM_DAYS(TO_DAYS({date}) + {n}); MAKEDATE(2024, {int});
    CONVERT_TZ({date}, {zone}, {zone}); CONVERT_TZ({date}, {zone}, {zone}); ADDTIME({date}, {time});
    DATE_FORMAT({date}, '%Y-%m-01') + INTERVAL {n} {unit}; {text} + INTERVAL {n} {unit};
    STR_TO_DATE(DATE_FORMAT({date}, '%d %b %Y %r'), '%d %b %Y %r'); STR_TO_DATE({text}, {layout}); DATE({text});
    CAST({text} AS DATETIME); DATE({int}); TIMESTAMP({date}, {time}); TIMESTAMP({zoned}); {zoned} + INTERVAL {n} {unit}`,
  time: `TIME({date}); CAST({time} AS TIME); SEC_TO_TIME({num}); TIMEDIFF({date}, {date}); TIMEDIFF({time}, {time});
    SUBTIME({time}, {time}); MAKETIME({int}, {n}, {n}); {time} + INTERVAL {n} MINUTE; MAKETIME({n}, {n}, {dec});
    TIME({int}); CAST({int} AS TIME); TIME({text})`,
};
