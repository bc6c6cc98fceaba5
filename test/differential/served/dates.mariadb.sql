-- Only MariaDB takes these, or gives a sure answer to them.
SELECT id, ADD_MONTHS(noted, id), ADD_MONTHS(DATE(noted), -1), ADD_MONTHS('2024-01-31', site) FROM visits;
SELECT id FROM visits WHERE noted < '2024-03-10T03:00:00+02:00';
