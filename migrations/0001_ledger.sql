-- The log, its projections and the API keys
-- depends:

-- migrate: apply

-- Play: everything here has the table's id first in every key, and no foreign key to the money
-- below, so that Citus can spread it. Ids collate as "C", which no system upgrade can reorder.

-- The log of play: a run of one table's events with their rulings, chained by table.
-- Here and in the journal, a record is JSON, in a Zstandard frame unless it is short.
create table appends (
    table_id text collate "C" not null,
    seq bigint not null check (seq >= 1),
    next_seq bigint not null check (next_seq > seq),
    recorded_at timestamptz not null,
    hash bytea not null,
    record bytea not null,
    primary key (table_id, seq)
) with (toast_tuple_target = 8160);

-- It is compressed already, and stays in its row as long as that fits a page.
alter table appends alter column record set storage external;

create table tables (
    table_id text collate "C" primary key,
    game text not null,
    stake bigint not null,
    currency text collate "C" not null,
    score_only boolean not null,
    opened_by text not null,
    opened_at timestamptz not null,
    closed boolean not null
);

create index tables_open on tables (table_id) where not closed;
create index tables_by_game on tables (game, table_id);

-- Everyone who has sat at a table, with the net that their seat no longer carries.
create table table_players (
    table_id text collate "C" not null,
    player text collate "C" not null,
    banked numeric,
    primary key (table_id, player)
);

create index table_players_by_player on table_players (player, table_id);

-- A table's state between rounds, now and then, so that loading it replays only a few.
create table snapshots (
    table_id text collate "C" not null,
    next_seq bigint not null,
    state bytea not null,
    primary key (table_id, next_seq)
);

-- One row for each version of a round: its events are first_seq to seq. The two amounts are as
-- it left them, and null at a score-only table.
create table rounds (
    table_id text collate "C" not null,
    round bigint not null,
    seq bigint not null,
    first_seq bigint not null,
    append_seq bigint not null,
    lowest_stack bigint check (lowest_stack >= 0),
    pot bigint check (pot >= 0),
    primary key (table_id, round, seq)
);

create table pot_moves (
    table_id text collate "C" not null,
    seq bigint not null,
    move bytea not null,
    primary key (table_id, seq)
);

-- Money: one journal, on one server.

-- The log of money. Each entry carries its currency's six totals as it leaves them.
create table entries (
    entry bigint primary key check (entry >= 1),
    recorded_at timestamptz not null unique,
    round bigint,
    undoes bigint check (undoes < entry),
    wallet bigint not null check (wallet >= 0),
    stack bigint not null check (stack >= 0),
    pot bigint not null check (pot >= 0),
    fees bigint not null check (fees >= 0),
    cashier bigint not null,
    adjustments bigint not null,
    currency text collate "C" not null,
    game text collate "C",
    table_id text collate "C",
    transfer_id text collate "C",
    flags text[],
    hash bytea not null,
    record bytea not null,
    constraint money_is_conserved check (wallet + stack + pot + fees + cashier + adjustments = 0)
);

create index entries_by_currency on entries (currency, entry);
create index entries_by_game on entries (game, entry) where game is not null;
create index entries_by_round on entries (table_id, round, entry) where table_id is not null;
create index entries_of_transfers on entries (entry) where transfer_id is not null;
create index entries_flagged on entries (entry) where flags is not null;
create unique index entries_transfer_once on entries (transfer_id) where transfer_id is not null;
create unique index entries_undone_once on entries (undoes) where undoes is not null;

-- Refused transfers are links in the same chain, between one entry and the next.
create table refusals (
    number bigint primary key check (number >= 1),
    after_entry bigint not null,
    transfer_id text collate "C" not null unique,
    hash bytea not null,
    record bytea not null
);

-- The end of that chain. Whoever locks this row may move money.
create table journal_head (
    only_row boolean primary key default true check (only_row),
    entry bigint not null default 0,
    refusals bigint not null default 0,
    hash bytea not null default decode(repeat('00', 32), 'hex'),
    recorded_at timestamptz not null default 'epoch',
    -- The zone whose midnights cut the rollups below.
    zone text not null default 'Asia/Ho_Chi_Minh',
    -- Counts rebuilds, so that running services know to forget what they have cached.
    rebuilds bigint not null default 0
) with (fillfactor = 10);

insert into journal_head default values;

create table players (
    player text collate "C" not null,
    currency text collate "C" not null,
    primary key (player, currency)
);

create index players_by_currency on players (currency, player);

-- A player's balances after each entry that touches them. The last row is today's.
create table balances (
    entry bigint not null,
    wallet bigint not null check (wallet >= 0),
    in_play bigint not null check (in_play >= 0),
    currency text collate "C" not null,
    player text collate "C" not null,
    primary key (player, currency, entry)
);

-- Rollups by day. Player '' is everyone together, and game '' is what happened at no table.
-- Day 9999-01-01 is all time, for the leaderboard, and has only the last four sums.
-- Sums are numeric because a day's turnover, unlike a balance, has no bound.
create table player_days (
    currency text collate "C" not null,
    player text collate "C" not null,
    day date not null,
    game text collate "C" not null,
    deposits numeric not null,
    withdrawals numeric not null,
    won numeric not null,
    lost numeric not null,
    pot numeric not null,
    fees numeric not null,
    adjustments numeric not null,
    rounds bigint not null,
    wins bigint not null,
    points bigint not null,
    net numeric not null,
    primary key (player, currency, day, game)
) with (fillfactor = 70);

create index player_days_by_day on player_days (day, currency, player);

-- How often a player held each cuoc, or committed each fault.
create table player_counts (
    currency text collate "C" not null,
    player text collate "C" not null,
    day date not null,
    game text collate "C" not null,
    kind text collate "C" not null,
    name text collate "C" not null,
    count bigint not null,
    primary key (player, currency, day, game, kind, name)
) with (fillfactor = 80);

create table fee_days (
    currency text collate "C" not null,
    day date not null,
    game text collate "C" not null,
    bps integer not null,
    fees numeric not null,
    primary key (currency, day, game, bps)
) with (fillfactor = 10);

create table api_keys (
    id bigint generated always as identity primary key,
    name text not null,
    role text not null,
    hash bytea not null unique,
    created_at timestamptz not null default now(),
    revoked_at timestamptz
);

-- Sign-ins to the console. Each stands in for its key, and ends when the key is revoked.
create table sessions (
    hash bytea primary key,
    key_id bigint not null references api_keys on delete cascade,
    expires_at timestamptz not null
);

create index sessions_by_expiry on sessions (expires_at);

create function refuse_change() returns trigger language plpgsql as $$
begin
    raise exception '% is append-only: % is not allowed', tg_table_name, tg_op;
end $$;

-- By row, because statement triggers never fire on a table that Citus has spread.
create trigger append_only before update or delete on appends
    for each row execute function refuse_change();
create trigger append_only before update or delete on entries
    for each row execute function refuse_change();
create trigger append_only before update or delete on refusals
    for each row execute function refuse_change();
create trigger never_emptied before truncate on appends execute function refuse_change();
create trigger never_emptied before truncate on entries execute function refuse_change();
create trigger never_emptied before truncate on refusals execute function refuse_change();

-- migrate: rollback
