-- What a turn's trace can be found by, as hashes: its branch, files, errors and anchors.
-- Like tags, they repeat memories.details and come and go with their row.
CREATE TABLE clues (
    scope TEXT NOT NULL,
    clue  BIGINT NOT NULL,
    at    BIGINT NOT NULL,
    num   BIGINT NOT NULL,
    PRIMARY KEY (scope, clue, at, num)
) WITHOUT ROWID;

-- The salts of a project's anchors. An import or a merge can bring more than one.
CREATE TABLE salts (
    scope TEXT NOT NULL,
    salt  TEXT NOT NULL,
    PRIMARY KEY (scope, salt)
);

-- What is in view is worked out from the few records that showed something, however long the session.
CREATE INDEX records_shown ON records (author, session, id) WHERE kind <> 'hits' OR tokens > 0;

-- Imported turns had no session to be listed under.
INSERT INTO sessions (author, id, scope, parent, seed_length, created_at, last_turn_at, captured, ended, live_at, dream_at)
SELECT author, session, MAX(scope), '', 0, MIN(created_at), MAX(created_at), 0, 0, 0, 0 FROM memories
WHERE is_turn = 1 AND session <> '' GROUP BY author, session
ON CONFLICT (author, id) DO NOTHING;

-- A long answer had a vector of its start alone, and is embedded again in pieces.
DELETE FROM vectors WHERE num IN (SELECT num FROM memories WHERE speaker = 'assistant' AND LENGTH(content) > 500);
DELETE FROM state WHERE name LIKE 'embedded:%';

-- A handover starts from the latest sessions, among thousands.
CREATE INDEX sessions_by_activity ON sessions (author, scope, (CASE WHEN last_turn_at > 0 THEN last_turn_at ELSE created_at END) DESC, id);
