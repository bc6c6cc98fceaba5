export const MADE_UP_ZONE = 'Made/Up';

const ID = 9001;
const changes = Array.from({ length: 48 }, (_, i) => 1990 + i).flatMap((year) => [
  `(${ID}, ${Date.UTC(year, 2, 10, 10) / 1000}, 1)`,
  `(${ID}, ${Date.UTC(year, 10, 3, 9) / 1000}, 0)`,
]);

/** Gives a server a zone whose clocks skip 02:00 to 03:00 on 10 March, and repeat 01:00 to 02:00 on 3 November. */
export const CREATE_ZONE = `
  REPLACE INTO mysql.time_zone VALUES (${ID}, 'N');
  REPLACE INTO mysql.time_zone_name VALUES ('${MADE_UP_ZONE}', ${ID});
  REPLACE INTO mysql.time_zone_transition_type VALUES (${ID}, 0, -28800, 0, 'W'), (${ID}, 1, -25200, 1, 'S');
  REPLACE INTO mysql.time_zone_transition VALUES ${changes.join()}`;
