import { formulaWorkload } from './formula-tables.js';

const DAY = "(DATE '2019-01-01' + CAST(i AS INT))";

export const STAR = formulaWorkload(
  'star',
  'A retail star schema',
  {
    calendar: {
      rows: 2192,
      scales: false,
      columns: {
        day_id: ['int', `strftime(${DAY}, '%Y%m%d')`],
        y: ['int', `year(${DAY})`],
        m: ['int', `month(${DAY})`],
        weekday_name: ['varchar(9)', `lower(dayname(${DAY}))`],
      },
    },
    shop: {
      rows: 2000,
      scales: false,
      columns: {
        shop_id: ['int', 'i'],
        city: ['varchar(20)', "'city' || i % 240"],
        country: ['varchar(20)', "'country' || i % 24"],
        zone_name: ['varchar(20)', "'zone' || i % 6"],
      },
    },
    product: {
      rows: 200_000,
      columns: {
        product_id: ['int', 'i'],
        brand: ['varchar(20)', "'brand' || uniform(i, 1, 1000)"],
        aisle: ['varchar(20)', "'aisle' || uniform(i, 1, 40)"],
        title: ['varchar(40)', 'md5(i::VARCHAR)'],
      },
    },
    shopper: {
      rows: 300_000,
      columns: {
        shopper_id: ['int', 'i'],
        tier: ['varchar(10)', "'tier' || skewed(i, 2, 4)"],
        home_country: ['varchar(20)', "'country' || uniform(i, 3, 24)"],
        born: ['int', '1940 + uniform(i, 4, 65)'],
      },
    },
    sale: {
      rows: 6_000_000,
      columns: {
        sale_id: ['bigint', 'i'],
        day_id: ['int', "strftime(DATE '2019-01-01' + CAST(uniform(i, 5, 2192) AS INT), '%Y%m%d')"],
        shop_id: ['int', 'uniform(i, 6, 2000)'],
        product_id: ['int', 'skewed(i, 7, $product)'],
        shopper_id: ['int', 'CASE WHEN i % 9 > 0 THEN uniform(i, 8, $shopper) END'],
        units: ['int', '1 + skewed(i, 9, 40)'],
        amount: ['decimal(10,2)', 'uniform(i, 10, 50000) / 100'],
        cost: ['decimal(10,2)', 'uniform(i, 10, 31000) / 100'],
        discount: ['int', 'uniform(i, 11, 12)'],
      },
    },
  },
  {
    'one year':
      'SELECT SUM(amount * discount) total FROM sale JOIN calendar USING (day_id) WHERE y = 2021 AND discount BETWEEN 2 AND 5 AND units < 10',
    'one month': 'SELECT SUM(amount) total, COUNT(*) n FROM sale JOIN calendar USING (day_id) WHERE y = 2023 AND m = 2',
    'by month':
      'SELECT y, m, SUM(amount) total, AVG(units) units FROM sale JOIN calendar USING (day_id) GROUP BY y, m ORDER BY y, m',
    'one aisle':
      "SELECT y, brand, SUM(amount) total FROM sale JOIN calendar USING (day_id) JOIN product USING (product_id) JOIN shop USING (shop_id) WHERE aisle = 'aisle12' AND zone_name = 'zone3' GROUP BY y, brand ORDER BY y, brand",
    'one brand':
      "SELECT city, SUM(units) n FROM sale JOIN product USING (product_id) JOIN shop USING (shop_id) WHERE brand = 'brand77' GROUP BY city ORDER BY n DESC, city",
    abroad:
      'SELECT country, home_country, SUM(amount) total FROM sale JOIN shop USING (shop_id) JOIN shopper USING (shopper_id) WHERE country <> home_country AND born > 1990 GROUP BY country, home_country ORDER BY country, home_country',
    profit:
      "SELECT y, country, aisle, SUM(amount - cost) profit FROM sale JOIN calendar USING (day_id) JOIN shop USING (shop_id) JOIN product USING (product_id) JOIN shopper USING (shopper_id) WHERE y >= 2023 AND zone_name IN ('zone1', 'zone2') AND tier = 'tier0' GROUP BY y, country, aisle ORDER BY y, country, aisle",
    'best sellers':
      'SELECT product_id, title, SUM(amount) total FROM sale JOIN product USING (product_id) GROUP BY product_id, title ORDER BY total DESC, product_id LIMIT 20',
    weekends:
      "SELECT zone_name, SUM(CASE WHEN weekday_name IN ('saturday', 'sunday') THEN amount ELSE 0 END) weekend, SUM(amount) total FROM sale JOIN calendar USING (day_id) JOIN shop USING (shop_id) GROUP BY zone_name ORDER BY zone_name",
    'by tier':
      "SELECT COALESCE(tier, 'guest') kind, COUNT(*) n, SUM(amount) total FROM sale LEFT JOIN shopper ON shopper.shopper_id = sale.shopper_id GROUP BY kind ORDER BY kind",
    reach:
      'SELECT country, COUNT(DISTINCT shopper_id) shoppers FROM sale JOIN shop USING (shop_id) GROUP BY country ORDER BY country',
    'top per city':
      'SELECT city, aisle, total FROM (SELECT city, aisle, SUM(amount) total, RANK() OVER (PARTITION BY city ORDER BY SUM(amount) DESC) place FROM sale JOIN shop USING (shop_id) JOIN product USING (product_id) GROUP BY city, aisle) ranked WHERE place <= 2 ORDER BY city, aisle',
  },
);
