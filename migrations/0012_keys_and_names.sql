-- Keys that expire, and who changed a name
-- depends: 0011_reconciling

-- migrate: apply

-- Release 2.0.0 would accept an expired key, and show a packed table as empty. `sessions` has this
-- name too, which makes that release's search for a key ambiguous. So it answers nobody.
alter table api_keys add column expires_at timestamptz;

-- Who set or erased a display name, and when. It never holds the name. A rebuild keeps it.
create table name_changes (
    player text collate "C" not null,
    -- Counts one player's changes, from 1.
    number integer not null,
    recorded_at timestamptz not null,
    change text not null check (change in ('set', 'erased')),
    posted_by text not null,
    key_id bigint not null,
    -- The file of opening balances that gave the name.
    file text,
    primary key (player, number)
);

-- For the lists of frozen, excluded and closed players.
create index accounts_statuses_by_player on accounts (player, entry) where sets_status;

-- migrate: rollback
