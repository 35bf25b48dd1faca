-- Times are nanoseconds since 1970. Events are stored as the bytes that were hashed.

CREATE TABLE stich_events (
    match_id text COLLATE "C" NOT NULL,
    sequence bigint NOT NULL,
    event    bytea NOT NULL,
    PRIMARY KEY (match_id, sequence)
);

-- Where each log ends, and the receipt for that.
CREATE TABLE stich_heads (
    match_id  text COLLATE "C" PRIMARY KEY,
    sequence  bigint NOT NULL,
    hash      bytea NOT NULL,
    signature bytea NOT NULL,
    -- When a server next has to act by itself. NULL once the match is over.
    due       bigint
);
CREATE INDEX stich_heads_due ON stich_heads (due) WHERE due IS NOT NULL;

CREATE TABLE stich_listings (
    match_id text COLLATE "C" PRIMARY KEY,
    listed   boolean NOT NULL,
    status   integer NOT NULL,
    created  bigint NOT NULL,
    -- The order among matches of this status: the end for those that are over, else the creation.
    ranked   bigint NOT NULL,
    summary  bytea NOT NULL
);
CREATE INDEX stich_listings_all ON stich_listings (created, match_id);
CREATE INDEX stich_listings_listed ON stich_listings (created, match_id) WHERE listed;
CREATE INDEX stich_listings_all_by_status ON stich_listings (status, ranked, match_id);
CREATE INDEX stich_listings_listed_by_status ON stich_listings (status, ranked, match_id) WHERE listed;

-- The public keys of the servers' key file.
CREATE TABLE stich_keys (
    public_key bytea PRIMARY KEY
);

-- One row: since when some server has served without a break, and when one last said so.
CREATE TABLE stich_service (
    available_since bigint NOT NULL,
    last_seen       bigint NOT NULL
);
INSERT INTO stich_service VALUES (0, 0);
