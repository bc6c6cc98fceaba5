import { MADE_UP_ZONE } from '../zone.js';

export const words = {
  unit: 'SECOND; MINUTE; HOUR; DAY; WEEK; MONTH; QUARTER; YEAR; MICROSECOND',
  span: "'1 2' DAY_HOUR; '1-6' YEAR_MONTH; '-2:30' HOUR_MINUTE; '1.5' SECOND_MICROSECOND; '1 1:1:1' DAY_SECOND; 1.5 SECOND",
  fields: 'YEAR_MONTH; DAY_HOUR; HOUR_SECOND; MINUTE_MICROSECOND; DAY_SECOND',
  format: "'%Y-%m-%d'; '%H:%i:%s.%f'; '%a %b %D %y %j'; '%x%v %X%V %U %u %w'; '%r %T %k %l %e %c %M %W %%'",
  zone: `'+00:00'; '-03:30'; '${MADE_UP_ZONE}'; @@session.time_zone`,
  part: 'YEAR; MONTH; DAY; QUARTER; DAYOFWEEK; WEEKDAY; DAYOFYEAR; WEEK; YEARWEEK; WEEKOFYEAR; TO_DAYS; TO_SECONDS; HOUR; MICROSECOND',
};

export const templates = {
  int: `{part}({date}); WEEK({date}, {n}); YEARWEEK({date}, {n}); EXTRACT({unit} FROM {date});
    EXTRACT({fields} FROM {date}); EXTRACT(HOUR_SECOND FROM {time}); HOUR({time}); SECOND({time});
    DATEDIFF({date}, {date}); TIMESTAMPDIFF({unit}, {date}, {date})`,
  dec: `UNIX_TIMESTAMP({date}); TIME_TO_SEC({time}); {date} + 0; {time} + 0`,
  text: `DATE_FORMAT({date}, {format}); TIME_FORMAT({time}, '%H %h:%i:%s %p %f'); DAYNAME({date}); MONTHNAME({date})`,
  date: `{date} + INTERVAL {n} {unit}; {date} - INTERVAL {int} {unit}; {date} + INTERVAL {span}; DATE({date});
    LAST_DAY({date}); CAST({date} AS DATETIME); CAST({date} AS DATETIME(2)); TIMESTAMP({date});
    FROM_UNIXTIME({int}); FROM_UNIXTIME({dec}); FROM_DAYS(TO_DAYS({date}) + {n}); MAKEDATE(2024, {int});
    CONVERT_TZ({date}, {zone}, {zone}); CONVERT_TZ({date}, {zone}, {zone}); ADDTIME({date}, {time});
    DATE_FORMAT({date}, '%Y-%m-01') + INTERVAL {n} {unit}; {text} + INTERVAL {n} {unit};
    STR_TO_DATE(DATE_FORMAT({date}, '%d %b %Y %r'), '%d %b %Y %r')`,
  time: `TIME({date}); CAST({time} AS TIME); SEC_TO_TIME({int}); TIMEDIFF({date}, {date}); TIMEDIFF({time}, {time});
    SUBTIME({time}, {time}); MAKETIME({int}, {n}, {n}); {time} + INTERVAL {n} MINUTE`,
};
