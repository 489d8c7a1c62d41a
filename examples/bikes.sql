-- A day in a bike-share scheme. Run it with: ./icewake run examples/bikes.sql
-- ${yyyy-mm-dd} is the business date: yesterday, unless --business-date says otherwise.

CREATE NAMESPACE IF NOT EXISTS bikes;

-- Start afresh, so that the script can run again.
DROP TABLE IF EXISTS bikes.stations PURGE;
DROP TABLE IF EXISTS bikes.rides PURGE;

-- A plain table.
CREATE TABLE bikes.stations (
  station_id INT NOT NULL,
  name       STRING,
  district   STRING,
  docks      INT COMMENT 'Places to lock a bike'
) USING iceberg;

INSERT INTO bikes.stations VALUES
  (1, 'Ferry Pier',   'Harbour',  24),
  (2, 'Fish Market',  'Harbour',  12),
  (3, 'Clock Tower',  'Old Town', 18),
  (4, 'Library',      'Campus',   30),
  (5, 'Winter Depot', 'Campus',    0);

UPDATE bikes.stations SET docks = docks + 6 WHERE name = 'Fish Market';

DELETE FROM bikes.stations WHERE docks = 0;

SELECT * FROM bikes.stations ORDER BY station_id;

-- A table partitioned by date and category.
CREATE TABLE bikes.rides (
  ride_id    BIGINT,
  station_id INT,
  rider      STRING COMMENT 'The member who rode',
  minutes    INT,
  fare       DECIMAL(6, 2),
  category   STRING,
  day        DATE
) USING iceberg PARTITIONED BY (day, category);

INSERT INTO bikes.rides VALUES
  (101, 1, 'm-017', 14, 2.10, 'classic',  DATE '${yyyy-mm-dd-1}'),
  (102, 3, 'm-204', 31, 7.75, 'electric', DATE '${yyyy-mm-dd-1}'),
  (103, 1, 'm-017', 12, 1.80, 'classic',  DATE '${yyyy-mm-dd}'),
  (104, 2, 'm-388', 26, 6.50, 'electric', DATE '${yyyy-mm-dd}'),
  (105, 4, 'm-051',  8, 1.20, 'classic',  DATE '${yyyy-mm-dd}'),
  (106, 4, 'm-204', 44, 11.00, 'electric', DATE '${yyyy-mm-dd}'),
  (107, 3, 'm-129', 19, 6.65, 'cargo',    DATE '${yyyy-mm-dd}');

SELECT ride_id, minutes, fare
FROM bikes.rides
WHERE day = DATE '${yyyy-mm-dd}' AND category = 'electric'
ORDER BY ride_id;

SELECT day, category, count(*) AS rides, sum(fare) AS takings
FROM bikes.rides
GROUP BY day, category
ORDER BY day, category;

-- Two tables built from the others, so that there is a graph to see.
DROP TABLE IF EXISTS bikes.station_days PURGE;

CREATE TABLE bikes.station_days USING iceberg AS
SELECT r.day, s.name AS station, s.district,
       count(r.ride_id) AS rides, sum(r.minutes) AS minutes, sum(r.fare) AS takings
FROM bikes.rides r JOIN bikes.stations s ON r.station_id = s.station_id
GROUP BY r.day, s.name, s.district;

CREATE TABLE IF NOT EXISTS bikes.district_totals (
  district STRING,
  rides    BIGINT,
  takings  DECIMAL(12, 2)
) USING iceberg;

MERGE INTO bikes.district_totals t
USING (SELECT district, sum(rides) AS rides, sum(takings) AS takings
       FROM bikes.station_days GROUP BY district) d
ON t.district = d.district
WHEN MATCHED THEN UPDATE SET rides = d.rides, takings = d.takings
WHEN NOT MATCHED THEN INSERT *;

SELECT * FROM bikes.district_totals ORDER BY takings DESC;
