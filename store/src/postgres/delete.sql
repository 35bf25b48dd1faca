-- Puts each stub in place of its match.
WITH events AS (
    DELETE FROM stich_events WHERE match_id = ANY ($1)
),
listings AS (
    DELETE FROM stich_listings WHERE match_id = ANY ($1)
)
INSERT INTO stich_heads
SELECT match_id, sequence, '', '', NULL, stub
FROM unnest($1::text[], $2::bigint[], $3::bytea[]) AS deleted (match_id, sequence, stub)
ORDER BY match_id
ON CONFLICT (match_id) DO UPDATE
SET sequence = excluded.sequence, hash = '', signature = '', due = NULL, stub = excluded.stub
WHERE stich_heads.stub IS NULL
