-- The role that the service runs as. It can add to the log, and cannot change the log, the schema
-- or the API keys. Run this with psql, as the ledger's owner, after each `chan-ledger migrate`:
--
--   SERVICE_PASSWORD=... psql "$OWNER_URL" --file deploy/role.sql
--
-- Without SERVICE_PASSWORD, the role's password is left as it is.

\set ON_ERROR_STOP on

select 'create role chan_ledger_service login' where to_regrole('chan_ledger_service') is null
\gexec

\getenv password SERVICE_PASSWORD
\if :{?password}
    alter role chan_ledger_service password :'password';
\endif

begin;

-- A temporary table could stand in for a real one.
select format('revoke temporary on database %I from public', current_database()),
       format('grant connect on database %I to chan_ledger_service', current_database())
\gexec

revoke create on schema public from public;
grant usage on schema public to chan_ledger_service;

-- The ledger may be in another schema, such as one with its owner's name.
select format('grant usage on schema %s to chan_ledger_service', relnamespace::regnamespace),
       format('revoke all on all tables in schema %s from chan_ledger_service',
              relnamespace::regnamespace)
from pg_class where oid = 'journal_head'::regclass
\gexec

revoke all on all tables in schema public from chan_ledger_service;

grant select on api_keys, _pogo_migration, _pogo_version to chan_ledger_service;
grant select, insert, delete on sessions to chan_ledger_service;

grant select, insert on appends, entries, refusals to chan_ledger_service;
grant select on packs to chan_ledger_service;

-- Projections, which `chan-ledger verify` checks against the log.
grant select, update on journal_head to chan_ledger_service;
grant select, insert on snapshots, rounds, pot_moves, players, balances, player_words,
    player_transfers, accounts, policies, currencies, payments, moved_alone, reviews,
    fund_balances, gifts
    to chan_ledger_service;
grant select, insert, delete on waiting to chan_ledger_service;
grant select, insert, update on tables, table_players, projections to chan_ledger_service;
grant select, insert, update, delete on player_days, player_counts, fee_days, account_days,
    standings, player_months, posting_groups, entry_facts, activity, active_players, collusion_days
    to chan_ledger_service;

-- What instances tell each other.
grant select, insert, update, delete on recent_batches to chan_ledger_service;

-- Display names, which can be erased.
grant select, insert, update, delete on names, name_words to chan_ledger_service;
grant select, insert on name_changes to chan_ledger_service;

-- Only the owner corrects the clock, and ends a recovery.
grant select on clock_corrections to chan_ledger_service;
grant select, insert on provisional_refusals to chan_ledger_service;

-- The time of the last good `verify --state`.
grant select, update on last_check to chan_ledger_service;

-- Finance's working papers.
grant select, insert on reconciliations, reconciliation_items, break_notes to chan_ledger_service;
grant select, insert, update on matched_payments, opening_files to chan_ledger_service;
grant select, insert, update, delete on statement_layouts to chan_ledger_service;
grant select, insert, delete on opening_chunks, opening_refusals to chan_ledger_service;

commit;
