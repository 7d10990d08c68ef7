-- The bots as they were asked for, with commas between them. Unset for all bots. `line` has the names that this binds today.
ALTER TABLE entries ADD COLUMN named_bots TEXT;
-- They are the line's third word. Trimming all but spaces skips a word, in a way that both databases know.
UPDATE entries SET named_bots = (
    SELECT substr(from_third, 1, length(from_third) - length(ltrim(from_third, letters))) FROM (
        SELECT substr(ltrim(substr(ltrim(line, letters), 2), letters), 2) AS from_third, letters
        FROM (SELECT replace(line, ' ', '') AS letters) AS alphabet) AS words)
WHERE line NOT LIKE '% * %';
CREATE INDEX entries_by_named_bots ON entries (named_bots) WHERE named_bots IS NOT NULL;

DROP VIEW listed_entries;
CREATE VIEW listed_entries AS
SELECT entries.id, reversed_host, line, named_bots, source, request_id, batch_id, conversation_id, reason, purge_after, added_at,
    coalesce(entries.added_sequence, batches.added_sequence) AS added_sequence,
    coalesce(entries.lifted_at, batches.lifted_at) AS lifted_at,
    coalesce(entries.lifted_sequence, batches.lifted_sequence) AS lifted_sequence
FROM entries LEFT JOIN batches ON batches.id = batch_id
WHERE coalesce(entries.added_sequence, batches.added_sequence) IS NOT NULL;

-- Ranges of entries that an earlier import brought, and that this one lists too.
CREATE TABLE import_shares (
    import_id BIGINT NOT NULL REFERENCES imports ON DELETE CASCADE,
    first_id BIGINT NOT NULL,
    last_id BIGINT NOT NULL,
    PRIMARY KEY (import_id, first_id)
);

-- The copies that waited for an undo become such ranges. Materialized, the two sides are joined by their whole lines.
WITH copied AS MATERIALIZED (
    SELECT import_id, covered_by, line
    FROM batches JOIN imports ON imports.id = import_id JOIN entries ON batch_id = batches.id
    WHERE batches.added_sequence IS NULL AND applied_at IS NOT NULL AND undone_at IS NULL
), original AS MATERIALIZED (
    SELECT id, batch_id, line FROM entries WHERE batch_id IN (SELECT covered_by FROM batches WHERE added_sequence IS NULL)
), shared AS (
    SELECT DISTINCT import_id, id FROM copied JOIN original ON batch_id = covered_by AND original.line = copied.line
), runs AS (
    SELECT import_id, id, id - row_number() OVER (PARTITION BY import_id ORDER BY id) AS run FROM shared
)
INSERT INTO import_shares (import_id, first_id, last_id) SELECT import_id, min(id), max(id) FROM runs GROUP BY import_id, run;
DELETE FROM entries WHERE batch_id IN (SELECT id FROM batches WHERE added_sequence IS NULL AND covered_by IS NOT NULL);
DELETE FROM batches WHERE added_sequence IS NULL AND covered_by IS NOT NULL;
ALTER TABLE batches DROP COLUMN covered_by;
CREATE INDEX batches_by_added_sequence ON batches (added_sequence);

-- Entries that mirrors hold, and that a restore from backup took off the list.
CREATE TABLE vanished (
    -- A hash of the line, which may be too long for an index.
    digest TEXT PRIMARY KEY,
    reversed_host TEXT COLLATE "C" NOT NULL,
    -- With its provenance, such as "domain example.org * removed #claim+purge".
    line TEXT NOT NULL,
    -- When the mirror last took a change from the lost history.
    known_at BIGINT NOT NULL
);
CREATE INDEX vanished_by_host ON vanished (reversed_host);
