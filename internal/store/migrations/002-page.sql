-- Each time that a person switched a session's memory on or off.
CREATE TABLE switches (
    author      TEXT NOT NULL,
    session     TEXT NOT NULL,
    at          BIGINT NOT NULL,
    switched_on BIGINT NOT NULL,
    PRIMARY KEY (author, session, at)
);

-- A person's word on an entry that a model was shown. It outlasts the recall record, and goes with the memory.
CREATE TABLE ratings (
    memory  TEXT NOT NULL,
    author  TEXT NOT NULL,
    record  TEXT NOT NULL,
    at      BIGINT NOT NULL,
    details TEXT NOT NULL,
    PRIMARY KEY (memory, author, record)
);

-- The tokens that no recall record counts, by project. The day is as in spend.
CREATE TABLE costs (
    author  TEXT NOT NULL,
    day     TEXT NOT NULL,
    scope   TEXT NOT NULL,
    purpose TEXT NOT NULL,
    tokens  BIGINT NOT NULL,
    PRIMARY KEY (author, day, scope, purpose)
);

-- The notes that can fade, in the order of store.ColdestFirst. The columns after num let that search do without the rows.
CREATE INDEX memories_coldest ON memories
    (scope, status, (used_at + (CASE WHEN uses > 20 THEN 20 ELSE uses END) * 604800000), num, used_at, uses, reader, level)
    WHERE is_turn = 0 AND pinned = 0;
