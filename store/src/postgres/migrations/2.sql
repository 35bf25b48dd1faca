-- The head of a deleted match has its stub, and no events or listing.
ALTER TABLE stich_heads ADD COLUMN stub bytea;

-- ANALYZE would keep samples, with names, that outlast a deleted match. Setting the type drops the
-- samples that there are, and rewrites nothing.
ALTER TABLE stich_events ALTER event TYPE bytea, ALTER event SET STATISTICS 0;
ALTER TABLE stich_listings ALTER summary TYPE bytea, ALTER summary SET STATISTICS 0;

-- Each match as it ends, and again if it is deleted.
CREATE TABLE stich_feed (
    position bigint PRIMARY KEY,
    match_id text COLLATE "C" NOT NULL
);
INSERT INTO stich_feed
SELECT row_number() OVER (ORDER BY ranked, match_id), match_id FROM stich_listings WHERE status = 3;

-- One row. Its lock is held until the commit, so positions become visible in their order, which a
-- sequence's do not.
CREATE TABLE stich_feed_end (
    -- Tells this store's feed from another's.
    identity bigint NOT NULL,
    position bigint NOT NULL
);
INSERT INTO stich_feed_end SELECT (random() * 2 ^ 62)::bigint, count(*) FROM stich_feed;

CREATE FUNCTION stich_add_to_feed() RETURNS trigger LANGUAGE plpgsql SET search_path FROM CURRENT AS $$
BEGIN
    WITH next AS (UPDATE stich_feed_end SET position = position + 1 RETURNING position)
    INSERT INTO stich_feed SELECT position, NEW.match_id FROM next;
    RETURN NULL;
END $$;

-- It runs when its statement holds all its other locks.
CREATE TRIGGER stich_add_to_feed AFTER INSERT OR UPDATE OF due ON stich_heads
FOR EACH ROW WHEN (NEW.due IS NULL) EXECUTE FUNCTION stich_add_to_feed();
