-- One table of progress for all background projections, and their new tables
-- depends: 0013_funds

-- migrate: apply

-- Each projection's rows count the entries through `entry`. Version 0 is one that must start again.
create table projections (
    name text primary key,
    version integer not null check (version >= 0),
    entry bigint not null check (entry >= 0)
) with (fillfactor = 10);

-- The sums that there are go on from where they were. The service fills the rest.
insert into projections select unnest(array['days', 'standings']), 1, entry from rollups_head;
insert into projections
    select unnest(array['posting_groups', 'reporting', 'months', 'active_players', 'collusion']), 1, 0;

-- Release 2.0.0 left rows of zeros on the days that a clock correction emptied.
update projections set version = 0 where name = 'days' and exists (table clock_corrections);

drop table rollups_head, standings_before, posting_groups, collusion_days;

-- The journal's filters no longer use them, and each commit paid for them.
drop index entries_by_game, entries_by_key, entries_of_transfers;

create index player_counts_by_day on player_counts (day);

-- Each player's stats for all time, and for each finished month. There, `day` is the month's last
-- with an entry.
create table standings (
    currency text collate "C" not null,
    game text collate "C" not null,
    player text collate "C" not null,
    rounds bigint not null,
    wins bigint not null,
    points bigint not null,
    net numeric not null,
    primary key (currency, game, player)
) with (fillfactor = 70);

create table player_months (
    day date not null,
    like standings,
    primary key (day, currency, game, player)
);

with moved as (delete from player_days where day = '9999-01-01' returning *)
insert into standings select currency, game, player, rounds, wins, points, net from moved;

-- The postings of each block of 1,024 entries, grouped by all that the journal is filtered by.
create table posting_groups (
    block bigint not null,
    key_id bigint not null,
    day date not null,
    fee_bps integer not null,
    currency text collate "C" not null,
    game text collate "C" not null,
    account text collate "C" not null,
    side text collate "C" not null,
    movement text collate "C" not null,
    total numeric not null,
    -- A bit for each entry of the block, with the first on the right.
    entries bit(1024) not null,
    primary key (block, day, currency, game, fee_bps, key_id, account, side, movement)
);

create index posting_groups_by_day on posting_groups (day);

-- What the `reporting` views may show of each entry that moves money or settles a round.
create table entry_facts (
    entry bigint primary key check (entry >= 1),
    recorded_at timestamptz not null,
    stake bigint,
    round bigint,
    undoes bigint,
    ends bigint,
    -- Of the version of a round that this entry makes, if that stands.
    fee bigint,
    day date not null,
    -- 1 if it adds a round to the stats of the players who are `seated`, and -1 if it takes one.
    rounds smallint not null,
    outcome text collate "C",
    currency text collate "C" not null,
    table_id text collate "C",
    game text collate "C",
    -- A transfer's type.
    transfer text collate "C",
    provider text,
    seated text[] collate "C",
    -- One of each for every posting. Codes are joined by commas, in a third of an array's room.
    accounts text collate "C" not null,
    reasons text collate "C" not null,
    players text[] collate "C",
    funds text[] collate "C",
    amounts bigint[]
);

-- Rows are in the order of their times.
create index entry_facts_by_time on entry_facts using brin (recorded_at)
    with (pages_per_range = 32, autosummarize = on);
create index entry_facts_by_day on entry_facts (day, entry);
create index entry_facts_of_transfers on entry_facts (day) where transfer is not null;
create index entry_facts_undoing on entry_facts (undoes) where undoes is not null;
create index entry_facts_ending on entry_facts (ends) where ends is not null;

-- The series, by hour and by day. Game '' and stake 0 are what happened at no table.
create table activity (
    start timestamptz not null,
    stake bigint not null,
    rounds bigint not null,
    day date not null,
    currency text collate "C" not null,
    step text collate "C" not null,
    game text collate "C" not null,
    fees numeric not null,
    deposits numeric not null,
    withdrawals numeric not null,
    bonuses numeric not null,
    primary key (currency, step, start, day, game, stake)
) with (fillfactor = 90);

create index activity_by_day on activity (day);

-- How many played in each finished step: in all, and in each game or stake that `name` gives.
create table active_players (
    start timestamptz not null,
    players bigint not null,
    day date not null,
    currency text collate "C" not null,
    step text collate "C" not null,
    grouped_by text collate "C" not null,
    name text collate "C" not null,
    primary key (currency, step, grouped_by, start, day, name)
);

create index active_players_by_day on active_players (day);

-- The collusion report's evidence of recent days: the `players` or the `pairs` of each part, as
-- JSON that is packed like a record of the log.
create table collusion_days (
    day date not null,
    part smallint not null,
    currency text collate "C" not null,
    kind text collate "C" not null,
    items bytea not null,
    primary key (day, currency, kind, part)
);

alter table collusion_days alter column items set storage external;

-- migrate: rollback
