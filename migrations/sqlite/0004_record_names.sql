-- The first label of the proof record's name. Older claims get theirs from the profile at the next start.
ALTER TABLE claims ADD COLUMN label TEXT;
CREATE INDEX claims_without_label ON claims (id) WHERE label IS NULL;
