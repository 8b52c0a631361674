-- Rollups that follow the journal, and what instances tell each other
-- depends: 0009_read_caches

-- migrate: apply

-- The rollups by day count the entries through this one. Whoever locks this row may add more.
create table rollups_head (
    only_row boolean primary key default true check (only_row),
    entry bigint not null
) with (fillfactor = 10);

insert into rollups_head (entry) select entry from journal_head;

-- What the latest batches changed, for the caches of other instances. It is safe to empty.
create table recent_batches (
    -- How many entries and refusals the journal had after the batch.
    length bigint primary key,
    changes bytea not null
);

alter table recent_batches alter column changes set storage main;

-- A volatile function has a snapshot of its own. So a statement that has waited for the journal's
-- lock sees here what was committed while it waited.
create function batches_after(known bigint, most integer) returns bytea[]
language plpgsql volatile strict as $$
begin
    return array(select changes from recent_batches where length > known order by length limit most);
end $$;

-- migrate: rollback
