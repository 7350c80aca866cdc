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
