-- A store is an index, cache or corpus that holds pages. It has the id of its first token, and outlives its tokens.
CREATE TABLE stores (
    id BIGINT PRIMARY KEY,
    name TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    retired_at BIGINT
);
CREATE UNIQUE INDEX stores_by_name ON stores (name) WHERE retired_at IS NULL;

-- Indexers' tokens of one name become one store. Revoking used to end a store's purges, so one with no token left is retired.
INSERT INTO stores (id, name, created_at, retired_at)
SELECT min(id), name, min(created_at), CASE WHEN count(revoked_at) = count(*) THEN max(revoked_at) END
FROM api_tokens WHERE role = 'indexer' GROUP BY name;

ALTER TABLE api_tokens ADD COLUMN store_id BIGINT REFERENCES stores;
UPDATE api_tokens SET store_id = (SELECT id FROM stores WHERE stores.name = api_tokens.name) WHERE role = 'indexer';

-- From here on, `indexer_id` names a store. Of its tokens' confirmations, the first one stays.
INSERT INTO purges (entry_id, indexer_id, confirmed_at, pages)
SELECT entry_id, store_id, confirmed_at, pages FROM purges JOIN api_tokens ON id = indexer_id
WHERE store_id <> id ORDER BY confirmed_at ON CONFLICT DO NOTHING;
DELETE FROM purges WHERE indexer_id IN (SELECT id FROM api_tokens WHERE store_id <> id);

-- Secrets that a rotation has replaced, and that still work for a while.
CREATE TABLE old_secrets (
    secret_hash TEXT PRIMARY KEY,
    token_id BIGINT NOT NULL REFERENCES api_tokens,
    works_until BIGINT NOT NULL
);
