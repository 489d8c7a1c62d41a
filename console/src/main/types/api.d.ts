// Generated from the Java types by JsonTypesTest. page.ts has the types that no Java record stands for.
declare namespace Api {
  type Time = string;
  type Day = string;
  /** Tables or columns, and the flows between them. The one that was asked about has level 0. */
  type Graph = {
    nodes: GraphNode[];
    edges: GraphEdge[];
    unknownSources: GraphUnknownSources[];
    /** how many tables anywhere hold rows of unknown origin, and so may be missing downstream */
    tablesWithUnknownSources: number;
  };
  /** A table or a column. */
  type GraphNode = {
    table: string;
    column: string | null;
    type: string;
    dropped: boolean;
    /** the number of steps downstream, or if negative upstream */
    level: number;
    /** how many of its neighbours further out are not in the graph */
    more: number;
    /** false if no record has written or defined it, so that its sources are not known */
    written: boolean;
  };
  /** A flow. */
  type GraphEdge = {
    source: string;
    sourceColumn: string | null;
    target: string;
    targetColumn: string | null;
    /** the operations, or for columns what happened to the values */
    how: string[];
    first: Time;
    /** absent where it lies after the time that was asked about */
    last: Time | null;
    /** false if it is not known whether any statement behind it took effect, or used the column */
    certain: boolean;
    /** no table holds its values any more */
    former: boolean;
    /** its target no longer holds the values, but a table downstream may */
    passedOn: boolean;
    /** its target may still hold the values, but the target's jobs seem to run it no longer */
    retired: boolean;
    /** the side branch that it went to, if it never reached main */
    branch: string | null;
    /** those that last ran the statements behind it */
    tasks: string[];
    /** like `targetColumnDropped`, tells a column that is gone from a later one of its name */
    sourceColumnDropped: boolean;
    targetColumnDropped: boolean;
  };
  /** A table or column that may have more sources, and the id of the record that says why. */
  type GraphUnknownSources = {
    table: string;
    column: string | null;
    reason: string;
    recordId: string;
  };
  /** What a JSON object has beside its own fields. */
  type CoverageField = {
    coverage: Coverage;
  };
  /** The period that an answer covers, and why it may be wrong or lack something. */
  type Coverage = {
    /** the first statement that it knows of; absent if there is none */
    since: Time | null;
    /** the last one */
    until: Time | null;
    /** the statements before this time have been deleted; tables, labels and flows are still known, but not who ran what */
    prunedBefore: Time | null;
    doubts: Doubt[];
    otherEngines: OtherEngines;
  };
  /** A reason why an answer may be wrong or lack something. */
  type Doubt = {
    code: DoubtCode;
    /** the reason, for people */
    message: string;
    /** the first 200 of those that it is about */
    tables: string[];
    /** how many tables, records or files it is about */
    count: number;
  };
  /** The kind of doubt, for programs. Later releases may add kinds. */
  type DoubtCode = 'UNREADABLE_FILES' | 'RECORDS_SET_ASIDE' | 'RECORDS_LOST' | 'RECORDS_MISSING' | 'CONFLICTING_RECORDS' | 'CLOCK' | 'INCOMPLETE_RECORDS' | 'UNKNOWN_ORIGIN' | 'WRITTEN_OUTSIDE' | 'MISSED_COMMITS' | 'NOT_WATCHED';
  /** What the records show besides Spark with the hook. */
  type OtherEngines = {
    /** where every engine's writes are seen */
    watched: OtherEnginesWatched[];
    /** how many snapshots of those tables were gone before the watch began */
    expiredBeforeWatch: number;
    /** the first of Trino's queries; absent if none is recorded */
    trinoSince: Time | null;
    /** the last one */
    trinoUntil: Time | null;
  };
  /** A catalog that `icewake watch` looks at. */
  type OtherEnginesWatched = {
    catalog: string;
    /** those that it is limited to; empty for all */
    namespaces: string[];
    since: Time;
    /** when it last said that it was running, which it does four times an hour */
    until: Time;
    /** how many tables, views and namespaces it could not read then */
    unreadable: number;
  };
  /** A statement, with its tables' names at the time. */
  type AuditEntry = {
    time: Time;
    user: string | null;
    operation: string | null;
    status: string | null;
    reads: string[];
    writes: string[];
    sql: string | null;
    /** Spark's error class, or else the exception's */
    error: string | null;
    durationMillis: number | null;
    application: string | null;
    tags: string[];
    id: string;
    snapshotsRead: string[];
    snapshotsMade: string[];
    /** in lower case; for what only the watcher has seen, the one that the snapshot claims */
    engine: string | null;
  };
  /** All that the records say of one table. */
  type Profile = {
    table: TableListSummary;
    /** its earlier names, and the paths by which its files were read or written */
    otherNames: string[];
    uuid: string | null;
    location: string | null;
    state: ProfileState;
    /** absent unless its latest snapshot is one that no record made */
    writtenOutside: ProfileOutside | null;
    refs: ProfileRef[];
    /** the present one first */
    schemas: ProfileVersion[];
    /** those of its metadata, the latest first, as with commits */
    changes: ProfileChange[];
    commits: ProfileCommit[];
    writers: AuditUser[];
    readers: AuditUser[];
    days: ProfileDay[];
    /** how long the lists are that may have been cut */
    totals: ProfileTotals;
    freshness: Freshness;
  };
  /** One line of a list of tables. */
  type TableListSummary = {
    name: string;
    type: string;
    dropped: boolean;
    /** like `writes`, the statements that are in the log */
    reads: number;
    writes: number;
    lastRead: Time | null;
    /** for a write that no record made, when a statement first saw it */
    lastWrite: Time | null;
  };
  /** An Iceberg table's latest metadata, as in the record's `TableState`. After a write outside Icewake, the totals are those that a later statement showed, or absent. */
  type ProfileState = {
    formatVersion: number | null;
    partitionSpec: string[];
    sortOrder: string[];
    identifierFields: string[];
    properties: Record<string, string>;
    snapshotId: string | null;
    totalRows: number | null;
    totalFiles: number | null;
    totalBytes: number | null;
  };
  /** A snapshot that was written outside Icewake, and what the largest read of it scanned. */
  type ProfileOutside = {
    snapshotId: string;
    /** when a statement first saw it */
    seen: Time;
    rows: number | null;
    files: number | null;
    bytes: number | null;
  };
  /** A branch or a tag. */
  type ProfileRef = {
    name: string;
    /** `branch` or `tag` */
    kind: string;
    snapshotId: string;
  };
  /** A schema, and the span in which statements saw it. */
  type ProfileVersion = {
    firstSeen: Time;
    lastSeen: Time;
    columns: ProfileDefinition[];
  };
  /** A top-level column. */
  type ProfileDefinition = {
    name: string;
    type: string;
    required: boolean;
    comment: string | null;
  };
  /** A change of metadata. */
  type ProfileChange = {
    time: Time;
    user: string | null;
    change: string;
    subject: string | null;
    before: string | null;
    after: string | null;
  };
  /** A snapshot. One that is rolled back was part of main, until main was set to another. */
  type ProfileCommit = {
    time: Time;
    snapshotId: string;
    ref: string | null;
    operation: string;
    user: string | null;
    addedRows: number;
    removedRows: number;
    rolledBack: boolean;
  };
  /** Someone, and how many of the matching statements they ran. */
  type AuditUser = {
    user: string | null;
    statements: number;
    last: Time;
  };
  /** The statements of one UTC day. */
  type ProfileDay = {
    day: Day;
    reads: number;
    writes: number;
  };
  /** The whole lengths of the lists of the same names. */
  type ProfileTotals = {
    schemas: number;
    changes: number;
    commits: number;
    writers: number;
    readers: number;
  };
  /** Why a table is late, and why its rows jumped. */
  type Freshness = {
    /** absent if its loads have no rhythm */
    usualGapSeconds: number | null;
    /** absent unless its next load is late */
    secondsOverdue: number | null;
    /** the last statement that was to write its rows, or at which its task failed since */
    lastAttempt: FreshnessAttempt | null;
    sources: FreshnessArrival[];
    /** the latest first */
    loads: Load[];
  };
  /** A statement, and how it ended. */
  type FreshnessAttempt = {
    time: Time;
    status: string | null;
    task: string | null;
    user: string | null;
    error: string | null;
    message: string | null;
    recordId: string;
  };
  /** A source, and when its rows last changed. */
  type FreshnessArrival = {
    table: string;
    arrived: Time | null;
    /** whether that was before the table's own last write */
    loaded: boolean;
    secondsOverdue: number | null;
    /** the table holds its rows, but the table's jobs seem to have given the flow up */
    retired: boolean;
  };
  /** The commits that belong together: those of one business date, or else those close in time. */
  type Load = {
    /** that of its first commit */
    time: Time;
    /** that of its last one */
    last: Time;
    businessDate: string | null;
    task: string | null;
    commits: number;
    /** what it has left in the table; absent if the records do not tell */
    rows: number | null;
    /** absent until the table has enough history */
    usualRows: number | null;
    oddVolume: boolean;
    /** absent unless it came late */
    secondsLate: number | null;
  };
  /** Where a snapshot came from, and what became of it. */
  type SnapshotStory = {
    snapshotId: string;
    table: string;
    /** absent for a snapshot that is known only from reads */
    madeBy: AuditEntry | null;
    madeFrom: SnapshotStoryOrigin[];
    reads: number;
    /** the latest statements that read this very snapshot, of `reads` in all */
    readBy: AuditEntry[];
    /** in the order of their making, which is the order in which to redo them */
    builtOn: SnapshotStoryBuilt[];
    /** the tables whose main branch may still hold its rows, or rows made from them */
    stillIn: string[];
    /** row-level writes that only looked at its rows, and wrote other partitions */
    comparedOnly: SnapshotStoryBuilt[];
    rolledBack: boolean;
    /** those behind `builtOn`, each once, in the order in which to rerun them */
    tasks: SnapshotStoryRerun[];
  };
  /** A table that the making statement read. */
  type SnapshotStoryOrigin = {
    table: string;
    snapshotId: string | null;
  };
  /** A write that read the snapshot's rows, or rows made from them. */
  type SnapshotStoryBuilt = {
    time: Time;
    table: string;
    snapshotId: string | null;
    user: string | null;
    fromTable: string;
    fromSnapshotId: string | null;
    operation: string | null;
    task: string | null;
    businessDate: string | null;
  };
  /** A task, and the business date to run it for. */
  type SnapshotStoryRerun = {
    task: string;
    businessDate: string | null;
  };
  /** A label, and how many columns it is declared for. */
  type ExposureSummary = {
    label: string;
    columns: number;
  };
  /** Where a label's values are, who has seen them, and where the records cannot tell. */
  type Exposure = {
    label: string;
    /** those of tables and views that hold them now */
    columns: ExposureHolder[];
    /** those that were overwritten or dropped, in Iceberg tables that still exist, until a record shows that their snapshots have expired */
    inOldSnapshots: ExposureHolder[];
    /** those of tables that were dropped, and whose files may still be there */
    inDroppedTables: ExposureHolder[];
    /** all that were ever written to files, databases and topics */
    exports: ExposureExport[];
    readers: ExposureReader[];
    /** the columns that declare `none`, and would else have the label */
    stopped: ExposureStopped[];
    /** where the values may be or have gone without the records showing it */
    unsure: ExposureUnsure[];
  };
  /** A column that has the values. */
  type ExposureHolder = {
    table: string;
    column: string;
    type: string;
    /** the columns that they came through, from the declared one on; empty for that one itself */
    path: string[];
    /** the side branch that has them, if main does not */
    branch: string | null;
  };
  /** A place outside the catalogs. It is `overwritten` if a later write has replaced all of it. */
  type ExposureExport = {
    name: string;
    type: string;
    columns: string[];
    last: Time;
    task: string | null;
    overwritten: boolean;
    path: string[];
  };
  /** Someone whose statements used such columns of a table, also in one that failed after it began. */
  type ExposureReader = {
    user: string | null;
    statements: number;
    /** how many of the statements had the values in their result; absent if some are Trino's queries, which do not tell */
    returned: number | null;
    /** how many rows they scanned; absent if no record tells */
    rows: number | null;
    first: Time;
    last: Time;
    tables: string[];
    /** how those statements ended */
    statuses: string[];
  };
  /** A column at which the label ends. */
  type ExposureStopped = {
    table: string;
    column: string;
    source: string;
  };
  /** A place where the values may be or have gone, with the record that says why, if there is one. */
  type ExposureUnsure = {
    table: string;
    reason: string;
    recordId: string | null;
  };
  /** Where the values that the statements with a tag have deleted or overwritten may still be. */
  type Erasure = {
    tag: string;
    checkedAt: Time;
    /** the ids of those statements */
    records: string[];
    /** all the places that have held the values */
    tables: string[];
    remaining: Remnant[];
    accepted: ErasureAccepted[];
    /** those that would remove what can be removed, in order */
    statements: string[];
    /** what some of them give up */
    losses: ErasureLoss[];
    /** what the answer cannot show */
    limits: string[];
  };
  /** A place where erased values may still be. */
  type Remnant = {
    /** a table, path or topic, or `records` for a fault of the trail */
    table: string;
    kind: RemnantKind;
    detail: string;
  };
  /** The kinds of place. Those from `ROWS` on cannot be judged, and may be accepted. */
  type RemnantKind = 'BEHIND_DELETES' | 'EQUALITY_DELETES' | 'BRANCH' | 'TAG' | 'OLD_SNAPSHOTS' | 'MANIFESTS' | 'UNREFERENCED_FILES' | 'DROPPED_TABLE' | 'ROWS' | 'PARTLY_ERASED' | 'LOADED_AGAIN' | 'EXPORT' | 'SOURCE' | 'UNKNOWN';
  /** A place that cannot be judged, and the user's reason to take it off the list. */
  type ErasureAccepted = {
    table: string;
    kind: RemnantKind;
    detail: string;
    reason: string;
  };
  /** What a statement gives up. */
  type ErasureLoss = {
    /** its place among the statements, from 0 */
    statement: number;
    givesUp: string;
  };
  /** What depends on a table or a column, and whom to tell of a change. */
  type Impact = {
    table: string;
    column: string | null;
    tables: ImpactAffected[];
    /** those that write it, read it, or write what depends on it */
    tasks: ImpactTask[];
    /** those who have read it in the last 30 days */
    users: AuditUser[];
    /** of the table itself, and then of each that depends on it */
    owners: Owner[];
    /** how many tables anywhere hold rows whose record is incomplete, and so may be missing */
    tablesWithUnknownSources: number;
  };
  /** A table or view. */
  type ImpactAffected = {
    table: string;
    type: string;
    depth: number;
    /** the table through which it was first found */
    source: string;
    /** those of its own that depend on the column; empty if its rows do */
    columns: string[];
    /** false if it only may: a record on the way lacks columns, or reads a branch, a tag or an old snapshot, or it is `retired` */
    certain: boolean;
    /** each way to it has a flow that its jobs seem to have given up */
    retired: boolean;
    /** the last run of a flow into it that lies on the way */
    last: Time;
  };
  /** A task, and its last run that had to do with the table. */
  type ImpactTask = {
    task: string;
    user: string | null;
    last: Time;
    /** the table itself or those that depend on it; none if the task only reads it */
    writes: string[];
  };
  /** Who answers for a table. */
  type Owner = {
    table: string;
    /** the table property, which Spark sets to the user who creates a table */
    owner: string | null;
    /** the others that a setting lets show, such as a team */
    properties: Record<string, string>;
    lastWriter: string | null;
  };
  /** What a script would break, and what else to know before it runs. */
  type Verdict = {
    file: string;
    /** the script's own first, then those of scheduled jobs, and last those downstream */
    breaks: Break[];
    notes: Note[];
    /** the breaks that the file of known ones has */
    accepted: Break[];
    /** how many jobs that would break were left out by `--ran-since` */
    notRun: number;
    coverage: Coverage;
  };
  /** A table or view whose job would fail or write other values, or a statement that would fail. */
  type Break = {
    /** absent for a task that only queries, and for some statements */
    table: string | null;
    /** that of the script's statement */
    line: number | null;
    task: string | null;
    /** false if it is only downstream of another */
    direct: boolean;
    /** false if it only may break */
    certain: boolean;
    reason: string;
    /** when the job last ran */
    lastRun: Time | null;
  };
  /** Something to know that breaks nothing. */
  type Note = {
    table: string | null;
    line: number | null;
    note: string;
  };
  /** A task, with the tables of its last run and of the last one that succeeded. */
  type Task = {
    task: string;
    inputs: string[];
    outputs: string[];
    /** the medians of the earlier runs that succeeded; absent if there are none */
    usual: TaskUsual | null;
    /** the latest first, of `totalRuns` in all */
    runs: Run[];
    totalRuns: number;
    /** the last run of each business date, if it did not succeed */
    failedDates: Run[];
  };
  /** What a run usually takes and gives. */
  type TaskUsual = {
    durationMillis: number | null;
    rows: number | null;
    cpuMillis: number | null;
  };
  /** One run of a task. */
  type Run = {
    started: Time;
    businessDate: string | null;
    /** that of its first statement that did not succeed, or else of its last; the records cannot tell whether more will follow */
    outcome: string | null;
    statements: number;
    /** how many of its statements did not succeed */
    failures: number;
    durationMillis: number;
    /** those that its commits added */
    rows: number | null;
    cpuMillis: number | null;
    shuffledBytes: number | null;
    spilledBytes: number | null;
    user: string | null;
    error: string | null;
    /** that of the statement which gave the outcome */
    recordId: string;
    /** how it differs from the last run before it that succeeded */
    changes: RunDifference[];
  };
  /** Something that only one of two runs has. */
  type RunDifference = {
    /** `statement`, `source`, `target`, `column read` or `column written` */
    kind: string;
    added: boolean;
    subject: string;
    /** for a new statement, the one of the earlier run that it seems to replace */
    before: string | null;
  };
  /** The first rows of a section. */
  type SectionRows = {
    title: string;
    rows: unknown[];
    more: boolean;
    total: number;
    meaning: string;
    /** what to do about a row; absent for figures of use, which are no findings */
    advice: string | null;
    /** what the records cannot show */
    caveat: string | null;
    /** the period and the doubts of this section */
    coverage: Coverage;
  };
  /** The parts of the governance report. */
  type Section = UsageTableReads | UsagePartitionReads | UsageFilteredColumn | UsageCostly | RhythmsLate | RhythmsOddVolume | FindingsUnread | FindingsNeverRead | FindingsUnusedColumns | FindingsSmallFiles | FindingsStale | FindingsBrokenColumn | WritersUnrecorded | FindingsDenials;
  /** The statements that read a table's rows. */
  type UsageTableReads = {
    table: string;
    today: number;
    last7Days: number;
    last30Days: number;
  };
  /** The statements that scanned a partition. */
  type UsagePartitionReads = {
    table: string;
    partition: string;
    today: number;
    last7Days: number;
    last30Days: number;
  };
  /** The statements that chose a table's rows by a column. */
  type UsageFilteredColumn = {
    table: string;
    column: string;
    today: number;
    last7Days: number;
    last30Days: number;
  };
  /** The runs of one statement with any literals, and the latest of them. */
  type UsageCostly = {
    cpuMillis: number;
    runs: number;
    shuffledBytes: number;
    spilledBytes: number;
    user: string | null;
    task: string | null;
    sql: string | null;
    recordId: string;
  };
  /** A load that is overdue, or that came late. */
  type RhythmsLate = {
    table: string;
    due: Time;
    /** absent while the load has not come */
    arrived: Time | null;
    secondsLate: number;
    task: string | null;
  };
  /** A load with far more or fewer rows than the table's others. */
  type RhythmsOddVolume = {
    table: string;
    time: Time;
    businessDate: string | null;
    rows: number;
    usualRows: number;
    commits: number;
    task: string | null;
  };
  /** A table that no statement has read for some days, and that is at least as old. */
  type FindingsUnread = {
    table: string;
    lastRead: Time | null;
    lastWrite: Time | null;
    bytes: number | null;
    owner: string | null;
    properties: Record<string, string>;
  };
  /** A table that has been filled, and whose rows no other statement has read. */
  type FindingsNeverRead = {
    table: string;
    writes: number;
    lastWrite: Time;
  };
  /** The columns that no statement has read, of a table that is read. */
  type FindingsUnusedColumns = {
    table: string;
    unused: number;
    total: number;
    columns: string[];
  };
  /** Someone who added many small files to a table in the last 30 days; or without commits, a watched table that has many now. */
  type FindingsSmallFiles = {
    table: string;
    user: string | null;
    commits: number;
    files: number;
    averageBytes: number;
    /** those that the table has now; absent unless it is watched */
    deleteFiles: number | null;
  };
  /** A table with a source that has changed since the table was last written. */
  type FindingsStale = {
    table: string;
    lastWrite: Time;
    source: string;
    sourceWritten: Time;
    secondsBehind: number;
    /** the table holds rows of that source, but its jobs seem to have given the flow up */
    retired: boolean;
  };
  /** A dropped, renamed or retyped column, and a table or view that needs it. */
  type FindingsBrokenColumn = {
    table: string;
    column: string;
    change: string;
    time: Time;
    usedBy: string;
    /** absent if the column only chose rows, or was only named */
    usedByColumn: string | null;
    /** as for a stale table */
    retired: boolean;
  };
  /** The snapshots of the last 30 days that only the watcher has recorded. */
  type WritersUnrecorded = {
    table: string;
    /** as they claim; absent if they name none */
    engine: string | null;
    commits: number;
    last: Time;
    /** the same, of the last one */
    user: string | null;
    /** the same, of the last one */
    application: string | null;
  };
  /** Someone whom access control refused again and again in the last 30 days. */
  type FindingsDenials = {
    user: string | null;
    table: string | null;
    denials: number;
    last: Time;
  };
  /** A table's real snapshots, held against the records. */
  type Reconciliation = {
    table: string;
    snapshots: number;
    /** how many cannot be checked, since the records of their time are gone */
    pruned: number;
    unaccounted: ReconciliationSnapshot[];
  };
  /** A snapshot, with what its summary says of its maker. */
  type ReconciliationSnapshot = {
    time: Time;
    snapshotId: string;
    operation: string | null;
    engine: string | null;
    applicationId: string | null;
    addedRows: number | null;
    removedRows: number | null;
    user: string | null;
  };
  /** The pages ask again whenever `version` changes. */
  type ApiState = {
    from: string;
    statements: number;
    version: string;
    rebuilding: boolean;
    damaged: IndexDamage;
    problem: string | null;
    trail: TrailWatchSummary;
  };
  /** How many lines and files could not be read, and the first of them with the reasons. */
  type IndexDamage = {
    count: number;
    first: string[];
  };
  /** `open` counts the streams without a closing record, which every running driver has. */
  type TrailWatchSummary = {
    state: TrailWatchState;
    faults: number;
    open: number;
    /** the time of the last seal */
    sealed: Time | null;
    /** whether the seals' signatures were checked */
    signed: boolean;
    /** the ids of the statements that were altered */
    altered: string[];
    problem: string | null;
  };
  type TrailWatchState = 'CHECKING' | 'NO_FAULT' | 'FAULTS' | 'UNCHECKED';
  /** What the last check read and found. */
  type TrailWatchFindings = {
    checked: Time | null;
    records: number;
    streams: number;
    seals: number;
    prunedBefore: Time | null;
    faults: Listed<FaultPlacesPlace>;
    notes: Listed<Finding>;
  };
  /** Some rows of a list, and how many the whole list has. */
  type Listed<T> = {
    rows: T[];
    total: number;
  };
  /** A fault, and the nearest statements of its stream. */
  type FaultPlacesPlace = {
    finding: Finding;
    before: FaultPlacesStatement | null;
    /** absent unless it is about one statement, and that is there */
    at: FaultPlacesStatement | null;
    after: FaultPlacesStatement | null;
  };
  /** Something that the verifier has to say about the records `first` to `last` of a stream. */
  type Finding = {
    problem: FindingProblem;
    /** null for what belongs to no stream */
    stream: string | null;
    first: number;
    last: number;
    detail: string;
  };
  /** What was found. */
  type FindingProblem = 'DAMAGED' | 'UNREADABLE' | 'ALTERED' | 'MISSING' | 'REORDERED' | 'UNCLOSED' | 'WRONG_KEY' | 'LOST' | 'BAD_SEAL' | 'CONFLICT' | 'CLOCK' | 'RECOVERED' | 'EXCERPT' | 'TORN' | 'UNSEALED' | 'UNCERTAIN' | 'OVERRIDDEN';
  /** A statement by its id in the log, and its number in its stream. */
  type FaultPlacesStatement = {
    id: string;
    time: Time;
    sequence: number;
  };
  /** What the filters offer. */
  type ApiSymbols = {
    operations: string[];
    statuses: string[];
  };
  /** The first page. */
  type ApiOverview = {
    tables: number;
    busiest: TableListSummary[];
    days: UsageDay[];
  };
  /** The statements of a day. */
  type UsageDay = {
    day: Day;
    succeeded: number;
    failed: number;
    denied: number;
  };
  /** What a search found. */
  type TablePagesFound = {
    tables: Listed<TableListSummary>;
    columns: Listed<TableListMatch>;
    tasks: Listed<string>;
  };
  /** A column or field that a search found. */
  type TableListMatch = {
    table: string;
    column: string;
    dropped: boolean;
    /** the name that was found, if it has been renamed since */
    formerly: string | null;
  };
  /** A table's page. */
  type TablePagesPage = {
    profile: Profile;
    partitions: Listed<UsagePartitionReads>;
  };
  /** A label that a column declares or has inherited. */
  type TablePagesLabel = {
    label: string;
    holder: ExposureHolder;
  };
  /** A snapshot's page, with the whole lengths of its lists. */
  type ApiSnapshotPage = {
    story: SnapshotStory;
    built: number;
    compared: number;
  };
  type LineagePagesDrawing = {
    focus: string | null;
    column: string | null;
    columnDropped: boolean;
    graph: Graph;
    /** how many tables the whole path of a column has */
    tables: number | null;
    columns: Record<string, ProfileDefinition[]> | null;
    columnEdges: GraphEdge[];
  };
  /** The first of all the flows. */
  type LineagePagesFlows = {
    rows: GraphEdge[];
    total: number;
    unknownSources: GraphUnknownSources[];
    tablesWithUnknownSources: number;
  };
  /** Some entries, and where the pages of older and of newer ones start, if there are any. */
  type AuditPage = {
    entries: AuditEntry[];
    next: string | null;
    previous: string | null;
  };
  /** How many statements match, and who ran them. */
  type AuditPagesMatches = {
    total: number;
    users: Listed<AuditUser>;
  };
  /** A task, or the statements without one that write a table. */
  type RerunsRerun = {
    task: string | null;
    /** the tables on the way */
    writes: string[];
    last: Time;
    /** it is reached only by flows that their jobs seem to have given up */
    retired: boolean;
    /** that of its last statement on the way */
    recordId: string;
  };
  /** By the name of the request. */
  type Answers = {
    status: ApiState;
    trail: TrailWatchFindings;
    symbols: ApiSymbols;
    overview: ApiOverview & CoverageField;
    search: TablePagesFound;
    tables: Listed<TableListSummary> & CoverageField;
    table: TablePagesPage & CoverageField;
    load: Listed<ProfileCommit> & CoverageField;
    tableLabels: TablePagesLabel[];
    snapshot: ApiSnapshotPage & CoverageField;
    lineage: LineagePagesDrawing & CoverageField;
    flows: LineagePagesFlows & CoverageField;
    audit: AuditPage & CoverageField;
    matches: AuditPagesMatches;
    labels: ExposureSummary[];
    exposure: Exposure & CoverageField;
    impact: Impact & CoverageField;
    tasks: Listed<Task> & CoverageField;
    task: Task & CoverageField;
    reruns: Listed<RerunsRerun> & CoverageField;
    report: SectionRows;
  };
}
