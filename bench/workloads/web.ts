import { formulaWorkload } from './formula-tables.js';

const VISITOR = 'skewed(i, 1, 2 * $account)';

export const WEB = formulaWorkload(
  'web',
  'Web analytics',
  {
    account: {
      rows: 400_000,
      columns: {
        account_no: ['int', 'i'],
        visitor: ['bigint', 'sparse(2 * i)'],
        email: ['varchar(60)', "md5(i::VARCHAR)[:12] || '@example.org'"],
        plan: ['varchar(10)', "'plan' || skewed(i, 2, 5)"],
      },
    },
    hit: {
      rows: 5_000_000,
      columns: {
        hit_no: ['bigint', 'i'],
        seen_at: ['datetime', "TIMESTAMP '2024-03-01' + to_seconds(i * 2592000 // $hit)"],
        visitor: ['bigint', `sparse(${VISITOR})`],
        email: [
          'varchar(60)',
          `CASE WHEN ${VISITOR} % 6 = 0 THEN md5((${VISITOR} // 2)::VARCHAR)[:12] || '@example.org' END`,
        ],
        site: ['int', 'CASE WHEN i % 2 = 0 THEN 1 ELSE skewed(i, 3, 5000) END'],
        url: [
          'varchar(120)',
          "'https://example.org/' || ['news', 'shop', 'help', 'blog'][1 + skewed(i, 4, $hit // 4) % 4] || '/' || md5(skewed(i, 4, $hit // 4)::VARCHAR)",
        ],
        phrase: [
          'varchar(60)',
          "CASE WHEN dice(i, 5) < 0.15 THEN 'how to ' || md5(skewed(i, 6, $hit // 10)::VARCHAR)[:10] END",
        ],
        browser: ['varchar(12)', "'browser' || skewed(i, 7, 30)"],
        status: ['smallint', '[200, 200, 200, 200, 304, 404, 500][1 + skewed(i, 8, 7)]'],
        load_ms: ['int', 'CASE WHEN i % 20 > 0 THEN 20 + skewed(i, 9, 30000) END'],
      },
    },
  },
  {
    errors:
      'SELECT browser, COUNT(*) n, AVG(load_ms) mean FROM hit WHERE status >= 400 GROUP BY browser ORDER BY n DESC, browser',
    'by hour':
      'SELECT DAY(seen_at) d, HOUR(seen_at) h, COUNT(*) n, MAX(load_ms) slowest FROM hit GROUP BY d, h ORDER BY d, h',
    'one day':
      "SELECT site, COUNT(*) n FROM hit WHERE seen_at >= '2024-03-10' AND seen_at < '2024-03-11' GROUP BY site ORDER BY n DESC, site LIMIT 10",
    visitors: 'SELECT COUNT(DISTINCT visitor) n FROM hit',
    'visitors by site': 'SELECT site, COUNT(DISTINCT visitor) n FROM hit GROUP BY site ORDER BY n DESC, site LIMIT 10',
    'top visitors':
      'SELECT visitor, COUNT(*) n, SUM(load_ms) waited FROM hit GROUP BY visitor ORDER BY n DESC, visitor LIMIT 10',
    'top pages': 'SELECT url, COUNT(*) n FROM hit GROUP BY url ORDER BY n DESC, url LIMIT 10',
    'top phrases':
      'SELECT phrase, COUNT(*) n FROM hit WHERE phrase IS NOT NULL GROUP BY phrase ORDER BY n DESC, phrase LIMIT 10',
    sections: 'SELECT SUBSTRING(url, 21, 4) section, COUNT(*) n FROM hit GROUP BY section ORDER BY section',
    search: "SELECT COUNT(*) n, MIN(url) first_url FROM hit WHERE url LIKE '%shop%abc%'",
    'by plan': 'SELECT plan, COUNT(*) n FROM hit JOIN account USING (visitor) GROUP BY plan ORDER BY plan',
    'by email':
      'SELECT plan, COUNT(*) n FROM hit JOIN account USING (email) WHERE status = 200 GROUP BY plan ORDER BY plan',
    gaps: 'SELECT COUNT(*) n, MAX(gap) longest FROM (SELECT hit_no - LAG(hit_no) OVER (PARTITION BY visitor ORDER BY hit_no) gap FROM hit) gaps WHERE gap > 1000',
    'slowest per site':
      'SELECT COUNT(*) n, SUM(load_ms) total FROM (SELECT load_ms, ROW_NUMBER() OVER (PARTITION BY site ORDER BY load_ms DESC) place FROM hit) ranked WHERE place <= 3',
    'deep page': 'SELECT hit_no, load_ms FROM hit ORDER BY load_ms DESC, hit_no LIMIT 20 OFFSET 2000000',
    'sorted pages': 'SELECT url, hit_no FROM hit WHERE status = 404 ORDER BY url, hit_no LIMIT 20 OFFSET 100000',
  },
);
