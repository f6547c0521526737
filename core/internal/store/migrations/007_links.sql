-- link is the address in a mail that a part tool is there to fetch, and has not.
-- consent is the address that the user has asked for.
ALTER TABLE mails ADD COLUMN link TEXT NOT NULL DEFAULT '';
ALTER TABLE mails ADD COLUMN consent TEXT NOT NULL DEFAULT '';
