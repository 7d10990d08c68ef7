-- What the bot page said from each start on at which that had changed.
CREATE TABLE profile_versions (
    number BIGINT PRIMARY KEY,
    since BIGINT NOT NULL,
    facts TEXT NOT NULL
);
