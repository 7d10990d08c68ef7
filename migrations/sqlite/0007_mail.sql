-- The addresses that a message has in copy, as a JSON array.
ALTER TABLE messages ADD COLUMN copies TEXT NOT NULL DEFAULT '[]';
CREATE INDEX messages_with_copies ON messages (id) WHERE copies <> '[]';

-- Sign-ins that the server has refused in a row, and when to try the next.
ALTER TABLE mailboxes ADD COLUMN refusals BIGINT NOT NULL DEFAULT 0;
ALTER TABLE mailboxes ADD COLUMN paused_until BIGINT;
