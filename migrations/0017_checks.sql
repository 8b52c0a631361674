-- The time of the last good check
-- depends: 0016_packs

-- migrate: apply

-- Only a metric reads it. Before the first check it counts from now, so that the alert also
-- notices a check that never runs.
create table last_check (
    only_row boolean primary key default true check (only_row),
    passed_at timestamptz not null default now()
);

insert into last_check default values;

-- migrate: rollback
