-- The conditional appends of one batch. Returns the matches whose logs have grown, and their other
-- followers.
WITH wanted AS (
    SELECT * FROM unnest($1::text[], $2::bigint[], $3::bigint[], $4::bytea[], $5::bytea[], $6::bigint[])
        AS wanted (match_id, after, sequence, hash, signature, due)
),
-- Every server takes its locks in the same order, so that batches do not deadlock.
locked AS (
    SELECT match_id FROM stich_heads WHERE match_id = ANY ($1) ORDER BY match_id FOR UPDATE
),
moved AS (
    UPDATE stich_heads AS head
    SET sequence = wanted.sequence, hash = wanted.hash, signature = wanted.signature, due = wanted.due
    FROM wanted
    WHERE head.match_id = ANY (ARRAY(SELECT match_id FROM locked))
        AND head.match_id = wanted.match_id AND head.sequence = wanted.after AND head.stub IS NULL
    RETURNING head.match_id, head.followers
),
begun AS (
    INSERT INTO stich_heads
    SELECT match_id, sequence, hash, signature, due FROM wanted WHERE after = 0 ORDER BY match_id
    ON CONFLICT DO NOTHING
    RETURNING match_id, followers
),
accepted AS (
    SELECT * FROM moved UNION ALL SELECT * FROM begun
),
events AS (
    INSERT INTO stich_events
    SELECT * FROM unnest($7::text[], $8::bigint[], $9::bytea[]) AS event (match_id, sequence, event)
    WHERE match_id IN (SELECT match_id FROM accepted)
),
listings AS (
    INSERT INTO stich_listings
    SELECT * FROM unnest($10::text[], $11::boolean[], $12::integer[], $13::bigint[], $14::bigint[], $15::bytea[])
        AS listing (match_id, listed, status, created, ranked, summary)
    WHERE match_id IN (SELECT match_id FROM accepted)
    ON CONFLICT (match_id) DO UPDATE
    SET status = excluded.status, ranked = excluded.ranked, summary = excluded.summary
)
SELECT match_id, array_remove(followers, $16::bigint) FROM accepted
