-- Packs, which hold old appends in a tenth of the room
-- depends: 0015_reporting

-- migrate: apply

-- Citus cannot create a function in a transaction that has changed its shards in parallel.
set local citus.multi_shard_modify_mode = 'sequential';
set local citus.enable_unsafe_triggers = on;

-- Release 2.0.0 would take a packed table for an empty one. Without this name it stores no event.
alter table appends rename column recorded_at to appended_at;

-- The `export` of release 1.0.0 checks no schema, and would leave packs out. It needs this name.
alter table journal_head rename column zone to time_zone;

-- A run of one table's appends. A table's packs start at `seq` 1, and its rows in `appends` go on
-- from them. The time and `hash` are those of the last append, and `previous` is the hash before
-- the first. `records` is a Zstandard frame of their JSON, one to a line.
create table packs (
    table_id text collate "C" not null,
    seq bigint not null check (seq >= 1),
    next_seq bigint not null check (next_seq > seq),
    appended_at timestamptz not null,
    previous bytea not null,
    hash bytea not null,
    records bytea not null,
    primary key (table_id, seq)
);

alter table packs alter column records set storage external;

do $$
begin
    if to_regclass('pg_dist_partition') is not null then
        if exists (select from pg_dist_partition where logicalrelid = 'appends'::regclass) then
            perform create_distributed_table('packs', 'table_id', colocate_with => 'appends');
        end if;
    end if;
end $$;

create trigger append_only before update or delete on packs
    for each row execute function refuse_change();
create trigger never_emptied before truncate on packs execute function refuse_change();

-- Both look only at the packs of the row's own table, which Citus keeps on the same worker.
-- With no sorting, a plan that was made while there were few packs still uses the index.
create function refuse_unless_packed() returns trigger
language plpgsql set enable_sort = off as $$
begin
    if (select next_seq >= old.next_seq from packs
        where table_id = old.table_id and seq <= old.seq order by seq desc limit 1)
       and pg_has_role((select relowner from pg_class where oid = tg_relid), 'usage')
    then
        return null;
    end if;
    raise exception '% is append-only: only its owner may delete, and only what a pack holds',
        tg_table_name;
end $$;

-- The primary key no longer guards a `seq` once it is packed. This runs after the insert, with a
-- new snapshot, so it sees the pack of any row whose deletion let the insert through.
create function refuse_if_packed() returns trigger
language plpgsql set enable_sort = off as $$
begin
    if (select next_seq > new.seq from packs
        where table_id = new.table_id order by seq desc limit 1)
    then
        raise exception 'a pack holds seq % of table %', new.seq, new.table_id
            using errcode = 'unique_violation';
    end if;
    return null;
end $$;

drop trigger append_only on appends;
create trigger append_only before update on appends
    for each row execute function refuse_change();
create trigger deleted_only_if_packed after delete on appends
    for each row execute function refuse_unless_packed();
create trigger not_packed_already after insert on appends
    for each row execute function refuse_if_packed();

-- migrate: rollback
