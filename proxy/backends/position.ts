import { MyriadError } from '../../sql/errors.js';
import type { OwnAccount, OwnRow } from './own-account.js';

/** A point in the primary's history that every acknowledged commit is at or before. */
export type Position =
  | { readonly kind: 'mariadb' | 'mysql'; readonly gtids: string }
  /** For MySQL without GTIDs. It means something only to the replicas of that very server. */
  | { readonly kind: 'file'; readonly server: string; readonly file: string; readonly offset: number };

const POSITION = `SELECT @@log_bin + 0 logged, VERSION() version
  /*M! , @@gtid_binlog_pos gtids */
  /*!80000 , IF(@@gtid_mode = 'ON', @@global.gtid_executed, NULL) gtids, @@server_uuid server */ LIMIT 1`;

export async function readPosition(primary: OwnAccount): Promise<Position> {
  const { logged, version, gtids, server } = (await primary.query(POSITION))[0]!;
  if (logged !== '1') throw new MyriadError('unavailable', "the primary's binary log is off");
  if (typeof gtids === 'string') return { kind: version!.includes('MariaDB') ? 'mariadb' : 'mysql', gtids };
  const [log] = await primary.query(/^8\.[01]\./.test(version!) ? 'SHOW MASTER STATUS' : 'SHOW BINARY LOG STATUS');
  return { kind: 'file', server: server!, file: log!.File!, offset: Number(log!.Position) };
}

const text = (value: string): string => `_utf8mb4 X'${Buffer.from(value).toString('hex')}'`;

/** Whether the replica, whose SHOW REPLICA STATUS is given, gets to the position in that time. */
export async function reaches(
  replica: OwnAccount,
  status: OwnRow | undefined,
  position: Position,
  seconds: number,
): Promise<boolean> {
  let test: string;
  if (position.kind === 'file') {
    if (status?.Source_UUID !== position.server) {
      throw new MyriadError('unavailable', 'without GTIDs, it must replicate straight from the primary');
    }
    test = `SOURCE_POS_WAIT(${text(position.file)}, ${position.offset}, ${seconds}) >= 0`;
  } else {
    const wait = position.kind === 'mariadb' ? 'MASTER_GTID_WAIT' : 'WAIT_FOR_EXECUTED_GTID_SET';
    test = `${wait}(${text(position.gtids)}, ${seconds}) = 0`;
  }
  const { reached } = (await replica.query(`SELECT ${test} reached LIMIT 1`))[0]!;
  if (reached === null) throw new MyriadError('unavailable', 'its replication is stopped');
  return reached === '1';
}
