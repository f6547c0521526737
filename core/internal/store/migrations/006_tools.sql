-- What a tool with state = true left. It is not shown to another plugin.
CREATE TABLE states (
    tool   TEXT PRIMARY KEY,
    plugin TEXT NOT NULL,
    state  BLOB
) STRICT;

-- The tools on the notify and digest hooks.
CREATE TABLE listeners (
    tool     TEXT NOT NULL,
    hook     TEXT NOT NULL,
    served   INTEGER NOT NULL, -- a digest: when it was last sent, or first known
    rested   INTEGER,          -- notify: when strangers' notices have their whole allowance again
    attempts INTEGER NOT NULL DEFAULT 0,
    due      INTEGER,
    error    TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (tool, hook)
) STRICT;

-- The notices that each notify tool has yet to get.
CREATE TABLE outbox (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    tool    TEXT NOT NULL,
    time    INTEGER NOT NULL,
    doubted INTEGER NOT NULL, -- a stranger's mail caused it
    subject INTEGER NOT NULL, -- the id of a waiting version, a series or a mail
    notice  BLOB NOT NULL     -- a Call of the plugin protocol, with one Notice
) STRICT;
CREATE INDEX outbox_by_tool ON outbox (tool, doubted, id);

-- The parts that the user was told are failing.
CREATE TABLE alarms (
    part   TEXT PRIMARY KEY,
    detail TEXT NOT NULL
) STRICT;

-- Where serve last offered the page.
CREATE TABLE page (url TEXT NOT NULL) STRICT;
INSERT INTO page VALUES ('');

-- fingerprint is that of the settings and rules that the tool last wrote under.
-- The rest is its entry that says what waits.
ALTER TABLE writers ADD COLUMN fingerprint TEXT NOT NULL DEFAULT '';
ALTER TABLE writers ADD COLUMN entry_uid TEXT NOT NULL DEFAULT '';
ALTER TABLE writers ADD COLUMN entry_shown TEXT NOT NULL DEFAULT '';
ALTER TABLE writers ADD COLUMN entry_receipt BLOB;

-- The tool may have the series on its calendar.
ALTER TABLE writes ADD COLUMN offered INTEGER NOT NULL DEFAULT 0;
UPDATE writes SET offered = 1;
