-- What became of each sent form, for a second click and for the page after the redirect.
CREATE TABLE submissions (
    ticket_hash TEXT PRIMARY KEY,
    stage TEXT NOT NULL,
    expires_at BIGINT NOT NULL,
    -- Encrypted with the ticket.
    sealed BLOB NOT NULL
);

-- Entries with a star in their path. A star between spaces stands for all bots.
CREATE INDEX entries_with_star ON entries (id) WHERE replace(line, ' * ', ' ') LIKE '%*%';
