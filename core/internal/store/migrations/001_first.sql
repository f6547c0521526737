-- Times are Unix milliseconds. Days are YYYY-MM-DD.

CREATE TABLE mails (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    trace    TEXT NOT NULL,
    digest   TEXT NOT NULL UNIQUE,
    way      TEXT NOT NULL,
    source   TEXT NOT NULL,
    received INTEGER NOT NULL,
    state    TEXT NOT NULL,
    attempts INTEGER NOT NULL DEFAULT 0,
    due      INTEGER NOT NULL,
    error    TEXT NOT NULL DEFAULT '',
    sender   TEXT NOT NULL DEFAULT '',
    subject  TEXT NOT NULL DEFAULT '',
    warnings TEXT NOT NULL DEFAULT '[]'
) STRICT;
CREATE INDEX mails_by_state ON mails (state, due);

-- Apart from mails, so that a change of state does not rewrite megabytes.
CREATE TABLE mail_bytes (
    mail INTEGER PRIMARY KEY REFERENCES mails,
    raw  BLOB NOT NULL
) STRICT;

CREATE TABLE mail_texts (
    mail INTEGER PRIMARY KEY REFERENCES mails,
    text TEXT NOT NULL
) STRICT;

CREATE TABLE cursors (
    tool   TEXT PRIMARY KEY,
    cursor BLOB
) STRICT;

CREATE TABLE series (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    uid       TEXT NOT NULL UNIQUE,
    owner     TEXT NOT NULL DEFAULT '',
    live      INTEGER NOT NULL DEFAULT 0,
    repeats   INTEGER NOT NULL DEFAULT 0,
    revision  INTEGER NOT NULL DEFAULT 0,
    notes     TEXT NOT NULL DEFAULT '{}',
    notes_due INTEGER,
    -- Digests of the calendar file as last written, and as about to be.
    file      TEXT NOT NULL DEFAULT '',
    next_file TEXT NOT NULL DEFAULT ''
) STRICT;
CREATE INDEX series_that_repeat ON series (id) WHERE repeats;
CREATE INDEX series_by_notes_due ON series (notes_due) WHERE notes_due IS NOT NULL;

-- A series is what its accepted versions fold to. None is ever deleted.
CREATE TABLE versions (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    series     INTEGER NOT NULL REFERENCES series,
    mail       INTEGER REFERENCES mails, -- NULL: the user made it
    state      TEXT NOT NULL,
    reason     TEXT NOT NULL,
    epoch      INTEGER NOT NULL,
    event      BLOB NOT NULL,            -- an Event of the plugin protocol
    uid        TEXT NOT NULL,
    day        TEXT NOT NULL,
    former_day TEXT NOT NULL,
    -- Versions accepted together share a change, and are undone together.
    change     INTEGER NOT NULL
) STRICT;
CREATE INDEX versions_by_series ON versions (series);
CREATE INDEX versions_by_mail ON versions (mail);
CREATE INDEX versions_by_uid ON versions (uid);
CREATE INDEX versions_by_day ON versions (day);
CREATE INDEX versions_by_former_day ON versions (former_day);
CREATE INDEX versions_waiting ON versions (series) WHERE state = 'waiting';

CREATE TABLE writers (tool TEXT PRIMARY KEY) STRICT;

-- What each write tool has made of each series. due is set while it is behind.
CREATE TABLE writes (
    series   INTEGER NOT NULL REFERENCES series,
    tool     TEXT NOT NULL REFERENCES writers ON DELETE CASCADE,
    due      INTEGER,
    attempts INTEGER NOT NULL DEFAULT 0,
    error    TEXT NOT NULL DEFAULT '',
    receipt  BLOB,
    conflict TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (series, tool)
) STRICT;
CREATE INDEX writes_by_due ON writes (tool, due) WHERE due IS NOT NULL;

CREATE TABLE senders (
    pattern  TEXT PRIMARY KEY,
    standing TEXT NOT NULL
) STRICT;

CREATE TABLE tokens (
    name  TEXT PRIMARY KEY,
    token TEXT NOT NULL
) STRICT;
