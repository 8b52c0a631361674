-- Clock corrections, and recovery after a restore
-- depends: 0005_collusion

-- migrate: apply

-- The entries between `after_entry` and `entry` were misdated, and count at the time of `entry`.
create table clock_corrections (
    entry bigint primary key,
    after_entry bigint not null,
    recorded_at timestamptz not null
);

-- While the ledger is in recovery: the last entry that was restored.
alter table journal_head add column restored_through bigint;

-- What was refused during a recovery, and may only have come early. It is not part of the log.
create table provisional_refusals (
    number bigint generated always as identity,
    transfer_id text collate "C" not null,
    posted_by text collate "C" not null,
    record bytea not null,
    primary key (transfer_id, posted_by)
);

-- migrate: rollback
