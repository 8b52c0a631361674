-- Account controls, pending payments, house accounts and approvals
-- depends: 0001_ledger

-- migrate: apply

-- Citus cannot create a function in a transaction that has changed its shards in parallel.
set local citus.multi_shard_modify_mode = 'sequential';

-- In the order that a write takes them, so that a running instance cannot deadlock with this.
lock table journal_head, entries, balances in access exclusive mode;

-- Release 1.0.0 knows nothing of freezes, allowances or held money, so it must not go on serving.
-- Without these two names it fails its readiness check, moves no money, and accepts no key.
alter table journal_head rename column rebuilds to rebuild_count;
alter table api_keys rename column hash to key_hash;

-- A game key that needs no allowance. Every earlier one is such a key.
alter table api_keys add column any_wallet boolean not null default false;
update api_keys set any_wallet = true where role = 'game';

-- `debt` is how far all wallets are below zero, and `paid_out` the fees that the house has taken.
-- `transfer_id` is a control's id too. `ends` is the waiting entry that this one ends.
alter table entries
    add column held bigint not null default 0,
    add column promotions bigint not null default 0,
    add column opening bigint not null default 0,
    add column debt bigint not null default 0,
    add column paid_out bigint not null default 0,
    add column key_id bigint,
    add column seq bigint,
    add column ends bigint,
    drop constraint entries_wallet_check,
    drop constraint entries_fees_check,
    drop constraint money_is_conserved,
    add constraint money_is_conserved check (
        wallet + stack + pot + fees + cashier + adjustments + held + promotions + opening = 0
    ),
    add constraint totals_are_covered check (
        wallet + debt >= 0 and fees + paid_out >= 0 and held >= 0 and debt >= 0 and paid_out >= 0
    );

-- An approved transfer has two entries: the one that waited, and the one that ended the wait.
drop index entries_transfer_once;
create unique index entries_transfer_once on entries (transfer_id, (ends is null))
    where transfer_id is not null;
create unique index entries_ended_once on entries (ends) where ends is not null;
create index entries_by_key on entries (key_id, entry) where key_id is not null;

-- A wallet may be below zero only by a debt that finance has recorded.
alter table balances
    add column held bigint not null default 0,
    add column debt bigint not null default 0,
    drop constraint balances_wallet_check,
    add constraint balance_is_covered check (wallet + debt >= 0 and held >= 0 and debt >= 0);

-- The entry that made the row, or 0 if release 1.0.0 did.
alter table players add column entry bigint not null default 0;

alter table player_days
    add column bonuses numeric not null default 0,
    add column carried_over numeric not null default 0;

create index tables_by_host on tables (opened_by, table_id);
create index tables_score_only on tables (opened_at) where score_only;

-- For search: each word of a player's id, folded. For lookalikes: the whole id, folded.
-- `others` has the id's other words, so that a search for several reads only the index.
create table player_words (
    word text collate "C" not null,
    player text collate "C" not null,
    is_whole boolean not null,
    entry bigint not null,
    others text collate "C" not null,
    primary key (word, player) include (others)
);

create index player_words_whole on player_words (word) where is_whole;

-- A player's status, limits and allowances after each entry that changes them.
create table accounts (
    player text collate "C" not null,
    entry bigint not null,
    by_control boolean not null,
    -- The entry may have changed whether the player can play.
    sets_status boolean not null,
    state bytea not null,
    primary key (player, entry)
);

create index accounts_statuses on accounts (entry) where sets_status;
create index accounts_controls on accounts (player, entry) where by_control;

create table policies (
    entry bigint primary key,
    policy bytea not null
);

-- Fixed when a currency is first used. A rebuild keeps them, and an export carries them.
create table currencies (
    currency text collate "C" primary key,
    decimals integer not null
);

-- The transfers among a player's entries, which are few beside their rounds.
create table player_transfers (
    player text collate "C" not null,
    currency text collate "C" not null,
    entry bigint not null
);

insert into player_transfers
    select b.player, b.currency, entry from balances b join entries e using (entry)
    where e.transfer_id is not null;

alter table player_transfers add primary key (player, currency, entry);

-- Deposits and paid withdrawals that have a provider or a reference. `at` is the provider's time,
-- or else the entry's. A deposit's `receipt` is its provider and reference, in lower case.
create table payments (
    entry bigint primary key,
    id text collate "C" not null,
    type text not null,
    player text collate "C" not null,
    currency text collate "C" not null,
    amount bigint not null,
    provider text,
    reference text,
    receipt text collate "C",
    at timestamptz not null
);

create index payments_by_provider on payments (lower(provider), at);
create index payments_by_receipt on payments (receipt) where receipt is not null;

-- Transfers that are pending, or that await approval. A row goes when its wait ends.
create table waiting (
    entry bigint primary key,
    status text not null,
    currency text collate "C" not null,
    recorded_at timestamptz not null
);

-- What each finance name has moved with no approval.
create table moved_alone (
    posted_by text collate "C" not null,
    currency text collate "C" not null,
    entry bigint not null,
    amount bigint not null,
    primary key (posted_by, currency, entry)
);

create table reviews (
    entry bigint primary key,
    reviewed bigint not null
);

create index reviews_by_reviewed on reviews (reviewed);

-- Fails a write that was decided on something that has changed since. The service tries again.
create function raise_conflict(what text) returns boolean language plpgsql as $$
begin
    raise exception '% has changed', what using errcode = 'serialization_failure';
end $$;

-- migrate: rollback
