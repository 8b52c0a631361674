-- Funds, sends and batches
-- depends: 0012_keys_and_names

-- migrate: apply

-- Release 2.0.0 knows nothing of funds, so it must not go on serving. Without this name it fails
-- its readiness check and cannot lock the journal. The new count fails a write that needs no lock.
alter table journal_head rename column restored_through to last_restored;
update journal_head set rebuild_count = rebuild_count + 1;

-- A constant default rewrites no row. A batch's entries share one time, so that none cuts it.
alter table entries
    add column funds bigint not null default 0,
    add column batch_id text collate "C",
    drop constraint entries_recorded_at_key,
    drop constraint money_is_conserved,
    add constraint money_is_conserved check (
        wallet + stack + pot + fees + cashier + adjustments + held + promotions + opening + funds = 0
    );

create unique index entries_by_time on entries (recorded_at, entry);
create index entries_by_batch on entries (batch_id) where batch_id is not null;

-- With no statistics for the new column, a search by id could read the whole journal.
analyze entries (batch_id);

-- The reversal of a batch has an entry for each part, all under its own id.
drop index entries_transfer_once;
create unique index entries_transfer_once
    on entries (transfer_id, (ends is null), (case when batch_id = transfer_id then entry else 0 end))
    where transfer_id is not null;

-- A fund's balance after each entry that touches it.
create table fund_balances (
    fund text collate "C" not null,
    currency text collate "C" not null,
    entry bigint not null,
    balance bigint not null,
    is_issuer boolean not null,
    primary key (fund, currency, entry),
    constraint fund_is_covered check (balance >= 0 or is_issuer)
);

-- Sends between two players, for the collusion report.
create table gifts (
    entry bigint primary key,
    currency text collate "C" not null,
    giver text collate "C" not null,
    receiver text collate "C" not null,
    amount bigint not null
);

alter table player_days add column sent numeric not null default 0;
alter table account_days add column funds numeric not null default 0;

-- migrate: rollback
