-- The host on which the proof file is looked for. Unset for the domain itself.
ALTER TABLE claims ADD COLUMN file_host TEXT;
-- The host that a file proved last. Unset if DNS did.
ALTER TABLE claims ADD COLUMN proved_host TEXT;
UPDATE claims SET proved_host = domain WHERE proved_at IS NOT NULL AND coalesce(
    (SELECT proved_by FROM claim_requests WHERE claim_id = claims.id AND proved_at IS NOT NULL ORDER BY proved_at DESC LIMIT 1),
    method) = 'file';
-- The DNS zone that holds the record. Unset for the registered domain.
ALTER TABLE claims ADD COLUMN zone TEXT;
-- When another claim retired this one's code. Unset again by the next proof.
ALTER TABLE claims ADD COLUMN retired_at BIGINT;
-- Retires the codes of claims that another claim has lifted already. An old code is replaced at the next request.
UPDATE claims SET code_issued_at = 0, retired_at = lifts.at FROM (
    SELECT claim_id, max(audit_log.at) AS at
    FROM audit_log
    JOIN entries ON entries.line = audit_log.subject AND audit_log.at - entries.lifted_at BETWEEN 0 AND 1000
    JOIN claim_requests ON claim_requests.id = entries.request_id
    JOIN claims AS lifted ON lifted.id = claim_id
    WHERE action = 'entry_lifted' AND actor LIKE 'claim:%' AND actor <> 'claim:' || lifted.reference
    GROUP BY claim_id
) AS lifts WHERE lifts.claim_id = claims.id AND lifts.at > claims.code_issued_at;
-- When the search for a first proof was given up.
ALTER TABLE claims ADD COLUMN expired_at BIGINT;
-- The other claims whose records stood in DNS at the last proof, with their codes.
ALTER TABLE claims ADD COLUMN other_records TEXT NOT NULL DEFAULT '[]';
CREATE INDEX claims_by_code_time ON claims (code_issued_at);

-- The link was mailed, or given in exchange for a mailed one. It ends when the address changes.
ALTER TABLE claim_links ADD COLUMN stems_from_mail BIGINT NOT NULL DEFAULT 0;
UPDATE claim_links SET stems_from_mail = is_mailed;

-- The wish as it was sent, if a file proved only a part of it.
ALTER TABLE claim_requests ADD COLUMN whole_wish TEXT;
