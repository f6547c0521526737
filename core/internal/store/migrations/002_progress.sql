-- The newest change of the series that the tool has been given.
ALTER TABLE writes ADD COLUMN change INTEGER NOT NULL DEFAULT 0;
UPDATE writes SET change = (SELECT coalesce(max(v.change), 0) FROM versions v WHERE v.series = writes.series AND v.state = 'accepted')
WHERE due IS NULL;

-- The messages that were taken from a file that is still in the drop folder.
CREATE TABLE dropped (
    file  TEXT NOT NULL,
    stamp TEXT NOT NULL,    -- tells the file from a later one of the same name
    next  INTEGER NOT NULL, -- the offset past the message
    mail  INTEGER NOT NULL, -- 0: it could not be had, and fault says why
    fault TEXT NOT NULL,
    PRIMARY KEY (file, next)
) STRICT;

-- Accidents that were put right, and of which the user should hear.
CREATE TABLE mishaps (
    time INTEGER NOT NULL,
    text TEXT NOT NULL
) STRICT;
