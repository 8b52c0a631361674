-- What reads work out once about the past, and keep
-- depends: 0008_account_days

-- migrate: apply

-- Reads fill these two, no write touches them, and a rebuild empties them.

-- The postings of each full block of 1,024 entries, grouped by all that the journal is filtered by.
-- A block's transfers may be grouped without the rest. Row 0 marks the block as done.
create table posting_groups (
    only_transfers boolean not null,
    block bigint not null,
    n integer not null,
    currency text collate "C",
    game text collate "C",
    fee_bps integer,
    key_id bigint,
    account text collate "C",
    side text collate "C",
    movement text collate "C",
    is_players boolean,
    total numeric not null,
    -- A bit for each entry of the block, with the first on the right.
    entries bit(1024) not null,
    primary key (only_transfers, block, n)
);

-- Each player's stats over all the days before a Monday.
create table standings_before (
    -- Rebuilds and clock corrections move past days, so each makes a new version.
    version bigint not null,
    currency text collate "C" not null,
    day date not null,
    game text collate "C" not null,
    player text collate "C" not null,
    rounds bigint not null,
    wins bigint not null,
    points bigint not null,
    net numeric not null,
    primary key (version, currency, day, game, player)
);

-- migrate: rollback
