-- The servers that are told of each append.
ALTER TABLE stich_heads ADD COLUMN followers bigint[];
