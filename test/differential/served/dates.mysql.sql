-- Only MySQL gives a sure answer to these.
SELECT id, UNIX_TIMESTAMP(ts) FROM kinds;
SELECT id, DATE(CONCAT('2023-02-', 25 + id)), STR_TO_DATE(LEFT('2024-01-01', 10 * (id % 2)), '%Y-%m-%d') FROM visits;
SELECT id, DATE(day) < '2024-01-01' FROM kinds;
