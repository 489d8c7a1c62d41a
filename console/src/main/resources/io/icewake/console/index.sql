-- Times are milliseconds since 1970, days are whole UTC days since then, and enums are ordinals.
-- Lists are joined by the unit separator. Raise Index.FORMAT with every change.

CREATE OR REPLACE TABLE parts (id INTEGER, name VARCHAR, position BIGINT, count BIGINT);
CREATE OR REPLACE TABLE damage (part VARCHAR, line BIGINT, reason VARCHAR);
-- Each name under which a table, known by its UUID if it has one, has been seen.
CREATE OR REPLACE TABLE datasets (id INTEGER, name VARCHAR, uuid VARCHAR, type TINYINT);

-- n counts the statements in the order in which they were indexed.
-- Columns that hardly repeat are not compressed, since trying would slow every load.
CREATE OR REPLACE TABLE statements (
  n BIGINT, id UUID USING COMPRESSION uncompressed, id_hash BIGINT USING COMPRESSION uncompressed,
  time BIGINT, duration BIGINT, who VARCHAR, operation TINYINT, status TINYINT, application VARCHAR,
  sql VARCHAR USING COMPRESSION uncompressed, error VARCHAR, tags VARCHAR,
  reads VARCHAR USING COMPRESSION uncompressed, writes VARCHAR USING COMPRESSION uncompressed,
  part INTEGER, position BIGINT, count BIGINT);
-- A read of several snapshots has a row for each. Only the reads of writes have partitions.
CREATE OR REPLACE TABLE access (
  n BIGINT, time BIGINT, dataset INTEGER, access TINYINT, columns VARCHAR, scanned BOOLEAN,
  snapshot BIGINT, from_snapshot BIGINT, partitions VARCHAR);
-- The time is the statement's end. A write to a table without snapshots has a row too.
CREATE OR REPLACE TABLE commits (
  n BIGINT, time BIGINT, dataset INTEGER, snapshot BIGINT, ref VARCHAR, wap_id VARCHAR,
  operation VARCHAR, who VARCHAR, added_rows BIGINT, removed_rows BIGINT, added_files BIGINT,
  added_bytes BIGINT, partitions VARCHAR, replaces_all BOOLEAN, replaced_partitions VARCHAR);
CREATE OR REPLACE TABLE changes (
  n BIGINT, time BIGINT, position INTEGER, dataset INTEGER, who VARCHAR, type TINYINT,
  subject VARCHAR, old_value VARCHAR, new_value VARCHAR);

-- Tallies: a key, when it was first and last seen, and how often. A key may have several rows.
CREATE OR REPLACE TABLE activity (dataset INTEGER, event TINYINT, first BIGINT, last BIGINT, count BIGINT);
CREATE OR REPLACE TABLE users (
  dataset INTEGER, writes BOOLEAN, who VARCHAR, first BIGINT, last BIGINT, count BIGINT);
CREATE OR REPLACE TABLE table_days (
  day INTEGER, dataset INTEGER, writes BOOLEAN, first BIGINT, last BIGINT, count BIGINT);
CREATE OR REPLACE TABLE partition_days (
  day INTEGER, dataset INTEGER, partition VARCHAR, first BIGINT, last BIGINT, count BIGINT);
CREATE OR REPLACE TABLE status_days (day INTEGER, status TINYINT, first BIGINT, last BIGINT, count BIGINT);
CREATE OR REPLACE TABLE denials (
  day INTEGER, dataset INTEGER, who VARCHAR, first BIGINT, last BIGINT, count BIGINT);
CREATE OR REPLACE TABLE edges (
  source INTEGER, target INTEGER, operation TINYINT, certain BOOLEAN,
  first BIGINT, last BIGINT, count BIGINT);
CREATE OR REPLACE TABLE column_edges (
  source INTEGER, source_column VARCHAR, source_field INTEGER, target INTEGER,
  target_column VARCHAR, target_field INTEGER, how VARCHAR, first BIGINT, last BIGINT, count BIGINT);
CREATE OR REPLACE TABLE used_columns (dataset INTEGER, name VARCHAR, first BIGINT, last BIGINT, count BIGINT);
CREATE OR REPLACE TABLE schemas (
  dataset INTEGER, names VARCHAR, json VARCHAR, first BIGINT, last BIGINT, count BIGINT);
-- How many rows each tally had when it was last summed up.
CREATE OR REPLACE TABLE tallies (name VARCHAR, size BIGINT);

-- The latest state of each dataset, and the latest that lists its refs.
CREATE OR REPLACE TABLE states (
  dataset INTEGER, has_refs BOOLEAN, time BIGINT, location VARCHAR, json VARCHAR);
