import { parseSpec } from '../../operator/api/spec.js';
import { openWindow } from '../../operator/autoscale/windows.js';

function isOpen(window: object, at: string | number): boolean {
  const { windows } = parseSpec({ autoscaling: { windows: [{ name: 'w', maxReplicas: 1, ...window }] } }).autoscaling;
  return openWindow(windows, new Date(at).getTime()) !== undefined;
}

test.each([
  ['2026-01-09T21:59:59Z', false],
  ['2026-01-09T22:00:00Z', true],
  ['2026-01-10T00:00:00Z', true],
  ['2026-01-10T05:59:59Z', true],
  ['2026-01-10T06:00:00Z', false],
  ['2026-01-10T22:00:00Z', false],
  ['2026-01-09T03:00:00Z', false],
  ['2026-01-12T03:00:00Z', true],
])('nights that start on Friday and Sunday, at %s: %s', (at, expected) => {
  expect(isOpen({ days: ['Fri', 'Sun'], start: '22:00', end: '06:00' }, at)).toBe(expected);
});

test.each([
  ['an ordinary night', '2026-03-21', { start: '22:00', end: '06:00', timeZone: 'Europe/Berlin' }, 8],
  ['the night that loses an hour', '2026-03-28', { start: '22:00', end: '06:00', timeZone: 'Europe/Berlin' }, 7],
  ['the night that gains one', '2026-10-24', { start: '22:00', end: '06:00', timeZone: 'Europe/Berlin' }, 9],
  ['a start that is skipped', '2026-03-07', { start: '02:30', end: '04:00', timeZone: 'America/New_York' }, 1],
  ['an hour that repeats', '2026-10-31', { start: '01:00', end: '02:00', timeZone: 'America/New_York' }, 2],
  ['a whole day', '2026-01-01', { start: '00:00', end: '24:00', timeZone: 'Asia/Kathmandu' }, 24],
])('%s is open for the right number of hours', (_, day, window, hours) => {
  const quarters = Array.from({ length: 96 }, (_, i) => Date.parse(`${day}T12:00:00Z`) + i * 900_000);
  expect(quarters.filter((at) => isOpen(window, at)).length / 4).toBe(hours);
});

test("days are the zone's own", () => {
  const monday = { days: ['Mon'], start: '00:00', end: '24:00', timeZone: 'Pacific/Auckland' };
  expect([isOpen(monday, '2026-01-04T12:00:00Z'), isOpen(monday, '2026-01-05T12:00:00Z')]).toEqual([true, false]);
});
