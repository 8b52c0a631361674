-- The views for BI tools
-- depends: 0014_projections

-- migrate: apply

-- Citus cannot create a function in a transaction that has changed its shards in parallel.
set local citus.multi_shard_modify_mode = 'sequential';

-- They are a released interface. They show no cards, names, free text, references, controls or keys.
create schema reporting;

comment on schema reporting is
    'The ledger, for BI tools. Amounts are in the smallest unit, and days are in the ledger''s zone.';

create view reporting.progress as
select (select min(entry) from projections where name in ('days', 'posting_groups', 'reporting')) as entry,
       (select entry from journal_head) as last_entry;

create view reporting.postings as
select f.entry, p.line::integer, f.recorded_at, f.day, f.currency, p.account, p.player, p.fund,
       f.table_id, f.game, f.stake, f.round, p.reason, p.amount, f.undoes
from entry_facts f, rows from (
    unnest(string_to_array(f.accounts, ',')), unnest(string_to_array(f.reasons, ',')),
    unnest(f.players), unnest(f.funds), unnest(f.amounts)
) with ordinality as p(account, reason, player, fund, amount, line);

create view reporting.rounds as
select f.table_id, f.round, f.entry, f.recorded_at, f.day, f.game, f.stake, f.currency,
       coalesce(latest.outcome, f.outcome) as outcome, coalesce(latest.fee, f.fee) as fee,
       coalesce(latest.seated, f.seated) as players
from entry_facts f left join (
    select distinct on (table_id, round) table_id, round, entry, outcome, fee, seated
    from entry_facts where undoes is not null and round is not null
    order by table_id, round, entry desc
) latest using (table_id, round)
where f.undoes is null and f.outcome is not null
and (latest.entry is null or latest.outcome is not null);

create view reporting.payments as
select p.entry, p.recorded_at, p.day, p.transfer as type,
       case when reversal.entry is not null then 'reversed'
            when ending.transfer = 'confirm' then 'confirmed'
            when ending.transfer = 'cancel' then 'cancelled'
            when p.reasons = 'hold,hold' then 'pending'
            else 'posted' end as status,
       p.players[1] as player, p.currency, abs(p.amounts[1]) as amount, p.provider,
       case when ending.transfer = 'confirm' then ending.day
            when p.reasons <> 'hold,hold' then p.day end as paid_day
from entry_facts p
left join entry_facts ending on ending.ends = p.entry and ending.ends is not null
left join entry_facts reversal
    on reversal.undoes = coalesce(ending.entry, p.entry) and reversal.undoes is not null
where p.transfer in ('deposit', 'withdrawal');

create view reporting.balances as
select p.player, p.currency, coalesce(b.wallet, 0) as wallet, coalesce(b.in_play, 0) as in_play,
       coalesce(b.held, 0) as held
from players p join projections r on r.name = 'reporting' and p.entry <= r.entry
left join lateral (
    select wallet, in_play, held from balances
    where player = p.player and currency = p.currency and entry <= r.entry
    order by entry desc limit 1
) b on true;

-- Balances are subqueries, so that a query pays only for those that it names.
create view reporting.player_days as
select player, currency, day, opening, deposits, withdrawals, won, lost, pot, fees, adjustments,
       bonuses, carried_over, sent,
       opening + deposits + withdrawals + won + lost + pot + fees + adjustments + bonuses
           + carried_over + sent as closing,
       opening_in_play, closing_in_play, rounds, wins, points, net
from (
    select d.*, coalesce((
        select wallet + in_play + held from balances b
        where (b.player, b.currency) = (d.player, d.currency) and b.entry <= (
            select entry from entry_facts where day < d.day order by day desc, entry desc limit 1
        ) order by b.entry desc limit 1
    ), 0) as opening, coalesce((
        select in_play from balances b
        where (b.player, b.currency) = (d.player, d.currency) and b.entry <= (
            select entry from entry_facts where day < d.day order by day desc, entry desc limit 1
        ) order by b.entry desc limit 1
    ), 0) as opening_in_play, coalesce((
        select in_play from balances b
        where (b.player, b.currency) = (d.player, d.currency) and b.entry <= (
            select entry from entry_facts where day <= d.day order by day desc, entry desc limit 1
        ) order by b.entry desc limit 1
    ), 0) as closing_in_play
    from (
        select player, currency, day, sum(deposits) as deposits, sum(withdrawals) as withdrawals,
               sum(won) as won, sum(lost) as lost, sum(pot) as pot, sum(fees) as fees,
               sum(adjustments) as adjustments, sum(bonuses) as bonuses,
               sum(carried_over) as carried_over, sum(sent) as sent,
               sum(rounds)::bigint as rounds, sum(wins)::bigint as wins,
               sum(points)::bigint as points, sum(net) as net
        from player_days where player <> '' and day <= (select max(day) from entry_facts)
        group by player, currency, day
    ) d
) d;

