-- When a mail's trace began, which a second copy does not change. NULL: not known.
ALTER TABLE mails ADD COLUMN traced INTEGER;

-- The calendar folder's mark while it is known to lack no file, and when it was last listed.
CREATE TABLE folder (
    mark   INTEGER NOT NULL,
    listed INTEGER
) STRICT;
INSERT INTO folder VALUES (0, NULL);
