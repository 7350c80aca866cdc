-- One text for both databases: PostgreSQL reads BLOB as BYTEA and INTEGER as BIGINT, and gives TEXT the "C" collation.
-- Times are Unix milliseconds, with 0 for none. Truth values are 0 and 1.

-- One row, locked by every write.
CREATE TABLE head (
    id       BIGINT PRIMARY KEY,
    format   BIGINT NOT NULL,
    change   BIGINT NOT NULL,
    last_num BIGINT NOT NULL,
    log_seq  BIGINT NOT NULL,
    log_hash BLOB,
    epoch    TEXT NOT NULL
);
INSERT INTO head VALUES (1, 1, 0, 0, 0, NULL, '');

CREATE TABLE state (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
);

CREATE TABLE projects (
    id         TEXT PRIMARY KEY,
    name       TEXT NOT NULL,
    created_at BIGINT NOT NULL
);

-- Each account has its own marks, so nobody else decides where its folders' notes go.
CREATE TABLE marks (
    account TEXT NOT NULL,
    mark    TEXT NOT NULL,
    project TEXT NOT NULL,
    PRIMARY KEY (account, mark)
);
CREATE INDEX marks_by_project ON marks (project, account);

CREATE TABLE accounts (
    name       TEXT PRIMARY KEY,
    operator   BIGINT NOT NULL,
    disabled   BIGINT NOT NULL,
    created_at BIGINT NOT NULL
);

CREATE TABLE tokens (
    id         TEXT PRIMARY KEY,
    hash       BLOB NOT NULL UNIQUE,
    account    TEXT NOT NULL,
    label      TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    revoked_at BIGINT NOT NULL
);

CREATE TABLE members (
    account TEXT NOT NULL,
    project TEXT NOT NULL,
    role    TEXT NOT NULL,
    PRIMARY KEY (account, project)
);
CREATE INDEX members_by_project ON members (project);

-- The writes that clients have delivered, so that one sent again is not done again.
CREATE TABLE receipts (
    account TEXT NOT NULL,
    id      TEXT NOT NULL,
    PRIMARY KEY (account, id)
);

CREATE TABLE memories (
    num           INTEGER PRIMARY KEY,
    id            TEXT NOT NULL UNIQUE,
    scope         TEXT NOT NULL,
    reader        TEXT NOT NULL,
    is_turn       BIGINT NOT NULL,
    level         TEXT NOT NULL,
    status        TEXT NOT NULL,
    pinned        BIGINT NOT NULL,
    flagged       BIGINT NOT NULL,
    importance    BIGINT NOT NULL,
    writer        TEXT NOT NULL,
    author        TEXT NOT NULL,
    session       TEXT NOT NULL,
    speaker       TEXT NOT NULL,
    position      BIGINT NOT NULL,
    fact_key      TEXT,
    fingerprint   TEXT,
    superseded_by TEXT,
    created_at    BIGINT NOT NULL,
    updated_at    BIGINT NOT NULL,
    stated_at     BIGINT NOT NULL,
    superseded_at BIGINT NOT NULL,
    used_at       BIGINT NOT NULL,
    uses          BIGINT NOT NULL,
    change        BIGINT NOT NULL,
    salt          BLOB NOT NULL,
    analyser      BIGINT NOT NULL,
    terms         BLOB,
    details       TEXT NOT NULL,
    content       TEXT NOT NULL
);
CREATE INDEX memories_by_change ON memories (scope, reader, is_turn, change);
-- The columns after created_at let counts and the search for the coldest notes do without the rows.
CREATE INDEX memories_by_level ON memories (scope, level, status, created_at, num, reader, pinned, used_at, uses);
CREATE INDEX memories_by_session ON memories (session, is_turn, position);
CREATE INDEX memories_by_key ON memories (fact_key, scope, reader) WHERE fact_key IS NOT NULL;
CREATE INDEX memories_by_fingerprint ON memories (fingerprint, scope, reader) WHERE fingerprint IS NOT NULL;
CREATE INDEX memories_by_successor ON memories (superseded_by) WHERE superseded_by IS NOT NULL;
CREATE INDEX memories_pinned ON memories (scope, status, pinned) WHERE pinned = 1;
CREATE INDEX memories_flagged ON memories (scope, status, flagged) WHERE flagged = 1;