create view reporting.player_months as
select player, currency, date_trunc('month', day::timestamp)::date as month,
       sum(deposits) as deposits, sum(withdrawals) as withdrawals, sum(fees) as fees,
       sum(bonuses) as bonuses, sum(rounds)::bigint as rounds, sum(net) as net
from player_days where player <> '' group by 1, 2, 3;

create view reporting.account_days as
with moved as (
    select currency, account, day, -sum(total) filter (where side = 'debit') as debit,
           sum(total) filter (where side = 'credit') as credit, sum(total) as change
    from posting_groups where account <> '' group by currency, account, day
)
select currency, account, day,
       coalesce(sum(change) over so_far, 0) - coalesce(change, 0) as opening,
       coalesce(debit, 0) as debit, coalesce(credit, 0) as credit,
       coalesce(sum(change) over so_far, 0) as closing
from (
    select currency, min(day) + generate_series(0, (select max(day) from moved) - min(day)) as day
    from moved group by currency
) days
cross join unnest(array[
    'wallet', 'stack', 'pot', 'fees', 'cashier', 'adjustments', 'held', 'promotions', 'opening',
    'funds'
]) as account
left join moved using (currency, account, day)
window so_far as (partition by currency, account order by day);

-- Citus reaches its workers as the user who asks, and only the owner may read `tables`.
create function reporting.tables_now_open() returns table (
    table_id text, game text, stake bigint, currency text, score_only boolean, opened_at timestamptz
) language sql stable security definer
begin atomic
    select table_id, game, stake, currency, score_only, opened_at from tables where not closed;
end;

create view reporting.open_tables as select * from reporting.tables_now_open();

create view reporting.currencies as select currency, decimals from currencies;

comment on view reporting.progress is 'How far the views have got. It has one row.';
comment on column reporting.progress.entry is 'The views are complete through this entry.';
comment on column reporting.progress.last_entry is 'The journal''s last entry.';

comment on view reporting.postings is
    'One row for each posting. Those of an entry add up to zero, and those of an account to its balance.';
comment on column reporting.postings.entry is 'The entry''s number in the journal.';
comment on column reporting.postings.line is 'The posting''s place in its entry, from 1.';
comment on column reporting.postings.recorded_at is
    'When it was recorded or, if the clock was wrong, when that was corrected.';
comment on column reporting.postings.day is 'The day in the ledger''s zone.';
comment on column reporting.postings.currency is 'The currency, or the room''s own coin.';
comment on column reporting.postings.account is
    'The account, such as wallet, stack, pot, fees or cashier.';
comment on column reporting.postings.player is 'The account''s owner, if it is a player''s.';
comment on column reporting.postings.fund is 'The fund''s name, if the account is funds.';
comment on column reporting.postings.table_id is 'The table''s id.';
comment on column reporting.postings.game is 'The table''s game.';
comment on column reporting.postings.stake is 'What a point is worth at the table.';
comment on column reporting.postings.round is 'The round''s number at its table.';
comment on column reporting.postings.reason is
    'Why the money moved, such as deposit, win, loss or fee. What undoes a posting keeps its reason.';
comment on column reporting.postings.amount is 'A positive amount raises the account''s balance.';
comment on column reporting.postings.undoes is 'The entry that this one corrects or reverses.';

comment on view reporting.rounds is
    'One row for each settled round of a funded table, as it now stands. A void, deleted or reversed round has none.';
comment on column reporting.rounds.table_id is 'The table''s id.';
comment on column reporting.rounds.round is 'The round''s number at its table.';
comment on column reporting.rounds.entry is 'The entry that first settled it.';
comment on column reporting.rounds.recorded_at is 'When it was first settled.';
comment on column reporting.rounds.day is 'The day on which it was first settled.';
comment on column reporting.rounds.game is 'The table''s game.';
comment on column reporting.rounds.stake is 'What a point is worth at the table.';
comment on column reporting.rounds.currency is 'The currency, or the room''s own coin.';
comment on column reporting.rounds.outcome is 'How it ended, such as win, draw or scored.';
comment on column reporting.rounds.fee is 'The house''s fee.';
comment on column reporting.rounds.players is 'The ids of those who played it.';

comment on view reporting.payments is 'One row for each deposit and withdrawal.';
comment on column reporting.payments.entry is 'Its first entry in the journal.';
comment on column reporting.payments.recorded_at is
    'When it was recorded or, if the clock was wrong, when that was corrected.';
comment on column reporting.payments.day is 'The day in the ledger''s zone.';
comment on column reporting.payments.type is 'deposit or withdrawal.';
comment on column reporting.payments.status is
    'posted, pending, confirmed, cancelled or reversed. Only posted and confirmed money has moved.';
