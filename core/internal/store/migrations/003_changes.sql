-- Why a version waits or was ignored, as a JSON list of codes. doubted: its sender did not pass.
ALTER TABLE versions ADD COLUMN codes TEXT NOT NULL DEFAULT '';
ALTER TABLE versions ADD COLUMN doubted INTEGER NOT NULL DEFAULT 0;
-- The change that a version was inferred from, as a Result of the plugin
-- protocol, and the ids of other series that it may have meant.
ALTER TABLE versions ADD COLUMN inferred BLOB;
ALTER TABLE versions ADD COLUMN others TEXT NOT NULL DEFAULT '';

-- So far, a reason that is not the event's own was the only sign of doubt.
UPDATE versions SET doubted = 1
WHERE state != 'accepted' AND reason != '' AND instr(event, CAST(reason AS BLOB)) = 0
    AND mail IN (SELECT id FROM mails WHERE way != 'handed');
UPDATE versions SET codes = iif(doubted, '["sender_doubt"]', '["reader_doubt"]')
WHERE state IN ('waiting', 'rejected') AND reason != '';

-- No occurrence comes after last_day. '?' sorts after every day, and stands
-- until the ledger has worked it out.
ALTER TABLE series ADD COLUMN last_day TEXT NOT NULL DEFAULT '?';
DROP INDEX series_that_repeat;
CREATE INDEX series_that_repeat ON series (last_day) WHERE repeats;
CREATE INDEX series_by_last_day ON series (last_day);
CREATE INDEX series_removed ON series (last_day) WHERE revision > 0 AND NOT live;
CREATE INDEX versions_rejected ON versions (series) WHERE state = 'rejected';
CREATE INDEX mails_troubled ON mails (id) WHERE error != '' OR warnings != '[]';

-- A mail's own Message-ID, and those that it refers to.
CREATE TABLE threads (
    message_id TEXT NOT NULL,
    mail       INTEGER NOT NULL REFERENCES mails,
    PRIMARY KEY (message_id, mail)
) STRICT, WITHOUT ROWID;
