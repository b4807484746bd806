import type { Row } from './snapshot.js';

type TextRow = Record<string, string>;

export interface RecordTable {
  kind: string;
  name: (row: TextRow) => string;
  /** The column that names the owning module, if there is one. */
  owner?: string;
}

const OPTION_TABLE: RecordTable = {
  kind: 'option',
  name: (row) => `${row.MODULE_ID}:${row.NAME}${row.SITE_ID ? `@${row.SITE_ID}` : ''}`,
  owner: 'MODULE_ID',
};

function formatHandlerName(row: TextRow): string {
  const target = [row.TO_CLASS, row.TO_METHOD].filter(Boolean).join('::') || row.TO_PATH;
  return `${row.FROM_MODULE_ID}:${row.MESSAGE_ID} -> ${row.TO_MODULE_ID} ${target ?? ''}`.trim();
}

/** The tables whose rows are entries of a footprint. */
export const RECORD_TABLES: Readonly<Record<string, RecordTable>> = {
  b_module: { kind: 'module', name: (row) => `${row.ID}`, owner: 'ID' },
  b_option: OPTION_TABLE,
  b_option_site: OPTION_TABLE,
  b_agent: { kind: 'agent', name: (row) => `${row.NAME}`, owner: 'MODULE_ID' },
  b_module_to_module: { kind: 'event', name: formatHandlerName, owner: 'TO_MODULE_ID' },
  b_user_field: { kind: 'uf', name: (row) => `${row.ENTITY_ID}:${row.FIELD_NAME}` },
  b_event_type: { kind: 'mail-event', name: (row) => `${row.EVENT_NAME}@${row.LID}` },
  b_event_message: { kind: 'mail-template', name: (row) => `${row.EVENT_NAME}: ${row.SUBJECT}` },
  b_sms_template: { kind: 'sms-template', name: (row) => `${row.EVENT_NAME}` },
  b_iblock_type: { kind: 'iblock-type', name: (row) => `${row.ID}` },
  b_iblock: { kind: 'iblock', name: (row) => `${row.IBLOCK_TYPE_ID}:${row.CODE || row.NAME}` },
  b_iblock_property: { kind: 'iblock-property', name: (row) => `${row.IBLOCK_ID}:${row.CODE || row.NAME}` },
  b_hlblock_entity: { kind: 'hlblock', name: (row) => `${row.NAME}` },
  b_crm_dynamic_type: { kind: 'smart', name: (row) => `${row.CODE || row.TITLE}` },
  b_intranet_custom_section: { kind: 'menu', name: (row) => `${row.CODE || row.TITLE}`, owner: 'MODULE_ID' },
  b_group: { kind: 'group', name: (row) => `${row.STRING_ID || row.NAME}` },
  b_task: { kind: 'task', name: (row) => `${row.MODULE_ID}:${row.NAME}`, owner: 'MODULE_ID' },
  b_lang: { kind: 'site', name: (row) => `${row.LID}` },
  b_module_group: { kind: 'right', name: (row) => `${row.MODULE_ID}:${row.GROUP_ID}`, owner: 'MODULE_ID' },
};

/** Tables whose rows belong to an entry of `RECORD_TABLES`. A reset restores them, but a footprint omits them. */
const DETAIL_TABLES = [
  ...['b_user_field_lang', 'b_user_field_enum', 'b_event_message_site', 'b_iblock_type_lang', 'b_iblock_site'],
  ...['b_iblock_group', 'b_iblock_property_enum', 'b_hlblock_entity_lang', 'b_intranet_custom_section_page'],
  ...['b_operation', 'b_task_operation', 'b_sms_template_site'],
];

export const WATCHED_TABLES: readonly string[] = [...Object.keys(RECORD_TABLES), ...DETAIL_TABLES];

/** Columns that the portal updates automatically. */
export const VOLATILE_COLUMNS: ReadonlySet<string> = new Set([
  ...['TIMESTAMP_X', 'DATE_ACTIVE', 'LAST_EXEC', 'NEXT_EXEC', 'DATE_CHECK', 'RUNNING', 'RETRY_COUNT'],
]);

export function toTextRow(row: Row): TextRow {
  const entries = Object.entries(row).map(([column, cell]): [string, string] => {
    return [column, typeof cell === 'string' ? cell : cell ? `0x${cell.hex}` : ''];
  });
  return Object.fromEntries(entries);
}

/** Returns the `rows` that are not in `otherRows`, compared by `columns`. Duplicates are matched one to one. */
export function subtractRows(rows: readonly Row[], otherRows: readonly Row[], columns: readonly string[]): Row[] {
  const getRowKey = (row: Row): string => JSON.stringify(columns.map((column) => row[column]));
  const counts = new Map<string, number>();
  for (const key of otherRows.map(getRowKey)) counts.set(key, (counts.get(key) ?? 0) + 1);
  return rows.filter((row) => {
    const key = getRowKey(row);
    const remainingCount = counts.get(key) ?? 0;
    counts.set(key, remainingCount - 1);
    return remainingCount <= 0;
  });
}
