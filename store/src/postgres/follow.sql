-- Makes a server a follower of these matches, and returns where their logs end.
-- `due IS NOT NULL` would tempt the planner to walk the index of all open matches.
WITH locked AS (
    SELECT match_id FROM stich_heads
    WHERE match_id = ANY ($1) AND coalesce(due, -1) >= 0 AND array_position(followers, $2::bigint) IS NULL
    ORDER BY match_id FOR UPDATE
),
added AS (
    UPDATE stich_heads SET followers = followers || $2
    WHERE match_id = ANY (ARRAY(SELECT match_id FROM locked))
)
SELECT match_id, sequence FROM stich_heads WHERE match_id = ANY ($1) AND stub IS NULL
