-- The dates that a reader weighed and left out, as a Result of the plugin protocol.
ALTER TABLE mail_texts ADD COLUMN suggestions BLOB;
-- The user has seen what went wrong with the mail.
ALTER TABLE mails ADD COLUMN dismissed INTEGER NOT NULL DEFAULT 0;

-- The version's event with the corrections that the user made on accepting it.
ALTER TABLE versions ADD COLUMN corrected BLOB;

-- No occurrence comes before first_day, and words are what a search looks in.
-- The ledger works both out with last_day.
ALTER TABLE series ADD COLUMN first_day TEXT NOT NULL DEFAULT '';
ALTER TABLE series ADD COLUMN words TEXT NOT NULL DEFAULT '';
DROP INDEX series_by_last_day;
UPDATE series SET last_day = '?';
CREATE INDEX series_by_last_day ON series (last_day, first_day);

-- The user's latest actions, each with what it takes to undo it.
CREATE TABLE steps (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    summary TEXT NOT NULL,
    marks   TEXT NOT NULL,
    undone  INTEGER NOT NULL DEFAULT 0
) STRICT;