-- Tags and labels again, from memories.details, to filter by, and to count without reading the memories.
CREATE TABLE tags (
    num      BIGINT NOT NULL,
    is_label BIGINT NOT NULL,
    scope    TEXT NOT NULL,
    value    TEXT NOT NULL,
    reader   TEXT NOT NULL,
    level    TEXT NOT NULL,
    status   TEXT NOT NULL,
    PRIMARY KEY (num, is_label, value)
);
CREATE INDEX tags_by_value ON tags (is_label, scope, value, reader, level, status, num);

-- Kept by every write, since counting rows would make a write slower as the store grows.
CREATE TABLE counts (
    scope  TEXT NOT NULL,
    reader TEXT NOT NULL,
    level  TEXT NOT NULL,
    status TEXT NOT NULL,
    total  BIGINT NOT NULL,
    PRIMARY KEY (scope, reader, level, status)
);

-- Memories that left a shelf. Indexes catch up from it, and it keeps an import or a backfill
-- from bringing back what was removed.
CREATE TABLE departures (
    id         TEXT NOT NULL,
    num        BIGINT NOT NULL,
    scope      TEXT NOT NULL,
    reader     TEXT NOT NULL,
    is_turn    BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    action     TEXT NOT NULL,
    change     BIGINT NOT NULL
);
CREATE INDEX departures_by_change ON departures (scope, reader, is_turn, change);
CREATE INDEX departures_by_id ON departures (id);

CREATE TABLE vectors (
    num     BIGINT NOT NULL,
    scope   TEXT NOT NULL,
    reader  TEXT NOT NULL,
    is_turn BIGINT NOT NULL,
    model   TEXT NOT NULL,
    change  BIGINT NOT NULL,
    vector  BLOB NOT NULL,
    PRIMARY KEY (num, model)
);
CREATE INDEX vectors_by_change ON vectors (scope, reader, is_turn, change);

CREATE TABLE log (
    seq     INTEGER PRIMARY KEY,
    at      BIGINT NOT NULL,
    action  TEXT NOT NULL,
    writer  TEXT NOT NULL,
    author  TEXT NOT NULL,
    session TEXT NOT NULL,
    subject TEXT NOT NULL,
    scope   TEXT NOT NULL,
    reader  TEXT NOT NULL,
    digest  BLOB,
    hash    BLOB NOT NULL
);

CREATE TABLE sessions (
    author       TEXT NOT NULL,
    id           TEXT NOT NULL,
    scope        TEXT NOT NULL,
    parent       TEXT NOT NULL,
    seed_length  BIGINT NOT NULL,
    created_at   BIGINT NOT NULL,
    last_turn_at BIGINT NOT NULL,
    captured     BIGINT NOT NULL,
    switched_on  BIGINT,
    ended        BIGINT NOT NULL,
    live_at      BIGINT NOT NULL,
    dream_at     BIGINT NOT NULL,
    PRIMARY KEY (author, id)
);

CREATE TABLE records (
    id         TEXT PRIMARY KEY,
    author     TEXT NOT NULL,
    session    TEXT NOT NULL,
    scope      TEXT NOT NULL,
    kind       TEXT NOT NULL,
    at         BIGINT NOT NULL,
    compaction BIGINT NOT NULL,
    tokens     BIGINT NOT NULL,
    shown      TEXT NOT NULL,
    retired    TEXT NOT NULL,
    details    TEXT NOT NULL
);
CREATE INDEX records_by_session ON records (author, session, id);

-- Background work that waits for a model. Like a report, it holds ids and never text.
CREATE TABLE jobs (
    id         TEXT PRIMARY KEY,
    author     TEXT NOT NULL,
    session    TEXT NOT NULL,
    scope      TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    due_at     BIGINT NOT NULL,
    details    TEXT NOT NULL
);
CREATE INDEX jobs_by_due ON jobs (author, due_at);
CREATE INDEX jobs_by_session ON jobs (author, session);

CREATE TABLE reports (
    id      TEXT PRIMARY KEY,
    author  TEXT NOT NULL,
    scope   TEXT NOT NULL,
    kind    TEXT NOT NULL,
    details TEXT NOT NULL
);
CREATE INDEX reports_by_author ON reports (author, id);

-- The day is a date in the account's time zone.
CREATE TABLE spend (
    author TEXT NOT NULL,
    day    TEXT NOT NULL,
    tokens BIGINT NOT NULL,
    calls  BIGINT NOT NULL,
    PRIMARY KEY (author, day)
);
