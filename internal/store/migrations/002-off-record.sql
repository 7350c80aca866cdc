-- 1 while the user's latest turn is one that was said with memory off.
ALTER TABLE sessions ADD COLUMN off_record BIGINT NOT NULL DEFAULT 0;
