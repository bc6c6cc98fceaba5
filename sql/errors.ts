/** Who is at fault decides what happens next: only `user` errors would also happen on the source. */
export type Fault = 'user' | 'declined' | 'resources' | 'outside' | 'bug';

const CONDITIONS = {
  declined: ['declined', 1235, '42000'],
  outOfMemory: ['resources', 1037, 'HY001'],
  cannotSpill: ['resources', 1021, 'HY000'],
  tooManyConnections: ['resources', 1040, '08004'],
  unavailable: ['outside', 1105, 'HY000'],
  internal: ['bug', 1815, 'HY000'],
  databaseExists: ['user', 1007, 'HY000'],
  databaseAccessDenied: ['user', 1044, '42000'],
  nullValue: ['user', 1048, '23000'],
  badDefinition: ['user', 1063, '42000'],
  wrongName: ['user', 1103, '42000'],
  valueCount: ['user', 1136, '21S01'],
  unknownStatement: ['user', 1243, 'HY000'],
  readOnly: ['user', 1792, '25006'],
  noDefault: ['user', 1364, 'HY000'],
  accessDenied: ['user', 1045, '28000'],
  noDatabase: ['user', 1046, '3D000'],
  unknownDatabase: ['user', 1049, '42000'],
  tableExists: ['user', 1050, '42S01'],
  ambiguousColumn: ['user', 1052, '23000'],
  unknownColumn: ['user', 1054, '42S22'],
  duplicateColumn: ['user', 1060, '42S21'],
  duplicateKey: ['user', 1062, '23000'],
  syntax: ['user', 1064, '42000'],
  duplicateAlias: ['user', 1066, '42000'],
  misplacedAggregate: ['user', 1111, 'HY000'],
  unknownTable: ['user', 1146, '42S02'],
  packetTooLarge: ['user', 1153, '08S01'],
  unknownVariable: ['user', 1193, 'HY000'],
  setWidth: ['user', 1222, '21000'],
  wrongVariableValue: ['user', 1231, '42000'],
  readOnlyVariable: ['user', 1238, 'HY000'],
  operandColumns: ['user', 1241, '21000'],
  subqueryRows: ['user', 1242, '21000'],
  collationMix: ['user', 1267, 'HY000'],
  interrupted: ['user', 1317, '70100'],
  columnListLength: ['user', 1353, 'HY000'],
  badValue: ['user', 1366, 'HY000'],
  killDenied: ['user', 1095, 'HY000'],
  insecureTransport: ['user', 3159, 'HY000'],
  argumentCount: ['user', 1582, '42000'],
  outOfRange: ['user', 1690, '22003'],
} as const satisfies Record<string, readonly [Fault, code: number, sqlState: string]>;

export type Condition = keyof typeof CONDITIONS;

/** The one error family, with the MySQL code and SQLSTATE that a client sees. */
export class MyriadError extends Error {
  readonly condition: Condition;
  readonly fault: Fault;
  readonly code: number;
  readonly sqlState: string;

  constructor(condition: Condition, message: string) {
    super(message);
    this.condition = condition;
    [this.fault, this.code, this.sqlState] = CONDITIONS[condition];
  }

  /** Anything thrown that is not already ours is our bug. */
  static from(thrown: unknown): MyriadError {
    if (thrown instanceof MyriadError) return thrown;
    const error = new MyriadError('internal', thrown instanceof Error ? thrown.message : String(thrown));
    if (thrown instanceof Error) error.stack = thrown.stack;
    return error;
  }
}

/** Refuses work that the engine cannot do exactly. Users read the reason, so it holds names but never literals. */
export function decline(reason: string): never {
  throw new MyriadError('declined', reason);
}

/** For a failure that counts only once the value is used. */
export function required<T>(found: T | MyriadError): T {
  if (found instanceof MyriadError) throw found;
  return found;
}
