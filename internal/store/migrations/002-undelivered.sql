-- Set on a record whose block came after its host had stopped waiting.
ALTER TABLE records ADD COLUMN undelivered BIGINT NOT NULL DEFAULT 0;
