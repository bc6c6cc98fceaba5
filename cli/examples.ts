/** What ends each command's help. The overview shows the first of some. */
export const EXAMPLES: Readonly<Record<string, readonly string[]>> = {
  demo: ['myriad demo', 'myriad demo --scale 0.1 --port 3310'],
  doctor: ['myriad doctor --source mysql://myriad:password@localhost:3306 --databases shop'],
  status: ['myriad status --data mirror', 'MYRIAD_CLUSTER_SECRET=secret myriad status --store http://store:8080'],
  verify: ['myriad verify --data mirror'],
  compare: ['myriad compare queries.sql --source mysql://ann:password@localhost:3306 --database shop'],
  generate: ['myriad generate tpch --scale 1 --out tpch-files'],
  load: [
    'myriad load --data data --database shop orders.csv customers.parquet',
    'myriad load --data data --database shop --table sales --primary-key id 2025.csv.gz 2026.csv.gz',
    "myriad load --data data --database shop --types 'zip char(5), total decimal(9,2)' --date-order dmy orders.csv",
  ],
  query: [
    "myriad query --data data --database shop 'SELECT COUNT(*) FROM orders'",
    "myriad query --data data --database shop --format csv 'SELECT * FROM orders' > orders.csv",
  ],
  engine: ['myriad engine --store http://localhost:8080 --redis redis://localhost:6379 --workers 4'],
  proxy: ['myriad proxy --store http://localhost:8080 --redis redis://localhost:6379 --http-port 8081'],
  store: ['myriad store --data data --redis redis://localhost:6379'],
  serve: [
    'myriad serve --data data',
    'MYRIAD_SOURCE=mysql://myriad:password@localhost:3306 myriad serve --data mirror --databases shop',
  ],
};
