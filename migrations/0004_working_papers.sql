-- Finance's working papers: reconciliations, and files of opening balances on their way in
-- depends: 0003_search_and_currencies

-- migrate: apply

-- None of this is in the chain, and none of it moves money.

-- Both `options` and `result` are JSON.
create table reconciliations (
    id bigint generated always as identity primary key,
    provider text not null,
    sha256 text not null,
    run_by text not null,
    run_at timestamptz not null default now(),
    options bytea not null,
    result bytea not null
);

create index reconciliations_by_provider on reconciliations (lower(provider), id);

-- A break has the same fingerprint in every run that finds it. A row passed over has none.
create table reconciliation_items (
    run bigint not null,
    number integer not null,
    kind text not null,
    fingerprint uuid,
    record bytea not null,
    primary key (run, number)
);

create index reconciliation_items_by_fingerprint on reconciliation_items (fingerprint, run)
    where fingerprint is not null;

-- What finance has said about a break. The last note stands, and the others are its history.
create table break_notes (
    fingerprint uuid not null,
    id bigint generated always as identity,
    status text not null,
    pair uuid,
    note text,
    noted_by text not null,
    noted_at timestamptz not null default now(),
    primary key (fingerprint, id)
);

-- The day on which a statement had a payment, so that the next one can neither miss nor repeat it.
create table matched_payments (
    entry bigint primary key,
    day date not null,
    run bigint not null
);

-- A row may name a payment that the cashier posted days later.
create index payments_by_name on payments (lower(coalesce(reference, id collate "default")))
    where provider is not null;

-- Its id is that of the transfer which stands for the file in the journal.
create table opening_files (
    id text collate "C" primary key,
    currency text collate "C" not null,
    count bigint not null,
    total bigint not null,
    amount bigint not null,
    name text,
    sha256 text not null,
    key_id bigint not null,
    uploaded_by text not null,
    uploaded_at timestamptz not null default now(),
    -- How often rows have been queued. A refused transfer's id is never good again.
    attempts integer not null default 1,
    opened bigint not null,
    -- One instance is posting its rows until then.
    claimed_until timestamptz not null default 'epoch'
);

create index opening_files_by_time on opening_files (uploaded_at, id);

-- The rows that are still to be posted, as JSON. They are deleted then, since they hold names.
create table opening_chunks (
    file text collate "C" not null references opening_files,
    number integer not null,
    record bytea not null,
    primary key (file, number)
);

-- Rows that passed the check and were refused later, as when a player paid in meanwhile.
create table opening_refusals (
    file text collate "C" not null references opening_files,
    row integer not null,
    record bytea not null,
    primary key (file, row)
);

-- migrate: rollback