comment on column reporting.payments.player is 'The player''s id.';
comment on column reporting.payments.currency is 'The currency, or the room''s own coin.';
comment on column reporting.payments.amount is 'Always positive.';
comment on column reporting.payments.provider is 'The bank or e-wallet, as the cashier named it.';
comment on column reporting.payments.paid_day is
    'The day on which it was posted or confirmed. The reports count it on this day.';

comment on view reporting.balances is 'One row for each player and currency, as of progress.';
comment on column reporting.balances.player is 'The player''s id.';
comment on column reporting.balances.currency is 'The currency, or the room''s own coin.';
comment on column reporting.balances.wallet is 'Free to play with or withdraw. A debt is negative.';
comment on column reporting.balances.in_play is 'In stacks at tables.';
comment on column reporting.balances.held is 'Held for pending withdrawals.';

comment on view reporting.player_days is
    'The daily report, for each day on which a player has a posting or a round. The opening and the movements add up to the closing.';
comment on column reporting.player_days.player is 'The player''s id.';
comment on column reporting.player_days.currency is 'The currency, or the room''s own coin.';
comment on column reporting.player_days.day is 'The day in the ledger''s zone.';
comment on column reporting.player_days.opening is
    'Wallet, stacks and held money at the start of the day.';
comment on column reporting.player_days.deposits is 'Deposits, less their reversals.';
comment on column reporting.player_days.withdrawals is 'Paid withdrawals, which are negative.';
comment on column reporting.player_days.won is 'Won from other players, before fees.';
comment on column reporting.player_days.lost is 'Lost to other players, which is negative.';
comment on column reporting.player_days.pot is 'Taken from pots, less paid into them.';
comment on column reporting.player_days.fees is 'Fees paid, which are negative.';
comment on column reporting.player_days.adjustments is 'Finance''s adjustments.';
comment on column reporting.player_days.bonuses is 'Bonuses from the house.';
comment on column reporting.player_days.carried_over is 'Opening balances from another system.';
comment on column reporting.player_days.sent is 'Received in sends, less what was sent.';
comment on column reporting.player_days.closing is
    'Wallet, stacks and held money at the end of the day.';
comment on column reporting.player_days.opening_in_play is 'The part of opening that is in stacks.';
comment on column reporting.player_days.closing_in_play is 'The part of closing that is in stacks.';
comment on column reporting.player_days.rounds is
    'Rounds played, less any that were taken back on this day.';
comment on column reporting.player_days.wins is 'Rounds won.';
comment on column reporting.player_days.points is 'Points won less points lost, before any cap.';
comment on column reporting.player_days.net is
    'What those rounds won or lost, after pots and fees.';

comment on view reporting.player_months is
    'Some of player_days, added up by month. It is much quicker over a long history.';
comment on column reporting.player_months.player is 'The player''s id.';
comment on column reporting.player_months.currency is 'The currency, or the room''s own coin.';
comment on column reporting.player_months.month is 'The month''s first day.';
comment on column reporting.player_months.deposits is 'Deposits, less their reversals.';
comment on column reporting.player_months.withdrawals is 'Paid withdrawals, which are negative.';
comment on column reporting.player_months.fees is 'Fees paid, which are negative.';
comment on column reporting.player_months.bonuses is 'Bonuses from the house.';
comment on column reporting.player_months.rounds is 'Rounds played, less any that were taken back.';
comment on column reporting.player_months.net is 'What those rounds won or lost, after pots and fees.';

comment on view reporting.account_days is
    'The general ledger, for each account and day. Opening plus credit less debit is closing.';
comment on column reporting.account_days.currency is 'The currency, or the room''s own coin.';
comment on column reporting.account_days.account is 'The account, added up over all of its owners.';
comment on column reporting.account_days.day is 'The day in the ledger''s zone.';
comment on column reporting.account_days.opening is 'The balance at the start of the day.';
comment on column reporting.account_days.debit is 'What lowered the balance, as a positive amount.';
comment on column reporting.account_days.credit is 'What raised the balance.';
comment on column reporting.account_days.closing is 'The balance at the end of the day.';

comment on view reporting.open_tables is 'One row for each table that is open now.';
comment on column reporting.open_tables.table_id is 'The table''s id.';
comment on column reporting.open_tables.game is 'The table''s game.';
comment on column reporting.open_tables.stake is 'What a point is worth at the table.';
comment on column reporting.open_tables.currency is 'The currency, or the room''s own coin.';
comment on column reporting.open_tables.score_only is
    'Whether it only keeps score, and moves no money.';
comment on column reporting.open_tables.opened_at is 'When it was opened.';

comment on view reporting.currencies is 'One row for each currency that has been used.';
comment on column reporting.currencies.currency is 'The currency, or the room''s own coin.';
comment on column reporting.currencies.decimals is
    'Divide an amount by ten to this power to get whole units.';

-- migrate: rollback
