import type { ColumnSchema, TableSchema } from '../../sql/schema.js';
import { BIGINT, DATE, INT } from '../../sql/types.js';

const COLLATION = 'utf8mb4_general_ci';

type ColumnType = Pick<ColumnSchema, 'type' | 'declaredType'>;

const int: ColumnType = { type: INT, declaredType: 'int' };
const bigint: ColumnType = { type: BIGINT, declaredType: 'bigint' };
const date: ColumnType = { type: DATE, declaredType: 'date' };
const decimal: ColumnType = { type: { kind: 'decimal', precision: 15, scale: 2 }, declaredType: 'decimal(15,2)' };
const stringType =
  (keyword: string) =>
  (length: number): ColumnType => ({
    type: { kind: 'string', collation: COLLATION, length },
    declaredType: `${keyword}(${length})`,
  });
const char = stringType('char');
const varchar = stringType('varchar');

interface TableDefinition {
  readonly columns: Record<string, ColumnType>;
  readonly primaryKey: readonly string[];
  /** Foreign keys and dates, which are what the specification lets a database index. */
  readonly indexes?: readonly (readonly string[])[];
}

const TABLES: Record<string, TableDefinition> = {
  region: { columns: { r_regionkey: int, r_name: char(25), r_comment: varchar(152) }, primaryKey: ['r_regionkey'] },
  nation: {
    columns: { n_nationkey: int, n_name: char(25), n_regionkey: int, n_comment: varchar(152) },
    primaryKey: ['n_nationkey'],
    indexes: [['n_regionkey']],
  },
  supplier: {
    columns: {
      s_suppkey: int,
      s_name: char(25),
      s_address: varchar(40),
      s_nationkey: int,
      s_phone: char(15),
      s_acctbal: decimal,
      s_comment: varchar(101),
    },
    primaryKey: ['s_suppkey'],
    indexes: [['s_nationkey']],
  },
  customer: {
    columns: {
      c_custkey: int,
      c_name: varchar(25),
      c_address: varchar(40),
      c_nationkey: int,
      c_phone: char(15),
      c_acctbal: decimal,
      c_mktsegment: char(10),
      c_comment: varchar(117),
    },
    primaryKey: ['c_custkey'],
    indexes: [['c_nationkey']],
  },
  part: {
    columns: {
      p_partkey: int,
      p_name: varchar(55),
      p_mfgr: char(25),
      p_brand: char(10),
      p_type: varchar(25),
      p_size: int,
      p_container: char(10),
      p_retailprice: decimal,
      p_comment: varchar(23),
    },
    primaryKey: ['p_partkey'],
  },
  partsupp: {
    columns: { ps_partkey: int, ps_suppkey: int, ps_availqty: int, ps_supplycost: decimal, ps_comment: varchar(199) },
    primaryKey: ['ps_partkey', 'ps_suppkey'],
    indexes: [['ps_suppkey']],
  },
  orders: {
    columns: {
      o_orderkey: bigint,
      o_custkey: int,
      o_orderstatus: char(1),
      o_totalprice: decimal,
      o_orderdate: date,
      o_orderpriority: char(15),
      o_clerk: char(15),
      o_shippriority: int,
      o_comment: varchar(79),
    },
    primaryKey: ['o_orderkey'],
    indexes: [['o_custkey'], ['o_orderdate']],
  },
  lineitem: {
    columns: {
      l_orderkey: bigint,
      l_partkey: int,
      l_suppkey: int,
      l_linenumber: int,
      l_quantity: decimal,
      l_extendedprice: decimal,
      l_discount: decimal,
      l_tax: decimal,
      l_returnflag: char(1),
      l_linestatus: char(1),
      l_shipdate: date,
      l_commitdate: date,
      l_receiptdate: date,
      l_shipinstruct: char(25),
      l_shipmode: char(10),
      l_comment: varchar(44),
    },
    primaryKey: ['l_orderkey', 'l_linenumber'],
    indexes: [['l_partkey', 'l_suppkey'], ['l_suppkey'], ['l_shipdate']],
  },
};

export function tpchSchemas(database: string): TableSchema[] {
  return Object.entries(TABLES).map(([table, { columns, primaryKey, indexes = [] }]) => {
    const positionOf = (column: string) => Object.keys(columns).indexOf(column);
    return {
      database,
      name: table,
      columns: Object.entries(columns).map(([name, type]) => ({ name, ...type, nullable: false, invisible: false })),
      primaryKey: primaryKey.map(positionOf),
      indexes: indexes.map((index) => ({ columns: index.map(positionOf), unique: false })),
    };
  });
}

/** Without the secondary indexes, which are much quicker to build once the rows are in. */
export function createTableStatement(schema: TableSchema): string {
  const columns = schema.columns
    .map(({ name, declaredType, nullable }) => `${name} ${declaredType}${nullable ? '' : ' NOT NULL'}`)
    .join(', ');
  const key = columnList(schema, schema.primaryKey);
  return `CREATE TABLE ${schema.name} (${columns}, PRIMARY KEY (${key})) CHARACTER SET utf8mb4 COLLATE ${COLLATION}`;
}

export function createIndexStatements(schema: TableSchema): string[] {
  return schema.indexes.map(({ columns }) => `ALTER TABLE ${schema.name} ADD INDEX (${columnList(schema, columns)})`);
}

function columnList(schema: TableSchema, positions: readonly number[]): string {
  return positions.map((position) => schema.columns[position]!.name).join(', ');
}
