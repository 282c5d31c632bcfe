-- One text for both databases: SQLite keeps bytes as they are in a BYTEA column.
-- Times are milliseconds since 1970. A "record" is JSON, which can hold the
-- U+0000 that PostgreSQL's text can't.

-- One row. Every write locks it first, so writes commit in the order of seq.
CREATE TABLE catalog (
  seq           BIGINT NOT NULL,
  locked        INTEGER NOT NULL, -- 1 once a token has existed
  webhook_seq   BIGINT,           -- the last change that was delivered
  webhook_lease BIGINT NOT NULL   -- until when a replica is delivering
);
INSERT INTO catalog (seq, locked, webhook_lease) VALUES (0, 0, 0);

-- facets and search_text are derived from the latest card, by the rules of version "derived".
-- An agent is due for a refresh when patience thousandths of the server's interval have passed since checked_at.
CREATE TABLE agents (
  id            TEXT NOT NULL PRIMARY KEY,
  seq           BIGINT NOT NULL,
  removed       INTEGER NOT NULL,
  derived       INTEGER NOT NULL,
  url_hash      TEXT,
  checked_at    BIGINT,
  patience      BIGINT NOT NULL,
  claimed_until BIGINT NOT NULL DEFAULT 0,
  facets        TEXT NOT NULL,
  search_text   TEXT NOT NULL,
  record        TEXT NOT NULL
);
CREATE UNIQUE INDEX agents_by_seq ON agents (seq);
CREATE INDEX agents_by_derived ON agents (derived);
CREATE INDEX agents_by_url ON agents (url_hash) WHERE url_hash IS NOT NULL;
CREATE INDEX agents_by_refresh ON agents (checked_at, patience, claimed_until) WHERE checked_at IS NOT NULL;

CREATE TABLE revisions (
  agent    TEXT NOT NULL,
  revision INTEGER NOT NULL,
  record   TEXT NOT NULL,
  card     BYTEA NOT NULL,
  PRIMARY KEY (agent, revision)
);

CREATE TABLE changes (
  seq       BIGINT NOT NULL PRIMARY KEY,
  agent     TEXT NOT NULL,
  namespace TEXT NOT NULL,
  kind      TEXT NOT NULL,
  breaking  INTEGER NOT NULL,
  record    TEXT NOT NULL
);
CREATE INDEX changes_by_agent ON changes (agent, seq);
CREATE INDEX changes_by_namespace ON changes (namespace, seq);
CREATE INDEX changes_breaking ON changes (seq) WHERE breaking = 1;
CREATE INDEX changes_purged ON changes (seq) WHERE kind = 'purged';

-- A hash is the SHA-256 of a secret, in hexadecimal.
CREATE TABLE tokens (
  id     TEXT NOT NULL PRIMARY KEY,
  hash   TEXT NOT NULL UNIQUE,
  record TEXT NOT NULL
);

CREATE TABLE sessions (
  hash       TEXT NOT NULL PRIMARY KEY,
  token      TEXT NOT NULL,
  expires_at BIGINT NOT NULL
);
