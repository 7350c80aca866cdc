-- The versions of one fact share a line, whose head is the latest. It repeats memories.superseded_by,
-- so that the current version is one step from any other.
CREATE TABLE versions (
    id      TEXT PRIMARY KEY,
    line    TEXT NOT NULL,
    is_head BIGINT NOT NULL
);
CREATE INDEX versions_heads ON versions (line) WHERE is_head = 1;

INSERT INTO versions
WITH RECURSIVE chain (id, line) AS (
    SELECT id, id FROM memories
    WHERE superseded_by IS NULL AND id IN (SELECT superseded_by FROM memories WHERE superseded_by IS NOT NULL)
    UNION ALL
    SELECT memories.id, chain.line FROM memories JOIN chain ON memories.superseded_by = chain.id
)
SELECT id, line, CASE WHEN id = line THEN 1 ELSE 0 END FROM chain;
