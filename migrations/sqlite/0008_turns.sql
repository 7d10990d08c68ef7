-- What the fleet's book remembers under each key, as JSON. SQLite holds only what must outlast a restart.
CREATE TABLE paces (
    key BIGINT PRIMARY KEY,
    pace TEXT NOT NULL,
    matters_until BIGINT NOT NULL,
    -- For a host with a back-off: when that ends, and when it was stored.
    closed_until BIGINT,
    closed_at BIGINT
) WITHOUT ROWID;
CREATE INDEX paces_by_closing ON paces (closed_at) WHERE closed_at IS NOT NULL;

-- The keys that sign the bots' requests. Retiring one deletes it.
CREATE TABLE signing_keys (
    id TEXT PRIMARY KEY,
    seed BLOB NOT NULL,
    created_at BIGINT NOT NULL
);

-- The digest of the profile that a worker enforces. Unset if it does not say.
ALTER TABLE workers ADD COLUMN profile TEXT;
