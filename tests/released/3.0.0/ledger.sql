SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

CREATE SCHEMA reporting;

COMMENT ON SCHEMA reporting IS 'The ledger, for BI tools. Amounts are in the smallest unit, and days are in the ledger''s zone.';

CREATE FUNCTION public.ascii_of(name text) RETURNS text
    LANGUAGE sql IMMUTABLE PARALLEL SAFE
    RETURN lower(regexp_replace((name COLLATE "C"), '[^A-Za-z0-9]+'::text, ''::text, 'g'::text));

CREATE FUNCTION public.batches_after(known bigint, most integer) RETURNS bytea[]
    LANGUAGE plpgsql STRICT
    AS $$
begin
    return array(select changes from recent_batches where length > known order by length limit most);
end $$;

CREATE FUNCTION public.raise_conflict(what text) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
begin
    raise exception '% has changed', what using errcode = 'serialization_failure';
end $$;

CREATE FUNCTION public.refuse_change() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
begin
    raise exception '% is append-only: % is not allowed', tg_table_name, tg_op;
end $$;

CREATE FUNCTION public.refuse_if_packed() RETURNS trigger
    LANGUAGE plpgsql
    SET enable_sort TO 'off'
    AS $$
begin
    if (select next_seq > new.seq from packs
        where table_id = new.table_id order by seq desc limit 1)
    then
        raise exception 'a pack holds seq % of table %', new.seq, new.table_id
            using errcode = 'unique_violation';
    end if;
    return null;
end $$;

CREATE FUNCTION public.refuse_unless_packed() RETURNS trigger
    LANGUAGE plpgsql
    SET enable_sort TO 'off'
    AS $$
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

SET default_tablespace = '';

SET default_table_access_method = heap;

CREATE TABLE public.tables (
    table_id text NOT NULL COLLATE pg_catalog."C",
    game text NOT NULL,
    stake bigint NOT NULL,
    currency text NOT NULL COLLATE pg_catalog."C",
    score_only boolean NOT NULL,
    opened_by text NOT NULL,
    opened_at timestamp with time zone NOT NULL,
    closed boolean NOT NULL
);

CREATE FUNCTION reporting.tables_now_open() RETURNS TABLE(table_id text, game text, stake bigint, currency text, score_only boolean, opened_at timestamp with time zone)
    LANGUAGE sql STABLE SECURITY DEFINER
    BEGIN ATOMIC
 SELECT tables.table_id,
     tables.game,
     tables.stake,
     tables.currency,
     tables.score_only,
     tables.opened_at
    FROM public.tables
   WHERE (NOT tables.closed);
END;

CREATE TABLE public._pogo_migration (
    migration_hash character varying(64) NOT NULL,
    migration_id character varying(255),
    applied timestamp with time zone,
    schema_name character varying(64) NOT NULL
);

CREATE TABLE public._pogo_version (
    version integer NOT NULL,
    installed timestamp with time zone
);

CREATE TABLE public.account_days (
    currency text NOT NULL COLLATE pg_catalog."C",
    day date NOT NULL,
    wallet numeric NOT NULL,
    stack numeric NOT NULL,
    pot numeric NOT NULL,
    fees numeric NOT NULL,
    cashier numeric NOT NULL,
    adjustments numeric NOT NULL,
    held numeric NOT NULL,
    promotions numeric NOT NULL,
    opening numeric NOT NULL,
    funds numeric DEFAULT 0 NOT NULL
)
WITH (fillfactor='10');

CREATE TABLE public.accounts (
    player text NOT NULL COLLATE pg_catalog."C",
    entry bigint NOT NULL,
    by_control boolean NOT NULL,
    sets_status boolean NOT NULL,
    state bytea NOT NULL
);

CREATE TABLE public.active_players (
    start timestamp with time zone NOT NULL,
    players bigint NOT NULL,
    day date NOT NULL,
    currency text NOT NULL COLLATE pg_catalog."C",
    step text NOT NULL COLLATE pg_catalog."C",
    grouped_by text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C"
);

CREATE TABLE public.activity (
    start timestamp with time zone NOT NULL,
    stake bigint NOT NULL,
    rounds bigint NOT NULL,
    day date NOT NULL,
    currency text NOT NULL COLLATE pg_catalog."C",
    step text NOT NULL COLLATE pg_catalog."C",
    game text NOT NULL COLLATE pg_catalog."C",
    fees numeric NOT NULL,
    deposits numeric NOT NULL,
    withdrawals numeric NOT NULL,
    bonuses numeric NOT NULL
)
WITH (fillfactor='90');

CREATE TABLE public.api_keys (
    id bigint NOT NULL,
    name text NOT NULL,
    role text NOT NULL,
    key_hash bytea NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    revoked_at timestamp with time zone,
    any_wallet boolean DEFAULT false NOT NULL,
    expires_at timestamp with time zone
);

ALTER TABLE public.api_keys ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.api_keys_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE public.appends (
    table_id text NOT NULL COLLATE pg_catalog."C",
    seq bigint NOT NULL,
    next_seq bigint NOT NULL,
    appended_at timestamp with time zone NOT NULL,
    hash bytea NOT NULL,
    record bytea NOT NULL,
    CONSTRAINT appends_check CHECK ((next_seq > seq)),
    CONSTRAINT appends_seq_check CHECK ((seq >= 1))
)
WITH (toast_tuple_target='8160');
ALTER TABLE ONLY public.appends ALTER COLUMN record SET STORAGE EXTERNAL;

CREATE TABLE public.balances (
    entry bigint NOT NULL,
    wallet bigint NOT NULL,
    in_play bigint NOT NULL,
    currency text NOT NULL COLLATE pg_catalog."C",
    player text NOT NULL COLLATE pg_catalog."C",
    held bigint DEFAULT 0 NOT NULL,
    debt bigint DEFAULT 0 NOT NULL,
    CONSTRAINT balance_is_covered CHECK ((((wallet + debt) >= 0) AND (held >= 0) AND (debt >= 0))),
    CONSTRAINT balances_in_play_check CHECK ((in_play >= 0))
);

CREATE TABLE public.break_notes (
    fingerprint uuid NOT NULL,
    id bigint NOT NULL,
    status text NOT NULL,
    note text,
    noted_by text NOT NULL,
    noted_at timestamp with time zone DEFAULT now() NOT NULL,
    partners uuid[] DEFAULT '{}'::uuid[] NOT NULL
);

ALTER TABLE public.break_notes ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.break_notes_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE public.clock_corrections (
    entry bigint NOT NULL,
    after_entry bigint NOT NULL,
    recorded_at timestamp with time zone NOT NULL
);

CREATE TABLE public.collusion_days (
    day date NOT NULL,
    part smallint NOT NULL,
    currency text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL COLLATE pg_catalog."C",
    items bytea NOT NULL
);
ALTER TABLE ONLY public.collusion_days ALTER COLUMN items SET STORAGE EXTERNAL;

CREATE TABLE public.currencies (
    currency text NOT NULL COLLATE pg_catalog."C",
    decimals integer NOT NULL
);

CREATE TABLE public.entries (
    entry bigint NOT NULL,
    recorded_at timestamp with time zone NOT NULL,
    round bigint,
    undoes bigint,
    wallet bigint NOT NULL,
    stack bigint NOT NULL,
    pot bigint NOT NULL,
    fees bigint NOT NULL,
    cashier bigint NOT NULL,
    adjustments bigint NOT NULL,
    currency text NOT NULL COLLATE pg_catalog."C",
    game text COLLATE pg_catalog."C",
    table_id text COLLATE pg_catalog."C",
    transfer_id text COLLATE pg_catalog."C",
    flags text[],
    hash bytea NOT NULL,
    record bytea NOT NULL,
    held bigint DEFAULT 0 NOT NULL,
    promotions bigint DEFAULT 0 NOT NULL,
    opening bigint DEFAULT 0 NOT NULL,
    debt bigint DEFAULT 0 NOT NULL,
    paid_out bigint DEFAULT 0 NOT NULL,
    key_id bigint,
    seq bigint,
    ends bigint,
    funds bigint DEFAULT 0 NOT NULL,
    batch_id text COLLATE pg_catalog."C",
    CONSTRAINT entries_check CHECK ((undoes < entry)),
    CONSTRAINT entries_entry_check CHECK ((entry >= 1)),
    CONSTRAINT entries_pot_check CHECK ((pot >= 0)),
    CONSTRAINT entries_stack_check CHECK ((stack >= 0)),
    CONSTRAINT money_is_conserved CHECK (((((((((((wallet + stack) + pot) + fees) + cashier) + adjustments) + held) + promotions) + opening) + funds) = 0)),
    CONSTRAINT totals_are_covered CHECK ((((wallet + debt) >= 0) AND ((fees + paid_out) >= 0) AND (held >= 0) AND (debt >= 0) AND (paid_out >= 0)))
);

CREATE TABLE public.entry_facts (
    entry bigint NOT NULL,
    recorded_at timestamp with time zone NOT NULL,
    stake bigint,
    round bigint,
    undoes bigint,
    ends bigint,
    fee bigint,
    day date NOT NULL,
    rounds smallint NOT NULL,
    outcome text COLLATE pg_catalog."C",
    currency text NOT NULL COLLATE pg_catalog."C",
    table_id text COLLATE pg_catalog."C",
    game text COLLATE pg_catalog."C",
    transfer text COLLATE pg_catalog."C",
    provider text,
    seated text[] COLLATE pg_catalog."C",
    accounts text NOT NULL COLLATE pg_catalog."C",
    reasons text NOT NULL COLLATE pg_catalog."C",
    players text[] COLLATE pg_catalog."C",
    funds text[] COLLATE pg_catalog."C",
    amounts bigint[],
    CONSTRAINT entry_facts_entry_check CHECK ((entry >= 1))
);

CREATE TABLE public.fee_days (
    currency text NOT NULL COLLATE pg_catalog."C",
    day date NOT NULL,
    game text NOT NULL COLLATE pg_catalog."C",
    bps integer NOT NULL,
    fees numeric NOT NULL
)
WITH (fillfactor='10');

CREATE TABLE public.fund_balances (
    fund text NOT NULL COLLATE pg_catalog."C",
    currency text NOT NULL COLLATE pg_catalog."C",
    entry bigint NOT NULL,
    balance bigint NOT NULL,
    is_issuer boolean NOT NULL,
    CONSTRAINT fund_is_covered CHECK (((balance >= 0) OR is_issuer))
);

CREATE TABLE public.gifts (
    entry bigint NOT NULL,
    currency text NOT NULL COLLATE pg_catalog."C",
    giver text NOT NULL COLLATE pg_catalog."C",
    receiver text NOT NULL COLLATE pg_catalog."C",
    amount bigint NOT NULL
);

CREATE TABLE public.journal_head (
    only_row boolean DEFAULT true NOT NULL,
    entry bigint DEFAULT 0 NOT NULL,
    refusals bigint DEFAULT 0 NOT NULL,
    hash bytea DEFAULT decode(repeat('00'::text, 32), 'hex'::text) NOT NULL,
    recorded_at timestamp with time zone DEFAULT '1970-01-01 00:00:00+00'::timestamp with time zone NOT NULL,
    time_zone text DEFAULT 'Asia/Ho_Chi_Minh'::text NOT NULL,
    rebuild_count bigint DEFAULT 0 NOT NULL,
    last_restored bigint,
    CONSTRAINT journal_head_only_row_check CHECK (only_row)
)
WITH (fillfactor='10');

CREATE TABLE public.last_check (
    only_row boolean DEFAULT true NOT NULL,
    passed_at timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT last_check_only_row_check CHECK (only_row)
);

CREATE TABLE public.matched_payments (
    entry bigint NOT NULL,
    day date NOT NULL,
    run bigint NOT NULL
);

CREATE TABLE public.moved_alone (
    posted_by text NOT NULL COLLATE pg_catalog."C",
    currency text NOT NULL COLLATE pg_catalog."C",
    entry bigint NOT NULL,
    amount bigint NOT NULL
);

CREATE TABLE public.name_changes (
    player text NOT NULL COLLATE pg_catalog."C",
    number integer NOT NULL,
    recorded_at timestamp with time zone NOT NULL,
    change text NOT NULL,
    posted_by text NOT NULL,
    key_id bigint NOT NULL,
    file text,
    CONSTRAINT name_changes_change_check CHECK ((change = ANY (ARRAY['set'::text, 'erased'::text])))
);

CREATE TABLE public.name_words (
    word text NOT NULL COLLATE pg_catalog."C",
    player text NOT NULL COLLATE pg_catalog."C",
    others text NOT NULL COLLATE pg_catalog."C"
);

CREATE TABLE public.names (
    player text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL
);

CREATE TABLE public.opening_chunks (
    file text NOT NULL COLLATE pg_catalog."C",
    number integer NOT NULL,
    record bytea NOT NULL
);

CREATE TABLE public.opening_files (
    id text NOT NULL COLLATE pg_catalog."C",
    currency text NOT NULL COLLATE pg_catalog."C",
    count bigint NOT NULL,
    total bigint NOT NULL,
    amount bigint NOT NULL,
    name text,
    sha256 text NOT NULL,
    key_id bigint NOT NULL,
    uploaded_by text NOT NULL,
    uploaded_at timestamp with time zone DEFAULT now() NOT NULL,
    attempts integer DEFAULT 1 NOT NULL,
    opened bigint NOT NULL,
    claimed_until timestamp with time zone DEFAULT '1970-01-01 00:00:00+00'::timestamp with time zone NOT NULL
);

CREATE TABLE public.opening_refusals (
    file text NOT NULL COLLATE pg_catalog."C",
    "row" integer NOT NULL,
    record bytea NOT NULL
);

CREATE TABLE public.packs (
    table_id text NOT NULL COLLATE pg_catalog."C",
    seq bigint NOT NULL,
    next_seq bigint NOT NULL,
    appended_at timestamp with time zone NOT NULL,
    previous bytea NOT NULL,
    hash bytea NOT NULL,
    records bytea NOT NULL,
    CONSTRAINT packs_check CHECK ((next_seq > seq)),
    CONSTRAINT packs_seq_check CHECK ((seq >= 1))
);
ALTER TABLE ONLY public.packs ALTER COLUMN records SET STORAGE EXTERNAL;

CREATE TABLE public.payments (
    entry bigint NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    type text NOT NULL,
    player text NOT NULL COLLATE pg_catalog."C",
    currency text NOT NULL COLLATE pg_catalog."C",
    amount bigint NOT NULL,
    provider text,
    reference text,
    receipt text COLLATE pg_catalog."C",
    at timestamp with time zone NOT NULL
);

CREATE TABLE public.player_counts (
    currency text NOT NULL COLLATE pg_catalog."C",
    player text NOT NULL COLLATE pg_catalog."C",
    day date NOT NULL,
    game text NOT NULL COLLATE pg_catalog."C",
    kind text NOT NULL COLLATE pg_catalog."C",
    name text NOT NULL COLLATE pg_catalog."C",
    count bigint NOT NULL
)
WITH (fillfactor='80');

CREATE TABLE public.player_days (
    currency text NOT NULL COLLATE pg_catalog."C",
    player text NOT NULL COLLATE pg_catalog."C",
    day date NOT NULL,
    game text NOT NULL COLLATE pg_catalog."C",
    deposits numeric NOT NULL,
    withdrawals numeric NOT NULL,
    won numeric NOT NULL,
    lost numeric NOT NULL,
    pot numeric NOT NULL,
    fees numeric NOT NULL,
    adjustments numeric NOT NULL,
    rounds bigint NOT NULL,
    wins bigint NOT NULL,
    points bigint NOT NULL,
    net numeric NOT NULL,
    bonuses numeric DEFAULT 0 NOT NULL,
    carried_over numeric DEFAULT 0 NOT NULL,
    sent numeric DEFAULT 0 NOT NULL
)
WITH (fillfactor='70');

CREATE TABLE public.player_months (
    day date NOT NULL,
    currency text NOT NULL COLLATE pg_catalog."C",
    game text NOT NULL COLLATE pg_catalog."C",
    player text NOT NULL COLLATE pg_catalog."C",
    rounds bigint NOT NULL,
    wins bigint NOT NULL,
    points bigint NOT NULL,
    net numeric NOT NULL
);

CREATE TABLE public.player_transfers (
    player text NOT NULL COLLATE pg_catalog."C",
    currency text NOT NULL COLLATE pg_catalog."C",
    entry bigint NOT NULL
);

CREATE TABLE public.player_words (
    word text NOT NULL COLLATE pg_catalog."C",
    player text NOT NULL COLLATE pg_catalog."C",
    is_whole boolean NOT NULL,
    entry bigint NOT NULL,
    others text NOT NULL COLLATE pg_catalog."C"
);

CREATE TABLE public.players (
    player text NOT NULL COLLATE pg_catalog."C",
    currency text NOT NULL COLLATE pg_catalog."C",
    entry bigint DEFAULT 0 NOT NULL
);

CREATE TABLE public.policies (
    entry bigint NOT NULL,
    policy bytea NOT NULL
);

CREATE TABLE public.posting_groups (
    block bigint NOT NULL,
    key_id bigint NOT NULL,
    day date NOT NULL,
    fee_bps integer NOT NULL,
    currency text NOT NULL COLLATE pg_catalog."C",
    game text NOT NULL COLLATE pg_catalog."C",
    account text NOT NULL COLLATE pg_catalog."C",
    side text NOT NULL COLLATE pg_catalog."C",
    movement text NOT NULL COLLATE pg_catalog."C",
    total numeric NOT NULL,
    entries bit(1024) NOT NULL
);

CREATE TABLE public.pot_moves (
    table_id text NOT NULL COLLATE pg_catalog."C",
    seq bigint NOT NULL,
    move bytea NOT NULL
);

CREATE TABLE public.projections (
    name text NOT NULL,
    version integer NOT NULL,
    entry bigint NOT NULL,
    CONSTRAINT projections_entry_check CHECK ((entry >= 0)),
    CONSTRAINT projections_version_check CHECK ((version >= 0))
)
WITH (fillfactor='10');

CREATE TABLE public.provisional_refusals (
    number bigint NOT NULL,
    transfer_id text NOT NULL COLLATE pg_catalog."C",
    posted_by text NOT NULL COLLATE pg_catalog."C",
    record bytea NOT NULL
);

ALTER TABLE public.provisional_refusals ALTER COLUMN number ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.provisional_refusals_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE public.recent_batches (
    length bigint NOT NULL,
    changes bytea NOT NULL
);
ALTER TABLE ONLY public.recent_batches ALTER COLUMN changes SET STORAGE MAIN;

CREATE TABLE public.reconciliation_items (
    run bigint NOT NULL,
    number integer NOT NULL,
    kind text NOT NULL,
    fingerprint uuid,
    record bytea NOT NULL
);

CREATE TABLE public.reconciliations (
    id bigint NOT NULL,
    provider text NOT NULL,
    sha256 text NOT NULL,
    run_by text NOT NULL,
    run_at timestamp with time zone DEFAULT now() NOT NULL,
    options bytea NOT NULL,
    result bytea NOT NULL
);

ALTER TABLE public.reconciliations ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.reconciliations_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);

CREATE TABLE public.refusals (
    number bigint NOT NULL,
    after_entry bigint NOT NULL,
    transfer_id text NOT NULL COLLATE pg_catalog."C",
    hash bytea NOT NULL,
    record bytea NOT NULL,
    CONSTRAINT refusals_number_check CHECK ((number >= 1))
);

CREATE TABLE public.reviews (
    entry bigint NOT NULL,
    reviewed bigint NOT NULL
);

CREATE TABLE public.rounds (
    table_id text NOT NULL COLLATE pg_catalog."C",
    round bigint NOT NULL,
    seq bigint NOT NULL,
    first_seq bigint NOT NULL,
    append_seq bigint NOT NULL,
    lowest_stack bigint,
    pot bigint,
    CONSTRAINT rounds_lowest_stack_check CHECK ((lowest_stack >= 0)),
    CONSTRAINT rounds_pot_check CHECK ((pot >= 0))
);

CREATE TABLE public.sessions (
    hash bytea NOT NULL,
    key_id bigint NOT NULL,
    expires_at timestamp with time zone NOT NULL
);

CREATE TABLE public.snapshots (
    table_id text NOT NULL COLLATE pg_catalog."C",
    next_seq bigint NOT NULL,
    state bytea NOT NULL
);

CREATE TABLE public.standings (
    currency text NOT NULL COLLATE pg_catalog."C",
    game text NOT NULL COLLATE pg_catalog."C",
    player text NOT NULL COLLATE pg_catalog."C",
    rounds bigint NOT NULL,
    wins bigint NOT NULL,
    points bigint NOT NULL,
    net numeric NOT NULL
)
WITH (fillfactor='70');

CREATE TABLE public.statement_layouts (
    id text NOT NULL COLLATE pg_catalog."C",
    provider text NOT NULL,
    headings bytea NOT NULL,
    is_partial boolean DEFAULT false NOT NULL,
    options bytea NOT NULL,
    saved_by text NOT NULL,
    saved_at timestamp with time zone DEFAULT now() NOT NULL
);

CREATE TABLE public.table_players (
    table_id text NOT NULL COLLATE pg_catalog."C",
    player text NOT NULL COLLATE pg_catalog."C",
    banked numeric
);

CREATE TABLE public.waiting (
    entry bigint NOT NULL,
    status text NOT NULL,
    currency text NOT NULL COLLATE pg_catalog."C",
    recorded_at timestamp with time zone NOT NULL
);

CREATE VIEW reporting.account_days AS
 WITH moved AS (
         SELECT posting_groups.currency,
            posting_groups.account,
            posting_groups.day,
            (- sum(posting_groups.total) FILTER (WHERE (posting_groups.side = 'debit'::text))) AS debit,
            sum(posting_groups.total) FILTER (WHERE (posting_groups.side = 'credit'::text)) AS credit,
            sum(posting_groups.total) AS change
           FROM public.posting_groups
          WHERE (posting_groups.account <> ''::text)
          GROUP BY posting_groups.currency, posting_groups.account, posting_groups.day
        )
 SELECT days.currency,
    account.account,
    days.day,
    (COALESCE(sum(moved.change) OVER so_far, (0)::numeric) - COALESCE(moved.change, (0)::numeric)) AS opening,
    COALESCE(moved.debit, (0)::numeric) AS debit,
    COALESCE(moved.credit, (0)::numeric) AS credit,
    COALESCE(sum(moved.change) OVER so_far, (0)::numeric) AS closing
   FROM ((( SELECT moved_1.currency,
            (min(moved_1.day) + generate_series(0, (( SELECT max(moved_2.day) AS max
                   FROM moved moved_2) - min(moved_1.day)))) AS day
           FROM moved moved_1
          GROUP BY moved_1.currency) days
     CROSS JOIN unnest(ARRAY['wallet'::text, 'stack'::text, 'pot'::text, 'fees'::text, 'cashier'::text, 'adjustments'::text, 'held'::text, 'promotions'::text, 'opening'::text, 'funds'::text]) account(account))
     LEFT JOIN moved USING (currency, account, day))
  WINDOW so_far AS (PARTITION BY days.currency, account.account ORDER BY days.day);

COMMENT ON VIEW reporting.account_days IS 'The general ledger, for each account and day. Opening plus credit less debit is closing.';

COMMENT ON COLUMN reporting.account_days.currency IS 'The currency, or the room''s own coin.';

COMMENT ON COLUMN reporting.account_days.account IS 'The account, added up over all of its owners.';

COMMENT ON COLUMN reporting.account_days.day IS 'The day in the ledger''s zone.';

COMMENT ON COLUMN reporting.account_days.opening IS 'The balance at the start of the day.';

COMMENT ON COLUMN reporting.account_days.debit IS 'What lowered the balance, as a positive amount.';

COMMENT ON COLUMN reporting.account_days.credit IS 'What raised the balance.';

COMMENT ON COLUMN reporting.account_days.closing IS 'The balance at the end of the day.';

CREATE VIEW reporting.balances AS
 SELECT p.player,
    p.currency,
    COALESCE(b.wallet, (0)::bigint) AS wallet,
    COALESCE(b.in_play, (0)::bigint) AS in_play,
    COALESCE(b.held, (0)::bigint) AS held
   FROM ((public.players p
     JOIN public.projections r ON (((r.name = 'reporting'::text) AND (p.entry <= r.entry))))
     LEFT JOIN LATERAL ( SELECT balances.wallet,
            balances.in_play,
            balances.held
           FROM public.balances
          WHERE ((balances.player = p.player) AND (balances.currency = p.currency) AND (balances.entry <= r.entry))
          ORDER BY balances.entry DESC
         LIMIT 1) b ON (true));

COMMENT ON VIEW reporting.balances IS 'One row for each player and currency, as of progress.';

COMMENT ON COLUMN reporting.balances.player IS 'The player''s id.';

COMMENT ON COLUMN reporting.balances.currency IS 'The currency, or the room''s own coin.';

COMMENT ON COLUMN reporting.balances.wallet IS 'Free to play with or withdraw. A debt is negative.';

COMMENT ON COLUMN reporting.balances.in_play IS 'In stacks at tables.';

COMMENT ON COLUMN reporting.balances.held IS 'Held for pending withdrawals.';

CREATE VIEW reporting.currencies AS
 SELECT currencies.currency,
    currencies.decimals
   FROM public.currencies;

COMMENT ON VIEW reporting.currencies IS 'One row for each currency that has been used.';

COMMENT ON COLUMN reporting.currencies.currency IS 'The currency, or the room''s own coin.';

COMMENT ON COLUMN reporting.currencies.decimals IS 'Divide an amount by ten to this power to get whole units.';

CREATE VIEW reporting.open_tables AS
 SELECT tables_now_open.table_id,
    tables_now_open.game,
    tables_now_open.stake,
    tables_now_open.currency,
    tables_now_open.score_only,
    tables_now_open.opened_at
   FROM reporting.tables_now_open() tables_now_open(table_id, game, stake, currency, score_only, opened_at);

COMMENT ON VIEW reporting.open_tables IS 'One row for each table that is open now.';

COMMENT ON COLUMN reporting.open_tables.table_id IS 'The table''s id.';

COMMENT ON COLUMN reporting.open_tables.game IS 'The table''s game.';

COMMENT ON COLUMN reporting.open_tables.stake IS 'What a point is worth at the table.';

COMMENT ON COLUMN reporting.open_tables.currency IS 'The currency, or the room''s own coin.';

COMMENT ON COLUMN reporting.open_tables.score_only IS 'Whether it only keeps score, and moves no money.';

COMMENT ON COLUMN reporting.open_tables.opened_at IS 'When it was opened.';

CREATE VIEW reporting.payments AS
 SELECT p.entry,
    p.recorded_at,
    p.day,
    p.transfer AS type,
        CASE
            WHEN (reversal.entry IS NOT NULL) THEN 'reversed'::text
            WHEN (ending.transfer = 'confirm'::text) THEN 'confirmed'::text
            WHEN (ending.transfer = 'cancel'::text) THEN 'cancelled'::text
            WHEN (p.reasons = 'hold,hold'::text) THEN 'pending'::text
            ELSE 'posted'::text
        END AS status,
    p.players[1] AS player,
    p.currency,
    abs(p.amounts[1]) AS amount,
    p.provider,
        CASE
            WHEN (ending.transfer = 'confirm'::text) THEN ending.day
            WHEN (p.reasons <> 'hold,hold'::text) THEN p.day
            ELSE NULL::date
        END AS paid_day
   FROM ((public.entry_facts p
     LEFT JOIN public.entry_facts ending ON (((ending.ends = p.entry) AND (ending.ends IS NOT NULL))))
     LEFT JOIN public.entry_facts reversal ON (((reversal.undoes = COALESCE(ending.entry, p.entry)) AND (reversal.undoes IS NOT NULL))))
  WHERE (p.transfer = ANY (ARRAY['deposit'::text, 'withdrawal'::text]));

COMMENT ON VIEW reporting.payments IS 'One row for each deposit and withdrawal.';

COMMENT ON COLUMN reporting.payments.entry IS 'Its first entry in the journal.';

COMMENT ON COLUMN reporting.payments.recorded_at IS 'When it was recorded or, if the clock was wrong, when that was corrected.';

COMMENT ON COLUMN reporting.payments.day IS 'The day in the ledger''s zone.';

COMMENT ON COLUMN reporting.payments.type IS 'deposit or withdrawal.';

COMMENT ON COLUMN reporting.payments.status IS 'posted, pending, confirmed, cancelled or reversed. Only posted and confirmed money has moved.';

COMMENT ON COLUMN reporting.payments.player IS 'The player''s id.';

COMMENT ON COLUMN reporting.payments.currency IS 'The currency, or the room''s own coin.';

COMMENT ON COLUMN reporting.payments.amount IS 'Always positive.';

COMMENT ON COLUMN reporting.payments.provider IS 'The bank or e-wallet, as the cashier named it.';

COMMENT ON COLUMN reporting.payments.paid_day IS 'The day on which it was posted or confirmed. The reports count it on this day.';

CREATE VIEW reporting.player_days AS
 SELECT d.player,
    d.currency,
    d.day,
    d.opening,
    d.deposits,
    d.withdrawals,
    d.won,
    d.lost,
    d.pot,
    d.fees,
    d.adjustments,
    d.bonuses,
    d.carried_over,
    d.sent,
    (((((((((((d.opening)::numeric + d.deposits) + d.withdrawals) + d.won) + d.lost) + d.pot) + d.fees) + d.adjustments) + d.bonuses) + d.carried_over) + d.sent) AS closing,
    d.opening_in_play,
    d.closing_in_play,
    d.rounds,
    d.wins,
    d.points,
    d.net
   FROM ( SELECT d_1.player,
            d_1.currency,
            d_1.day,
            d_1.deposits,
            d_1.withdrawals,
            d_1.won,
            d_1.lost,
            d_1.pot,
            d_1.fees,
            d_1.adjustments,
            d_1.bonuses,
            d_1.carried_over,
            d_1.sent,
            d_1.rounds,
            d_1.wins,
            d_1.points,
            d_1.net,
            COALESCE(( SELECT ((b.wallet + b.in_play) + b.held)
                   FROM public.balances b
                  WHERE (((b.player = d_1.player) AND (b.currency = d_1.currency)) AND (b.entry <= ( SELECT entry_facts.entry
                           FROM public.entry_facts
                          WHERE (entry_facts.day < d_1.day)
                          ORDER BY entry_facts.day DESC, entry_facts.entry DESC
                         LIMIT 1)))
                  ORDER BY b.entry DESC
                 LIMIT 1), (0)::bigint) AS opening,
            COALESCE(( SELECT b.in_play
                   FROM public.balances b
                  WHERE (((b.player = d_1.player) AND (b.currency = d_1.currency)) AND (b.entry <= ( SELECT entry_facts.entry
                           FROM public.entry_facts
                          WHERE (entry_facts.day < d_1.day)
                          ORDER BY entry_facts.day DESC, entry_facts.entry DESC
                         LIMIT 1)))
                  ORDER BY b.entry DESC
                 LIMIT 1), (0)::bigint) AS opening_in_play,
            COALESCE(( SELECT b.in_play
                   FROM public.balances b
                  WHERE (((b.player = d_1.player) AND (b.currency = d_1.currency)) AND (b.entry <= ( SELECT entry_facts.entry
                           FROM public.entry_facts
                          WHERE (entry_facts.day <= d_1.day)
                          ORDER BY entry_facts.day DESC, entry_facts.entry DESC
                         LIMIT 1)))
                  ORDER BY b.entry DESC
                 LIMIT 1), (0)::bigint) AS closing_in_play
           FROM ( SELECT player_days.player,
                    player_days.currency,
                    player_days.day,
                    sum(player_days.deposits) AS deposits,
                    sum(player_days.withdrawals) AS withdrawals,
                    sum(player_days.won) AS won,
                    sum(player_days.lost) AS lost,
                    sum(player_days.pot) AS pot,
                    sum(player_days.fees) AS fees,
                    sum(player_days.adjustments) AS adjustments,
                    sum(player_days.bonuses) AS bonuses,
                    sum(player_days.carried_over) AS carried_over,
                    sum(player_days.sent) AS sent,
                    (sum(player_days.rounds))::bigint AS rounds,
                    (sum(player_days.wins))::bigint AS wins,
                    (sum(player_days.points))::bigint AS points,
                    sum(player_days.net) AS net
                   FROM public.player_days
                  WHERE ((player_days.player <> ''::text) AND (player_days.day <= ( SELECT max(entry_facts.day) AS max
                           FROM public.entry_facts)))
                  GROUP BY player_days.player, player_days.currency, player_days.day) d_1) d;

COMMENT ON VIEW reporting.player_days IS 'The daily report, for each day on which a player has a posting or a round. The opening and the movements add up to the closing.';

COMMENT ON COLUMN reporting.player_days.player IS 'The player''s id.';

COMMENT ON COLUMN reporting.player_days.currency IS 'The currency, or the room''s own coin.';

COMMENT ON COLUMN reporting.player_days.day IS 'The day in the ledger''s zone.';

COMMENT ON COLUMN reporting.player_days.opening IS 'Wallet, stacks and held money at the start of the day.';

COMMENT ON COLUMN reporting.player_days.deposits IS 'Deposits, less their reversals.';

COMMENT ON COLUMN reporting.player_days.withdrawals IS 'Paid withdrawals, which are negative.';

COMMENT ON COLUMN reporting.player_days.won IS 'Won from other players, before fees.';

COMMENT ON COLUMN reporting.player_days.lost IS 'Lost to other players, which is negative.';

COMMENT ON COLUMN reporting.player_days.pot IS 'Taken from pots, less paid into them.';

COMMENT ON COLUMN reporting.player_days.fees IS 'Fees paid, which are negative.';

COMMENT ON COLUMN reporting.player_days.adjustments IS 'Finance''s adjustments.';

COMMENT ON COLUMN reporting.player_days.bonuses IS 'Bonuses from the house.';

COMMENT ON COLUMN reporting.player_days.carried_over IS 'Opening balances from another system.';

COMMENT ON COLUMN reporting.player_days.sent IS 'Received in sends, less what was sent.';

COMMENT ON COLUMN reporting.player_days.closing IS 'Wallet, stacks and held money at the end of the day.';

COMMENT ON COLUMN reporting.player_days.opening_in_play IS 'The part of opening that is in stacks.';

COMMENT ON COLUMN reporting.player_days.closing_in_play IS 'The part of closing that is in stacks.';

COMMENT ON COLUMN reporting.player_days.rounds IS 'Rounds played, less any that were taken back on this day.';

COMMENT ON COLUMN reporting.player_days.wins IS 'Rounds won.';

COMMENT ON COLUMN reporting.player_days.points IS 'Points won less points lost, before any cap.';

COMMENT ON COLUMN reporting.player_days.net IS 'What those rounds won or lost, after pots and fees.';

CREATE VIEW reporting.player_months AS
 SELECT player_days.player,
    player_days.currency,
    (date_trunc('month'::text, (player_days.day)::timestamp without time zone))::date AS month,
    sum(player_days.deposits) AS deposits,
    sum(player_days.withdrawals) AS withdrawals,
    sum(player_days.fees) AS fees,
    sum(player_days.bonuses) AS bonuses,
    (sum(player_days.rounds))::bigint AS rounds,
    sum(player_days.net) AS net
   FROM public.player_days
  WHERE (player_days.player <> ''::text)
  GROUP BY player_days.player, player_days.currency, ((date_trunc('month'::text, (player_days.day)::timestamp without time zone))::date);

COMMENT ON VIEW reporting.player_months IS 'Some of player_days, added up by month. It is much quicker over a long history.';

COMMENT ON COLUMN reporting.player_months.player IS 'The player''s id.';

COMMENT ON COLUMN reporting.player_months.currency IS 'The currency, or the room''s own coin.';

COMMENT ON COLUMN reporting.player_months.month IS 'The month''s first day.';

COMMENT ON COLUMN reporting.player_months.deposits IS 'Deposits, less their reversals.';

COMMENT ON COLUMN reporting.player_months.withdrawals IS 'Paid withdrawals, which are negative.';

COMMENT ON COLUMN reporting.player_months.fees IS 'Fees paid, which are negative.';

COMMENT ON COLUMN reporting.player_months.bonuses IS 'Bonuses from the house.';

COMMENT ON COLUMN reporting.player_months.rounds IS 'Rounds played, less any that were taken back.';

COMMENT ON COLUMN reporting.player_months.net IS 'What those rounds won or lost, after pots and fees.';

CREATE VIEW reporting.postings AS
 SELECT f.entry,
    (p.line)::integer AS line,
    f.recorded_at,
    f.day,
    f.currency,
    p.account,
    p.player,
    p.fund,
    f.table_id,
    f.game,
    f.stake,
    f.round,
    p.reason,
    p.amount,
    f.undoes
   FROM public.entry_facts f,
    LATERAL UNNEST(string_to_array(f.accounts, ','::text), string_to_array(f.reasons, ','::text), f.players, f.funds, f.amounts) WITH ORDINALITY p(account, reason, player, fund, amount, line);

COMMENT ON VIEW reporting.postings IS 'One row for each posting. Those of an entry add up to zero, and those of an account to its balance.';

COMMENT ON COLUMN reporting.postings.entry IS 'The entry''s number in the journal.';

COMMENT ON COLUMN reporting.postings.line IS 'The posting''s place in its entry, from 1.';

COMMENT ON COLUMN reporting.postings.recorded_at IS 'When it was recorded or, if the clock was wrong, when that was corrected.';

COMMENT ON COLUMN reporting.postings.day IS 'The day in the ledger''s zone.';

COMMENT ON COLUMN reporting.postings.currency IS 'The currency, or the room''s own coin.';

COMMENT ON COLUMN reporting.postings.account IS 'The account, such as wallet, stack, pot, fees or cashier.';

COMMENT ON COLUMN reporting.postings.player IS 'The account''s owner, if it is a player''s.';

COMMENT ON COLUMN reporting.postings.fund IS 'The fund''s name, if the account is funds.';

COMMENT ON COLUMN reporting.postings.table_id IS 'The table''s id.';

COMMENT ON COLUMN reporting.postings.game IS 'The table''s game.';

COMMENT ON COLUMN reporting.postings.stake IS 'What a point is worth at the table.';

COMMENT ON COLUMN reporting.postings.round IS 'The round''s number at its table.';

COMMENT ON COLUMN reporting.postings.reason IS 'Why the money moved, such as deposit, win, loss or fee. What undoes a posting keeps its reason.';

COMMENT ON COLUMN reporting.postings.amount IS 'A positive amount raises the account''s balance.';

COMMENT ON COLUMN reporting.postings.undoes IS 'The entry that this one corrects or reverses.';

CREATE VIEW reporting.progress AS
 SELECT ( SELECT min(projections.entry) AS min
           FROM public.projections
          WHERE (projections.name = ANY (ARRAY['days'::text, 'posting_groups'::text, 'reporting'::text]))) AS entry,
    ( SELECT journal_head.entry
           FROM public.journal_head) AS last_entry;

COMMENT ON VIEW reporting.progress IS 'How far the views have got. It has one row.';

COMMENT ON COLUMN reporting.progress.entry IS 'The views are complete through this entry.';

COMMENT ON COLUMN reporting.progress.last_entry IS 'The journal''s last entry.';

CREATE VIEW reporting.rounds AS
 SELECT f.table_id,
    f.round,
    f.entry,
    f.recorded_at,
    f.day,
    f.game,
    f.stake,
    f.currency,
    COALESCE(latest.outcome, f.outcome) AS outcome,
    COALESCE(latest.fee, f.fee) AS fee,
    COALESCE(latest.seated, f.seated) AS players
   FROM (public.entry_facts f
     LEFT JOIN ( SELECT DISTINCT ON (entry_facts.table_id, entry_facts.round) entry_facts.table_id,
            entry_facts.round,
            entry_facts.entry,
            entry_facts.outcome,
            entry_facts.fee,
            entry_facts.seated
           FROM public.entry_facts
          WHERE ((entry_facts.undoes IS NOT NULL) AND (entry_facts.round IS NOT NULL))
          ORDER BY entry_facts.table_id, entry_facts.round, entry_facts.entry DESC) latest USING (table_id, round))
  WHERE ((f.undoes IS NULL) AND (f.outcome IS NOT NULL) AND ((latest.entry IS NULL) OR (latest.outcome IS NOT NULL)));

COMMENT ON VIEW reporting.rounds IS 'One row for each settled round of a funded table, as it now stands. A void, deleted or reversed round has none.';

COMMENT ON COLUMN reporting.rounds.table_id IS 'The table''s id.';

COMMENT ON COLUMN reporting.rounds.round IS 'The round''s number at its table.';

COMMENT ON COLUMN reporting.rounds.entry IS 'The entry that first settled it.';

COMMENT ON COLUMN reporting.rounds.recorded_at IS 'When it was first settled.';

COMMENT ON COLUMN reporting.rounds.day IS 'The day on which it was first settled.';

COMMENT ON COLUMN reporting.rounds.game IS 'The table''s game.';

COMMENT ON COLUMN reporting.rounds.stake IS 'What a point is worth at the table.';

COMMENT ON COLUMN reporting.rounds.currency IS 'The currency, or the room''s own coin.';

COMMENT ON COLUMN reporting.rounds.outcome IS 'How it ended, such as win, draw or scored.';

COMMENT ON COLUMN reporting.rounds.fee IS 'The house''s fee.';

COMMENT ON COLUMN reporting.rounds.players IS 'The ids of those who played it.';

COPY public._pogo_migration (migration_hash, migration_id, applied, schema_name) FROM stdin;
3b7d3c1a2cdcfa792586fce699b15e9232f9948bb2588f4563d6fd636b14fdda	0001_ledger	2027-01-02 17:47:47.017103+00	public
2a71da438cf4258aa4441f8d7eb5bd583ca73b65e0dee9b45650def5599e9525	0002_accounts	2027-01-02 17:47:47.017103+00	public
2879a62064b38a00dd82330148e75e64070a427bfb498b19c17ef8e7d3c93843	0003_search_and_currencies	2027-01-02 17:47:47.017103+00	public
3e6ba84eae70d9ae722355a2091420bed7d81249af4b16665bda90e541212ad8	0004_working_papers	2027-01-02 17:47:47.017103+00	public
1fafa207824a81507f95e1885e4553de77517b4a99b8d11d58f974a7217400c6	0005_collusion	2027-01-02 17:47:47.017103+00	public
74c5bc73f574c09dca558b4a0b9c1a4a79e8ceae530e407227cb983efc42d007	0006_recovery	2027-01-02 17:47:47.017103+00	public
cccfa44907b490aa160e5b80dc17ff2a82dfc9c8ebdf438bda685c1bd9ab860c	0007_names	2027-01-02 17:47:47.017103+00	public
f0873b9dd2c41e39998ede294523bcf1d284ea0560da250db74d67aad7e3a453	0008_account_days	2027-01-02 17:47:47.017103+00	public
9348a2dc21056e87a398d42d7f17477033f7f1cd348cb50312cd952b2f0b6b47	0009_read_caches	2027-01-02 17:47:47.017103+00	public
c7b26e95946d8ec54e7a013ea2e6a9038125be092a3295dac0cd62351cceeeae	0010_shorter_commits	2027-01-02 17:47:47.017103+00	public
cf6d79787655c08428ae01bc3e294a5038282fd446fa97c9c028480e69d5aa13	0011_reconciling	2027-01-02 17:47:47.017103+00	public
2faba0ccf77f339091e79f8213fb82d33cb24600f0875aeed4abab62b3d01e90	0012_keys_and_names	2027-01-02 17:47:47.017103+00	public
775e45793e4f4057d3408b3a930ac430ce275ea86e72e681d0814e36f34b1014	0013_funds	2027-01-02 17:47:47.017103+00	public
558895477ac955a3364ab1daf211b662af3e2467f2df36e8235d30ff2d2147c5	0014_projections	2027-01-02 17:47:47.017103+00	public
3d43ed79f59cd689a7b5cf2d67e20ea23e8d9c22a99cec93d940c7a52ea55fdb	0015_reporting	2027-01-02 17:47:47.017103+00	public
7c35598c8904c2f5d139d4b475152b6b08cbf49785391741b77778234cde62cb	0016_packs	2027-01-02 17:47:47.017103+00	public
175b2d955aa84ce13997a55efe51bb64dd365ee09e87f6daa4755c505398cb0b	0017_checks	2027-01-02 17:47:47.017103+00	public
\.

COPY public._pogo_version (version, installed) FROM stdin;
0	2027-01-02 17:47:47.017103+00
1	2027-01-02 17:47:47.017103+00
\.

COPY public.account_days (currency, day, wallet, stack, pot, fees, cashier, adjustments, held, promotions, opening, funds) FROM stdin;
XU	2027-01-03	20000	0	0	0	0	0	0	0	0	0
CHIP	2027-01-03	1000	0	0	0	0	0	0	0	0	1000
VND	2027-01-03	4697471	898795	2000	700	9600	0	2000	300	0	71300
\.

COPY public.accounts (player, entry, by_control, sets_status, state) FROM stdin;
chi	64	t	t	\\x7b2266726f7a656e223a747275657d
\.

COPY public.active_players (start, players, day, currency, step, grouped_by, name) FROM stdin;
\.

COPY public.activity (start, stake, rounds, day, currency, step, game, fees, deposits, withdrawals, bonuses) FROM stdin;
2027-01-02 17:00:00+00	333	2	2027-01-03	VND	hour	capsa	0	0	0	0
2027-01-02 17:00:00+00	333	2	2027-01-03	VND	day	capsa	0	0	0	0
2027-01-02 17:00:00+00	1000	3	2027-01-03	VND	hour	chan	500	0	0	0
2027-01-02 17:00:00+00	1000	3	2027-01-03	VND	day	chan	500	0	0	0
2027-01-02 17:00:00+00	0	0	2027-01-03	VND	hour		0	705255	9000	2400000
2027-01-02 17:00:00+00	0	0	2027-01-03	VND	day		0	705255	9000	2400000
\.

COPY public.api_keys (id, name, role, key_hash, created_at, revoked_at, any_wallet, expires_at) FROM stdin;
1	admin	admin	\\xc8a86645cc5caf2c911e9eab94e33cfc2694b4f4f749009360a669080c7d4a12	2027-01-02 17:47:48.181851+00	\N	f	\N
2	finance	finance	\\x391c46d7d336c8621b7071af6a3a832bb0b6c40a2c53cfa0acbb5f01b6188f11	2027-01-02 17:47:48.190266+00	\N	f	\N
3	cashier	cashier	\\xe702301347215bcd3096b6b850f5326f131685ba90bc71aa13605072ddfbcf5f	2027-01-02 17:47:48.209863+00	\N	f	\N
4	game	game	\\x67eb9144593b22a80920af9e3b2e78ff1444c2ddac7b55c74842ee3673d2e970	2027-01-02 17:47:48.231677+00	\N	t	\N
5	dashboard	dashboard	\\x67bc7d59ab4815af2d4c687d8cb8aea0e1437e283475641856b56c33b7cfa729	2027-01-02 17:47:48.245516+00	\N	f	\N
6	auditor	auditor	\\x99eb9e9451956773e0349a3354a01b4d6ee1eee9d4de498420a0a604d9a4ba0c	2027-01-02 17:47:48.257785+00	\N	f	2999-01-01 00:00:00+00
7	expired	finance	\\x44730093651afa10a439b88f0f5c2b8e60fe3a6ec9322524ea77f56d3e091ba2	2027-01-02 17:47:48.271373+00	\N	f	2027-01-02 17:47:48.292669+00
\.

COPY public.appends (table_id, seq, next_seq, appended_at, hash, record) FROM stdin;
plain	12	16	2027-01-02 17:47:51.537424+00	\\x3e3d91f40e13cce4c27bdef7f54be172f7451a25578863ef1594f26a69ce8c21	\\x28b52ffd64f502151300241d7b227461626c65223a22706c61696e222c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35312e3533373432345a222c22706f737465645f6279223a2267616d65222c226576656e7473223a5b7b2274797065223a226465616c222c22736571223a31327d2c75332c22706c61796572223a22616e222c2263756f63223a5b22746f6d225d78756f6e6734726f756e645f726573756c74352c22726561736f6e223a22c491e1bba974206de1baa16e67227d5d2c2272756c696e6773223a7b223133223a7b22636c61696d7d2c223135223a7b5b7b226163636f756e74223a22737461636b222c22616d34303030777d2c2d6c6f737362696e6832666565666565733a7b223a332c226f7574636f6d656e65616e223a333830302c7d2c2266656573686f727466616c6c223a302c226b69636b6564223a5b5d2c612c2263616c6c2c226175746f5f636e756c6c2c22706f696e7473223a342c2267616661756c7473223a7b7d2c22706f745f61776172646d69736d61746368223a66616c73657d2c22776f726b696e67223a7b226475653430616e223a3131313438387b226c696e6573223a226469656d227d5d2c22626173655f5b5d5f337d7d7d2c226b6579223a347d382030428298bb3b7b1b12e30c2039466b84aa9c5fcd0d1382d5405f30a8b9a34a64060c7cbe0c642df25100780c28e96d1e2bde429322766496cb052ae46b8b263a0c1ea119aa8cf5f248e26d6815eac6682f8fc57005400f861b54600644b9293eae119c107334a4bbc20c0298e38e76798a2485bb62c003177ff405a217065de497abd55a8bc6b3e5662ee619783ec458
refereed	35	41	2027-01-02 17:47:51.569546+00	\\x9a9cfa4e20abfdffe3b8138a24121901b8cdba02a2705e5bbeb8d4e44b4c244c	\\x28b52ffd642e02fd0e00d4167b227461626c65223a227265666572656564222c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35312e3536393534365a222c22706f737465645f6279223a2267616d65222c226576656e7473223a5b7b2274797065223a226a6f696e222c22736571223a33352c22706c61796572223a226d6169222c226275795f696e223a3134353030307d2c6465616c362c2268616e6473223a7b22686f61223a5b22366d222c223663222c223963222c223673222c223273222c326d222c223573222c223873222c223463386d222c2234356d225d2c3a5b22326333376d636869636869393473222c22373963225d7d697363617264373a22336d2272617738686f613673656174392c22776974683430326d227d5d2c2272756c696e673335223a7b5b7b226163636f756e74223a2277616c6c6574222c22616d2d2c22726561736f6e223a6d6169737461636b5d2c2273656174223a317d7d2c226b6579223a347d312090222933db910b481455290cde8aa1c7801d495044e3d23165638be469c9b49f7b020d6ca50b0273295cab36e0983d987b510c3dabc83670765e8069a51fae8faa05947a2f0854e00734c0c381258e070c1bc81dfcdded3e2db2e8ff42b025a07d007306141b8c1b85255776b1a4488018fa
\.

COPY public.balances (entry, wallet, in_play, currency, player, held, debt) FROM stdin;
3	500000	0	VND	an	0	0
4	400000	0	VND	binh	0	0
5	300000	0	VND	chi	0	0
6	590000	0	VND	an	0	0
7	610000	0	VND	an	0	0
8	640000	0	VND	an	0	0
9	647000	0	VND	an	0	0
10	627000	0	VND	an	0	0
11	20000	0	XU	an	0	0
12	350000	0	VND	binh	0	0
13	1000	0	CHIP	binh	0	0
14	395000	0	VND	binh	0	0
15	0	0	CHIP	binh	0	0
16	626000	0	VND	an	0	0
17	617000	0	VND	an	0	0
18	614000	0	VND	an	0	0
18	303000	0	VND	chi	0	0
19	614100	0	VND	an	0	0
20	395200	0	VND	binh	0	0
21	395000	0	VND	binh	0	0
22	614000	0	VND	an	0	0
30	2114000	0	VND	an	0	0
31	1295000	0	VND	binh	0	0
33	1293000	0	VND	binh	2000	0
34	75591	0	VND	dung	0	0
35	41625	0	VND	em	0	0
36	85248	0	VND	giang	0	0
37	0	75591	VND	dung	0	0
38	0	41625	VND	em	0	0
39	0	85248	VND	giang	0	0
40	75591	0	VND	dung	0	0
41	9657	65934	VND	dung	0	0
42	0	39294	VND	em	0	0
42	9657	67599	VND	dung	0	0
42	0	85914	VND	giang	0	0
43	85914	0	VND	giang	0	0
44	29637	56277	VND	giang	0	0
45	9657	65601	VND	dung	0	0
45	0	39960	VND	em	0	0
45	29637	57609	VND	giang	0	0
46	75258	0	VND	dung	0	0
46	39960	0	VND	em	0	0
46	87246	0	VND	giang	0	0
47	193000	0	VND	hoa	0	0
48	17791	0	VND	lan	0	0
49	0	193000	VND	hoa	0	0
50	0	17791	VND	lan	0	0
51	0	192000	VND	hoa	0	0
51	0	16791	VND	lan	0	0
52	0	193900	VND	hoa	0	0
52	14791	0	VND	lan	0	0
53	2014000	100000	VND	an	0	0
54	1193000	100000	VND	binh	2000	0
55	2014000	103800	VND	an	0	0
55	1193000	96000	VND	binh	2000	0
56	2014000	107600	VND	an	0	0
56	1193000	92000	VND	binh	2000	0
57	2014000	111400	VND	an	0	0
57	1193000	88000	VND	binh	2000	0
58	1197000	88000	VND	binh	2000	0
58	2010200	111400	VND	an	0	0
59	145000	0	VND	mai	0	0
60	0	145000	VND	mai	0	0
62	1197250	88000	VND	binh	2000	0
\.

COPY public.break_notes (fingerprint, id, status, note, noted_by, noted_at, partners) FROM stdin;
1b2ece3f-06a2-942a-2f9b-7ec3c9252bd5	1	matched	\N	finance	2027-01-02 17:47:52.302674+00	{2bdc5c47-7292-c481-3300-9a70cfc8badb,9bafffd8-4936-ad80-e323-d112fcf7951a}
2bdc5c47-7292-c481-3300-9a70cfc8badb	2	matched	\N	finance	2027-01-02 17:47:52.302674+00	{1b2ece3f-06a2-942a-2f9b-7ec3c9252bd5,9bafffd8-4936-ad80-e323-d112fcf7951a}
9bafffd8-4936-ad80-e323-d112fcf7951a	3	matched	\N	finance	2027-01-02 17:47:52.302674+00	{1b2ece3f-06a2-942a-2f9b-7ec3c9252bd5,2bdc5c47-7292-c481-3300-9a70cfc8badb}
8175602c-5536-265c-7ef6-e3ae1b931358	4	explained	lãi	finance	2027-01-02 17:47:52.320593+00	{}
\.

COPY public.clock_corrections (entry, after_entry, recorded_at) FROM stdin;
\.

COPY public.collusion_days (day, part, currency, kind, items) FROM stdin;
\.

COPY public.currencies (currency, decimals) FROM stdin;
VND	0
XU	2
CHIP	0
\.

COPY public.entries (entry, recorded_at, round, undoes, wallet, stack, pot, fees, cashier, adjustments, currency, game, table_id, transfer_id, flags, hash, record, held, promotions, opening, debt, paid_out, key_id, seq, ends, funds, batch_id) FROM stdin;
1	2027-01-02 17:47:49.980317+00	\N	\N	0	0	0	0	0	0	XXX	\N	\N	policy	\N	\\x75a349d8257de61242546d20478cc9b95af575b92443743cf5572cccad561a7c	\\x7b22656e747279223a312c227265636f726465645f6174223a22323032372d30312d30325431373a34373a34392e3938303331375a222c2263757272656e6379223a22585858222c2274797065223a22706f6c696379222c22706f737465645f6279223a2261646d696e222c22706f7374696e6773223a5b5d2c226b6579223a312c22636f6e74726f6c223a7b2274797065223a22706f6c696379222c226964223a22706f6c696379222c22706f6c696379223a7b22636f696e73223a7b225855223a322c2243484950223a307d2c22617070726f76616c5f6f766572223a7b22564e44223a323030303030307d2c2266756e6473223a7b2273686f70223a7b22697373756572223a747275657d2c22637570223a7b2263617368696572223a747275657d2c226a61636b706f74223a7b7d2c22746178223a7b22746178223a747275657d7d2c226e6f5f63617368223a5b2243484950225d2c226769667473223a747275657d7d2c2265646974696f6e223a332c22636f696e73223a7b225855223a322c2243484950223a307d7d	0	0	0	0	0	1	\N	\N	0	\N
2	2027-01-02 17:47:50.741075+00	\N	\N	0	0	0	0	0	0	VND	\N	\N	balances-267e25b4da34018dda07c895	\N	\\x3b21b11ab864ea9ffc3c02dda1d7a869f9f8960e20adf35f22480bcbaacddb69	\\x7b22656e747279223a322c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35302e3734313037355a222c2263757272656e6379223a22564e44222c2274797065223a226f70656e696e675f66696c65222c22706f737465645f6279223a2266696e616e6365222c22706f7374696e6773223a5b5d2c227472616e73666572223a7b2274797065223a226f70656e696e675f66696c65222c226964223a2262616c616e6365732d323637653235623464613334303138646461303763383935222c22636f756e74223a332c22616d6f756e74223a313230303030302c2263757272656e6379223a22564e44227d2c226b6579223a322c2265646974696f6e223a337d	0	0	0	0	0	2	\N	\N	0	\N
3	2027-01-02 17:47:50.786769+00	\N	\N	500000	0	0	0	0	0	VND	\N	\N	balances-267e25b4da34018dda07c895-1-2	\N	\\x5cfe68d08bdf6a449f8d360455612e4633c13bd27cf7dbee330209c1dafcac76	\\x7b22656e747279223a332c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35302e3738363736395a222c2263757272656e6379223a22564e44222c2274797065223a226f70656e696e67222c22706f737465645f6279223a2266696e616e6365222c22706f7374696e6773223a5b7b226163636f756e74223a2277616c6c6574222c22616d6f756e74223a3530303030302c22726561736f6e223a226f70656e696e67222c22706c61796572223a22616e227d2c7b226163636f756e74223a226f70656e696e67222c22616d6f756e74223a2d3530303030302c22726561736f6e223a226f70656e696e67227d5d2c227472616e73666572223a7b2274797065223a226f70656e696e67222c226964223a2262616c616e6365732d3236376532356234646133343031386464613037633839352d312d32222c22706c61796572223a22616e222c22616d6f756e74223a3530303030302c2263757272656e6379223a22564e44227d2c226b6579223a322c2266696c65223a2262616c616e6365732d323637653235623464613334303138646461303763383935222c2265646974696f6e223a337d	0	0	-500000	0	0	2	\N	\N	0	\N
4	2027-01-02 17:47:50.78677+00	\N	\N	900000	0	0	0	0	0	VND	\N	\N	balances-267e25b4da34018dda07c895-1-3	\N	\\xf3437d934641d76b2adb4182c4371e0a0afbfb6d1f550e1c9b70a92440dba7d3	\\x7b22656e747279223a342c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35302e3738363737305a222c2263757272656e6379223a22564e44222c2274797065223a226f70656e696e67222c22706f737465645f6279223a2266696e616e6365222c22706f7374696e6773223a5b7b226163636f756e74223a2277616c6c6574222c22616d6f756e74223a3430303030302c22726561736f6e223a226f70656e696e67222c22706c61796572223a2262696e68227d2c7b226163636f756e74223a226f70656e696e67222c22616d6f756e74223a2d3430303030302c22726561736f6e223a226f70656e696e67227d5d2c227472616e73666572223a7b2274797065223a226f70656e696e67222c226964223a2262616c616e6365732d3236376532356234646133343031386464613037633839352d312d33222c22706c61796572223a2262696e68222c22616d6f756e74223a3430303030302c2263757272656e6379223a22564e44227d2c226b6579223a322c2266696c65223a2262616c616e6365732d323637653235623464613334303138646461303763383935222c2265646974696f6e223a337d	0	0	-900000	0	0	2	\N	\N	0	\N
5	2027-01-02 17:47:50.786771+00	\N	\N	1200000	0	0	0	0	0	VND	\N	\N	balances-267e25b4da34018dda07c895-1-4	\N	\\x077562884b891c97fbe02b2a150f2839e7b813896a6c95ce9dd43e5e893f01af	\\x7b22656e747279223a352c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35302e3738363737315a222c2263757272656e6379223a22564e44222c2274797065223a226f70656e696e67222c22706f737465645f6279223a2266696e616e6365222c22706f7374696e6773223a5b7b226163636f756e74223a2277616c6c6574222c22616d6f756e74223a3330303030302c22726561736f6e223a226f70656e696e67222c22706c61796572223a22636869227d2c7b226163636f756e74223a226f70656e696e67222c22616d6f756e74223a2d3330303030302c22726561736f6e223a226f70656e696e67227d5d2c227472616e73666572223a7b2274797065223a226f70656e696e67222c226964223a2262616c616e6365732d3236376532356234646133343031386464613037633839352d312d34222c22706c61796572223a22636869222c22616d6f756e74223a3330303030302c2263757272656e6379223a22564e44227d2c226b6579223a322c2266696c65223a2262616c616e6365732d323637653235623464613334303138646461303763383935222c2265646974696f6e223a337d	0	0	-1200000	0	0	2	\N	\N	0	\N
6	2027-01-02 17:47:50.900819+00	\N	\N	1290000	0	0	0	-90000	0	VND	\N	\N	d1	\N	\\x1d74a8e78a61f99f8954d1b0ea38d4711225e81ee254127ea62efbd9734cba98	\\x7b22656e747279223a362c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35302e3930303831395a222c2263757272656e6379223a22564e44222c2274797065223a226465706f736974222c22706f737465645f6279223a2263617368696572222c22706f7374696e6773223a5b7b226163636f756e74223a2277616c6c6574222c22616d6f756e74223a39303030302c22726561736f6e223a226465706f736974222c22706c61796572223a22616e227d2c7b226163636f756e74223a2263617368696572222c22616d6f756e74223a2d39303030302c22726561736f6e223a226465706f736974227d5d2c227472616e73666572223a7b2274797065223a226465706f736974222c226964223a226431222c22706c61796572223a22616e222c22616d6f756e74223a39303030302c2270726f7669646572223a2276696574636f6d62616e6b222c227265666572656e6365223a22465431303031227d2c226b6579223a332c2265646974696f6e223a337d	0	0	-1200000	0	0	3	\N	\N	0	\N
7	2027-01-02 17:47:50.905592+00	\N	\N	1310000	0	0	0	-110000	0	VND	\N	\N	d2	\N	\\xe879e6441f78ed59dc72b463325749c9d2ef32ef45cabe987eca28647f1f9e4e	\\x7b22656e747279223a372c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35302e3930353539325a222c2263757272656e6379223a22564e44222c2274797065223a226465706f736974222c22706f737465645f6279223a2263617368696572222c22706f7374696e6773223a5b7b226163636f756e74223a2277616c6c6574222c22616d6f756e74223a32303030302c22726561736f6e223a226465706f736974222c22706c61796572223a22616e227d2c7b226163636f756e74223a2263617368696572222c22616d6f756e74223a2d32303030302c22726561736f6e223a226465706f736974227d5d2c227472616e73666572223a7b2274797065223a226465706f736974222c226964223a226432222c22706c61796572223a22616e222c22616d6f756e74223a32303030302c2270726f7669646572223a2276696574636f6d62616e6b222c227265666572656e6365223a22465431303032227d2c226b6579223a332c2265646974696f6e223a337d	0	0	-1200000	0	0	3	\N	\N	0	\N
8	2027-01-02 17:47:50.909544+00	\N	\N	1340000	0	0	0	-140000	0	VND	\N	\N	d3	\N	\\xc584fc75ae8d89611917a362620163972da61501c3b07ff63303994c4222aa3b	\\x7b22656e747279223a382c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35302e3930393534345a222c2263757272656e6379223a22564e44222c2274797065223a226465706f736974222c22706f737465645f6279223a2263617368696572222c22706f7374696e6773223a5b7b226163636f756e74223a2277616c6c6574222c22616d6f756e74223a33303030302c22726561736f6e223a226465706f736974222c22706c61796572223a22616e227d2c7b226163636f756e74223a2263617368696572222c22616d6f756e74223a2d33303030302c22726561736f6e223a226465706f736974227d5d2c227472616e73666572223a7b2274797065223a226465706f736974222c226964223a226433222c22706c61796572223a22616e222c22616d6f756e74223a33303030302c2270726f7669646572223a2276696574636f6d62616e6b222c227265666572656e6365223a22465431303033227d2c226b6579223a332c2265646974696f6e223a337d	0	0	-1200000	0	0	3	\N	\N	0	\N
9	2027-01-02 17:47:50.911896+00	\N	\N	1347000	0	0	0	-147000	0	VND	\N	\N	d4	\N	\\x552cc8d0f3c4ca8630f177904e465eebe73192cb2391d1ff762e6e54cd2f50a2	\\x7b22656e747279223a392c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35302e3931313839365a222c2263757272656e6379223a22564e44222c2274797065223a226465706f736974222c22706f737465645f6279223a2263617368696572222c22706f7374696e6773223a5b7b226163636f756e74223a2277616c6c6574222c22616d6f756e74223a373030302c22726561736f6e223a226465706f736974222c22706c61796572223a22616e227d2c7b226163636f756e74223a2263617368696572222c22616d6f756e74223a2d373030302c22726561736f6e223a226465706f736974227d5d2c227472616e73666572223a7b2274797065223a226465706f736974222c226964223a226434222c22706c61796572223a22616e222c22616d6f756e74223a373030302c2270726f7669646572223a2276696574636f6d62616e6b222c227265666572656e6365223a22465431303034227d2c226b6579223a332c2265646974696f6e223a337d	0	0	-1200000	0	0	3	\N	\N	0	\N
10	2027-01-02 17:47:50.917452+00	\N	\N	1327000	0	0	0	-147000	0	VND	\N	\N	s1	\N	\\x6286ce2ef7b2f2da93863bf6a8a579bee06c226bff02f551c28ac2ac81496265	\\x28b52ffd64c400350a0074117b22656e747279223a31302c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35302e3931373435325a222c2263757272656e6379223a22564e44222c2274797065223a2273656e64222c22706f737465645f6279223a2263617368696572696e6773223a5b7b226163636f756e74223a2277616c6c6574222c22616d2d3230303061736f6e74222c22706c61796572223a22616e227d2c66756e647366756e64223a2273686f70227d5d2c227472616e73666572223a7b6931222c2266726f6d223a7b22746f223a7b6cc3bd20646f207331227d2c226b6579223a332c2265646974696f6e70617274223a7b226261746368223a2273616c656365223a312c22636f756e74223a327d7d10000ad6305ed7a95600cace20b01950211780695fdab289d621117515113f46709bc5648ab9da9ac3d7cca619bddf2deb	0	0	-1200000	0	0	3	\N	\N	20000	sale
11	2027-01-02 17:47:50.917452+00	\N	\N	20000	0	0	0	0	0	XU	\N	\N	s2	\N	\\x331c4e53abecd5405ec02bac0dcc59cfe94daf57bcd1c92e880c63c2b2746bfd	\\x28b52ffd64d300e50a0034137b22656e747279223a31312c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35302e3931373435325a222c2263757272656e6379223a225855222c2274797065223a2273656e64222c22706f737465645f6279223a2263617368696572696e6773223a5b7b226163636f756e74223a2266756e6473222c22616d2d32303030302c22726561736f6e74222c223a2273686f70227d2c77616c6c6574706c61796572223a22616e222c226361757365223a22697373756564227d5d2c227472616e73666572223a7b6964223a227332222c2266726f6d223a7b22746f223a7b7d6cc3bd20646f207332227d2c226b6579223a332c2265646974696f6e70617274223a7b226261746368223a2273616c65222c22706c616365223a322c22636f756e74223a327d7d0e00bc8497ad009c456062f32de32825d62d564d5750ad11712902a3a56dc00256d11cae6636cdda29e8b2	0	0	0	0	0	3	\N	\N	-20000	sale
12	2027-01-02 17:47:50.929757+00	\N	\N	1277000	0	0	0	-147000	0	VND	\N	\N	e1	\N	\\x3827025b8e7ae5bcdd8f276d0404b19816e382c1d3140227e0f3107409778dc9	\\x28b52ffd64c700550a00d4117b22656e747279223a31322c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35302e3932393735375a222c2263757272656e6379223a22564e44222c2274797065223a2273656e64222c22706f737465645f6279223a2263617368696572696e6773223a5b7b226163636f756e74223a2277616c6c6574222c22616d2d35303030302c22726561736f6e74222c22706c61796572223a2262696e68227d2c66756e647366756e64223a22637570227d5d2c227472616e73666572223a7b6964223a226531222c2266726f6d223a7b22746f223a7b6cc3bd20646f206531227d2c226b6579223a332c2265646974696f6e70617274223a7b226261746368223a6365223a312c22636f756e74223a327d7d0f00082b00d69595574bab69abb2b3096c0e551c65c0e665d1ba31a2da23620d09ce6461286b0e5f339b66f9191c6c	0	0	-1200000	0	0	3	\N	\N	70000	entry
13	2027-01-02 17:47:50.929757+00	\N	\N	1000	0	0	0	0	0	CHIP	\N	\N	e2	\N	\\xc9d650faf6ef26882a43282ee03ae0e5089ae67fcc993336f8ac9d155149a6b4	\\x28b52ffd64d900fd0a0004137b22656e747279223a31332c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35302e3932393735375a222c2263757272656e6379223a2243484950222c2274797065223a2273656e64222c22706f737465645f6279223a2263617368696572696e6773223a5b7b226163636f756e74223a2266756e6473222c22616d2d313030302c22726561736f6e74222c223a2273686f70227d2c77616c6c6574706c61796572223a2262696e68222c226361757365223a22697373756564227d5d2c227472616e73666572223a7b6964223a226532222c2266726f6d223a7b22746f223a7b7d6cc3bd20646f206532227d2c226b6579223a332c2265646974696f6e70617274223a7b226261746368223a2c22706c616365223a322c22636f756e74223a327d7d1000be2b2baf9669d37667bd596c04d6b67b46574eac5bae9aae40d9228c4204464adb7005fca3399ccd6c9a01ec862bd4	0	0	0	0	0	3	\N	\N	-1000	entry
14	2027-01-02 17:47:50.933156+00	\N	\N	1322000	0	0	0	-147000	0	VND	\N	\N	z1	\N	\\xc42cec53d0e9a7176b106a567041d080c52e86b57fe6987f1eb02720c1ce03b5	\\x28b52ffd64c8008d0a0054127b22656e747279223a31342c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35302e3933333135365a222c2263757272656e6379223a22564e44222c2274797065223a2273656e64222c22706f737465645f6279223a2263617368696572696e6773223a5b7b226163636f756e74223a2266756e6473222c22616d2d34353030302c22726561736f6e74222c223a22637570227d2c77616c6c6574706c61796572223a2262696e68227d5d2c227472616e73666572223a7b6964223a227a31222c2266726f6d223a7b22746f223a7b6cc3bd20646f207a31227d2c226b6579223a332c2265646974696f6e70617274223a7b226261746368223a227072697a6573222c22706c616365223a312c22636f756e74223a327d7d0f00bc845fad00959d503007478341154829307955349d430545c485087c96b6010b584573f89ad93403956566d3	0	0	-1200000	0	0	3	\N	\N	25000	prizes
15	2027-01-02 17:47:50.933156+00	\N	\N	0	0	0	0	0	0	CHIP	\N	\N	z2	\N	\\x7d7ba250c323d0b328544c892fc623639253d5212dd3462fbed6b17d644a8fd2	\\x28b52ffd64dd001d0b0064137b22656e747279223a31352c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35302e3933333135365a222c2263757272656e6379223a2243484950222c2274797065223a2273656e64222c22706f737465645f6279223a2263617368696572696e6773223a5b7b226163636f756e74223a2277616c6c6574222c22616d2d313030302c22726561736f6e74222c22706c61796572223a2262696e68222c22636175736f6c645f6261636b227d2c66756e647366756e64223a2273686f70227d5d2c227472616e73666572223a7b6964223a227a32222c2266726f6d223a7b7d2c22746f223a7b6cc3bd20646f207a32227d2c226b6579223a332c2265646974696f6e70617274223a7b226261746368223a227072697a65736365223a322c22636f756e74223a327d7d0f003cd6345ed7d75680cf7a3030045821f315ebd658eb260b65b530f416ecb9a38d58c0df9ac3d9cca619ba989927	0	0	0	0	0	3	\N	\N	0	prizes
16	2027-01-02 17:47:50.940986+00	\N	\N	1321000	0	0	0	-147000	0	VND	\N	\N	t1	\N	\\x8b3e542810b21475d04bb63f3dd10a364782f8c1846291edcd45e1c2938f36ae	\\x28b52ffd64d100850a00e4117b22656e747279223a31362c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35302e3934303938365a222c2263757272656e6379223a22564e44222c2274797065223a2273656e64222c22706f737465645f6279223a2263617368696572696e6773223a5b7b226163636f756e74223a2277616c6c6574222c22616d2d313030302c22726561736f6e74222c22706c61796572223a22616e222c226361757365223a22746178227d2c66756e647366756e645d2c227472616e73666572223a7b6931222c2266726f6d223a7b7d2c22746f223a7b6cc3bd20646f207431227d2c226b6579223a332c2265646974696f6e70617274223a7b2262617463682d6f756365223a312c22636f756e74223a327d7d1100139b87a8959f5773af6910b333fc8180290ece30e74a2ff6695d094150140a4861684cc11f2c8c6fcde16b66d30c23f58cb4	0	0	-1200000	0	0	3	\N	\N	26000	cash-out
17	2027-01-02 17:47:50.940986+00	\N	\N	1312000	0	0	0	-138000	0	VND	\N	\N	t2	\N	\\xeda5aebde799c2d629157749c94a7ef3b6437e634abd9c2a5e7bfec3c5fdd46f	\\x7b22656e747279223a31372c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35302e3934303938365a222c2263757272656e6379223a22564e44222c2274797065223a227769746864726177616c222c22706f737465645f6279223a2263617368696572222c22706f7374696e6773223a5b7b226163636f756e74223a2277616c6c6574222c22616d6f756e74223a2d393030302c22726561736f6e223a227769746864726177616c222c22706c61796572223a22616e227d2c7b226163636f756e74223a2263617368696572222c22616d6f756e74223a393030302c22726561736f6e223a227769746864726177616c227d5d2c227472616e73666572223a7b2274797065223a227769746864726177616c222c226964223a227432222c22706c61796572223a22616e222c22616d6f756e74223a393030307d2c226b6579223a332c2265646974696f6e223a332c2270617274223a7b226261746368223a22636173682d6f7574222c22706c616365223a322c22636f756e74223a327d7d	0	0	-1200000	0	0	3	\N	\N	26000	cash-out
18	2027-01-02 17:47:50.947524+00	\N	\N	1312000	0	0	0	-138000	0	VND	\N	\N	gift	\N	\\x262ebeb1d3b73865424d70735099c6e28e8759f62c3286429d1528f2b780a405	\\x7b22656e747279223a31382c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35302e3934373532345a222c2263757272656e6379223a22564e44222c2274797065223a2273656e64222c22706f737465645f6279223a2263617368696572222c22706f7374696e6773223a5b7b226163636f756e74223a2277616c6c6574222c22616d6f756e74223a2d333030302c22726561736f6e223a2273656e74222c22706c61796572223a22616e227d2c7b226163636f756e74223a2277616c6c6574222c22616d6f756e74223a333030302c22726561736f6e223a2273656e74222c22706c61796572223a22636869222c226361757365223a2267696674227d5d2c227472616e73666572223a7b2274797065223a2273656e64222c226964223a2267696674222c2266726f6d223a7b22706c61796572223a22616e227d2c22746f223a7b22706c61796572223a22636869227d2c22616d6f756e74223a333030302c2263757272656e6379223a22564e44222c22726561736f6e223a226cc3bd20646f2067696674227d2c226b6579223a332c2265646974696f6e223a337d	0	0	-1200000	0	0	3	\N	\N	26000	\N
19	2027-01-02 17:47:50.952768+00	\N	\N	1312100	0	0	0	-138000	0	VND	\N	\N	k1	\N	\\xb5cea487c6049ab7962fdf2ae4870b0eb6646fbdd4fdabdfaa4e9f49771bb20f	\\x7b22656e747279223a31392c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35302e3935323736385a222c2263757272656e6379223a22564e44222c2274797065223a22626f6e7573222c22706f737465645f6279223a2266696e616e6365222c22706f7374696e6773223a5b7b226163636f756e74223a2277616c6c6574222c22616d6f756e74223a3130302c22726561736f6e223a22626f6e7573222c22706c61796572223a22616e227d2c7b226163636f756e74223a2270726f6d6f74696f6e73222c22616d6f756e74223a2d3130302c22726561736f6e223a22626f6e7573227d5d2c227472616e73666572223a7b2274797065223a22626f6e7573222c226964223a226b31222c22706c61796572223a22616e222c22616d6f756e74223a3130302c22726561736f6e223a2272616b656261636b227d2c226b6579223a322c2265646974696f6e223a332c2270617274223a7b226261746368223a226d697374616b65222c22706c616365223a312c22636f756e74223a327d7d	0	-100	-1200000	0	0	2	\N	\N	26000	mistake
20	2027-01-02 17:47:50.952768+00	\N	\N	1312300	0	0	0	-138000	0	VND	\N	\N	k2	\N	\\x2675c2404861cd6058f8b81e627752e754ce1643bbb7d4f5e071538f3e1d7dbf	\\x7b22656e747279223a32302c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35302e3935323736385a222c2263757272656e6379223a22564e44222c2274797065223a22626f6e7573222c22706f737465645f6279223a2266696e616e6365222c22706f7374696e6773223a5b7b226163636f756e74223a2277616c6c6574222c22616d6f756e74223a3230302c22726561736f6e223a22626f6e7573222c22706c61796572223a2262696e68227d2c7b226163636f756e74223a2270726f6d6f74696f6e73222c22616d6f756e74223a2d3230302c22726561736f6e223a22626f6e7573227d5d2c227472616e73666572223a7b2274797065223a22626f6e7573222c226964223a226b32222c22706c61796572223a2262696e68222c22616d6f756e74223a3230302c22726561736f6e223a2272616b656261636b227d2c226b6579223a322c2265646974696f6e223a332c2270617274223a7b226261746368223a226d697374616b65222c22706c616365223a322c22636f756e74223a327d7d	0	-300	-1200000	0	0	2	\N	\N	26000	mistake
21	2027-01-02 17:47:50.961968+00	\N	20	1312100	0	0	0	-138000	0	VND	\N	\N	undo	{reversal}	\\x64e90f1739eeadaf96c55f11f7b22a021dde77f3dede733914a5b8b549cabc7f	\\x28b52ffd64da00e50a00f4127b22656e747279223a32312c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35302e3936313936385a222c2263757272656e6379223a22564e44222c2274797065223a22726576657273616c222c22706f737465645f6279223a2266696e616e6365696e6773223a5b7b226163636f756e74223a2270726f6d6f74696f6e73222c22616d3230302c22726561736f6e223a22626f6e7573222c22756e646f696e677d2c77616c6c65742d706c61796572223a2262696e685d2c227472616e73666572223a7b6964223a22226d697374616b652270616964207477696365227d6573223a32302c22666c615d2c226b6579223a322c2265646974696f6e223a332c2270617274223a7b226261746368706c616365223a312c22636f756e74223a327d7d0f00dc637fd02ea0d8e6e1c069688c6b8a6fd796485ba270513f138a2d61c027b8161c781618e4cd6c46016124e93e	0	-100	-1200000	0	0	2	\N	\N	26000	undo
22	2027-01-02 17:47:50.961968+00	\N	19	1312000	0	0	0	-138000	0	VND	\N	\N	undo	{reversal}	\\x7b7ca6a267b484c8555b4d2928841e39d254478963d5cef41688fa3444308fd6	\\x28b52ffd64d800bd0a0084127b22656e747279223a32322c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35302e3936313936385a222c2263757272656e6379223a22564e44222c2274797065223a22726576657273616c222c22706f737465645f6279223a2266696e616e6365696e6773223a5b7b226163636f756e74223a2270726f6d6f74696f6e73222c22616d3130302c22726561736f6e223a22626f6e7573222c22756e646f696e677d2c77616c6c65742d706c61796572223a22616e5d2c227472616e73666572223a7b6964223a22226d697374616b652270616964207477696365227d6573223a31392c22666c615d2c226b6579223a322c2265646974696f6e223a332c2270617274223a7b226261746368706c616365636f756e74223a327d7d10005085e61efb7f7681c4360f074e7830ae29be5d5be26c89d2a27626145bc2804f702d38f02c30c89bd98c023e936628	0	0	-1200000	0	0	2	\N	\N	26000	undo
23	2027-01-02 17:47:50.966155+00	\N	\N	1312000	0	0	0	-138000	0	VND	\N	\N	march-1	\N	\\x4ed9f75fc7dde71f02acbc8177ec5346f8d73b8a6ab412f6042ce5388c7bc4ad	\\x28b52ffd64c500fd0a00a4137b22656e747279223a32332c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35302e3936363135355a222c2263757272656e6379223a22564e44222c2274797065223a22626f6e7573222c22706f737465645f6279223a2266696e616e6365696e6773223a5b5d2c227472616e73666572223a7b6964223a226d617263682d31222c22706c61796572223a22616e222c22616d6f756e74223a313530303030302c22726561736f6e223a2272616b656261636b227d2c226b6579223a322c227761697473223a226177616974696e675f617070726f76616c222c2270726f706f736564223a5b7b226163632277616c6c65747d2c70726f6d6f74696f6e732d7d5d2c2265646974696f6e223a332c2270617274223a7b2262617463686365223a312c22636f756e74223a327d7d0c000d3b400f4bbc89016ee62f1306428263c74cacad006d5cbbb7c04c21a0cb6636a3774c570a	0	0	-1200000	0	0	2	\N	\N	26000	march
24	2027-01-02 17:47:50.966155+00	\N	\N	1312000	0	0	0	-138000	0	VND	\N	\N	march-2	\N	\\x2030716e63292d27549452708984029a8fa09963e2a62395d5ab68358f24b089	\\x28b52ffd64c6000d0b0074137b22656e747279223a32342c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35302e3936363135355a222c2263757272656e6379223a22564e44222c2274797065223a22626f6e7573222c22706f737465645f6279223a2266696e616e6365696e6773223a5b5d2c227472616e73666572223a7b6964223a226d617263682d32222c22706c61796572223a2262696e68222c22616d6f756e74223a3930303030302c22726561736f6e223a2272616b656261636b227d2c226b6579223a322c227761697473223a226177616974696e675f617070726f76616c222c2270726f706f736564223a5b7b226163632277616c6c65747d2c70726f6d6f74696f6e732d397d5d2c2265646974696f6e223a332c2270617274223a7b2262617463686365636f756e74223a327d7d0e005b13e8b02304b1c49d18e0661880c54d1828090e3b76626d05608319aec5600a015d36b31905a5100072	0	0	-1200000	0	0	2	\N	\N	26000	march
25	2027-01-02 17:47:50.971179+00	\N	\N	1312000	0	0	0	-138000	0	VND	\N	\N	april-1	\N	\\xcca4d307d2e34b4d6fbbd1730bfab3546a8f8fa93170fdf3af9bd0a5691c8247	\\x28b52ffd64c500fd0a00a4137b22656e747279223a32352c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35302e3937313137395a222c2263757272656e6379223a22564e44222c2274797065223a22626f6e7573222c22706f737465645f6279223a2266696e616e6365696e6773223a5b5d2c227472616e73666572223a7b6964223a22617072696c2d31222c22706c61796572223a22616e222c22616d6f756e74223a313530303030302c22726561736f6e223a2272616b656261636b227d2c226b6579223a322c227761697473223a226177616974696e675f617070726f76616c222c2270726f706f736564223a5b7b226163632277616c6c65747d2c70726f6d6f74696f6e732d7d5d2c2265646974696f6e223a332c2270617274223a7b2262617463686365223a312c22636f756e74223a327d7d0c000d3b400f4bbc89016ee62f1306428263c74cacad006d5cbbb7c04c21a0cb6636a33bbca097	0	0	-1200000	0	0	2	\N	\N	26000	april
26	2027-01-02 17:47:50.971179+00	\N	\N	1312000	0	0	0	-138000	0	VND	\N	\N	april-2	\N	\\x130fcf823b33231e578d8cbc426b5904a31aa6a38aad219c903cb66fe9bbf38b	\\x28b52ffd64c6000d0b0074137b22656e747279223a32362c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35302e3937313137395a222c2263757272656e6379223a22564e44222c2274797065223a22626f6e7573222c22706f737465645f6279223a2266696e616e6365696e6773223a5b5d2c227472616e73666572223a7b6964223a22617072696c2d32222c22706c61796572223a2262696e68222c22616d6f756e74223a3930303030302c22726561736f6e223a2272616b656261636b227d2c226b6579223a322c227761697473223a226177616974696e675f617070726f76616c222c2270726f706f736564223a5b7b226163632277616c6c65747d2c70726f6d6f74696f6e732d397d5d2c2265646974696f6e223a332c2270617274223a7b2262617463686365636f756e74223a327d7d0e005b13e8b02304b1c49d18e0661880c54d1828090e3b76626d05608319aec5600a015d36b3190598fd2622	0	0	-1200000	0	0	2	\N	\N	26000	april
27	2027-01-02 17:47:50.973866+00	\N	\N	1312000	0	0	0	-138000	0	VND	\N	\N	may-1	\N	\\xd9f37c673d933c8bc5d0bb21a7780ee1c5b0dd29a226e4275da40c6f951cbd41	\\x7b22656e747279223a32372c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35302e3937333836365a222c2263757272656e6379223a22564e44222c2274797065223a22626f6e7573222c22706f737465645f6279223a2266696e616e6365222c22706f7374696e6773223a5b5d2c227472616e73666572223a7b2274797065223a22626f6e7573222c226964223a226d61792d31222c22706c61796572223a22616e222c22616d6f756e74223a313530303030302c22726561736f6e223a2272616b656261636b227d2c226b6579223a322c227761697473223a226177616974696e675f617070726f76616c222c2270726f706f736564223a5b7b226163636f756e74223a2277616c6c6574222c22616d6f756e74223a313530303030302c22726561736f6e223a22626f6e7573222c22706c61796572223a22616e227d2c7b226163636f756e74223a2270726f6d6f74696f6e73222c22616d6f756e74223a2d313530303030302c22726561736f6e223a22626f6e7573227d5d2c2265646974696f6e223a332c2270617274223a7b226261746368223a226d6179222c22706c616365223a312c22636f756e74223a327d7d	0	0	-1200000	0	0	2	\N	\N	26000	may
28	2027-01-02 17:47:50.973866+00	\N	\N	1312000	0	0	0	-138000	0	VND	\N	\N	may-2	\N	\\x02f24f382a1eedd38050a5ffefb320d6b0ad74e4d65133f52189a29e3e2810c4	\\x28b52ffd64c200fd0a0054137b22656e747279223a32382c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35302e3937333836365a222c2263757272656e6379223a22564e44222c2274797065223a22626f6e7573222c22706f737465645f6279223a2266696e616e6365696e6773223a5b5d2c227472616e73666572223a7b6964223a226d61792d32222c22706c61796572223a2262696e68222c22616d6f756e74223a3930303030302c22726561736f6e223a2272616b656261636b227d2c226b6579223a322c227761697473223a226177616974696e675f617070726f76616c222c2270726f706f736564223a5b7b226163632277616c6c65747d2c70726f6d6f74696f6e732d397d5d2c2265646974696f6e223a332c2270617274223a7b2262617463686365636f756e74223a327d7d0e005913c8b023e4b0c39d18e0661880c54d1828090e3b76226d05608399adc5600a015d36b3190534530719	0	0	-1200000	0	0	2	\N	\N	26000	may
29	2027-01-02 17:47:50.980183+00	\N	\N	0	0	0	0	0	0	XXX	\N	\N	approve	\N	\\x1523d62986ff08610defc516d6f2963011901283ab62a6ba2128fe6cb56b62a5	\\x7b22656e747279223a32392c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35302e3938303138335a222c2263757272656e6379223a22585858222c2274797065223a22617070726f7665222c22706f737465645f6279223a2261646d696e222c22706f7374696e6773223a5b5d2c226b6579223a312c22636f6e74726f6c223a7b2274797065223a22617070726f7665222c226964223a22617070726f7665222c227472616e73666572223a226d61726368227d2c2265646974696f6e223a337d	0	0	0	0	0	1	\N	\N	0	\N
30	2027-01-02 17:47:50.980184+00	\N	\N	2812000	0	0	0	-138000	0	VND	\N	\N	march-1	\N	\\xab24541fe6f2d5fe3d8459c1e6f246ef987889431b16ccdda715449da2c0e0a9	\\x7b22656e747279223a33302c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35302e3938303138345a222c2263757272656e6379223a22564e44222c2274797065223a22626f6e7573222c22706f737465645f6279223a2266696e616e6365222c22706f7374696e6773223a5b7b226163636f756e74223a2277616c6c6574222c22616d6f756e74223a313530303030302c22726561736f6e223a22626f6e7573222c22706c61796572223a22616e227d2c7b226163636f756e74223a2270726f6d6f74696f6e73222c22616d6f756e74223a2d313530303030302c22726561736f6e223a22626f6e7573227d5d2c227472616e73666572223a7b2274797065223a22626f6e7573222c226964223a226d617263682d31222c22706c61796572223a22616e222c22616d6f756e74223a313530303030302c22726561736f6e223a2272616b656261636b227d2c226b6579223a322c22656e6473223a32332c22617070726f7665645f6279223a2261646d696e222c2265646974696f6e223a332c2270617274223a7b226261746368223a226d61726368222c22706c616365223a312c22636f756e74223a327d7d	0	-1500000	-1200000	0	0	2	\N	23	26000	march
31	2027-01-02 17:47:50.980184+00	\N	\N	3712000	0	0	0	-138000	0	VND	\N	\N	march-2	\N	\\x9c288b0d5d3cdfa16324b883f81da67279ce42f06818b4ccd07a400a45a66de3	\\x7b22656e747279223a33312c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35302e3938303138345a222c2263757272656e6379223a22564e44222c2274797065223a22626f6e7573222c22706f737465645f6279223a2266696e616e6365222c22706f7374696e6773223a5b7b226163636f756e74223a2277616c6c6574222c22616d6f756e74223a3930303030302c22726561736f6e223a22626f6e7573222c22706c61796572223a2262696e68227d2c7b226163636f756e74223a2270726f6d6f74696f6e73222c22616d6f756e74223a2d3930303030302c22726561736f6e223a22626f6e7573227d5d2c227472616e73666572223a7b2274797065223a22626f6e7573222c226964223a226d617263682d32222c22706c61796572223a2262696e68222c22616d6f756e74223a3930303030302c22726561736f6e223a2272616b656261636b227d2c226b6579223a322c22656e6473223a32342c22617070726f7665645f6279223a2261646d696e222c2265646974696f6e223a332c2270617274223a7b226261746368223a226d61726368222c22706c616365223a322c22636f756e74223a327d7d	0	-2400000	-1200000	0	0	2	\N	24	26000	march
32	2027-01-02 17:47:50.991092+00	\N	\N	0	0	0	0	0	0	XXX	\N	\N	reject	\N	\\x3c1e3c7cedefd0b75d6eb5205688319dda5a6b779dcba22c1873facd5bfb3530	\\x7b22656e747279223a33322c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35302e3939313039325a222c2263757272656e6379223a22585858222c2274797065223a2272656a656374222c22706f737465645f6279223a2261646d696e222c22706f7374696e6773223a5b5d2c226b6579223a312c22636f6e74726f6c223a7b2274797065223a2272656a656374222c226964223a2272656a656374222c227472616e73666572223a22617072696c222c22726561736f6e223a2277726f6e672072617465227d2c22656e6473223a32352c2265646974696f6e223a337d	0	0	0	0	0	1	\N	25	0	\N
33	2027-01-02 17:47:50.997032+00	\N	\N	3710000	0	0	0	-138000	0	VND	\N	\N	w-pending	\N	\\x55e4c64600996e3bed560b9e6d465f19c2f5d3cf0bdf134644dedfb7f2c66fb7	\\x7b22656e747279223a33332c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35302e3939373033325a222c2263757272656e6379223a22564e44222c2274797065223a227769746864726177616c222c22706f737465645f6279223a2263617368696572222c22706f7374696e6773223a5b7b226163636f756e74223a2277616c6c6574222c22616d6f756e74223a2d323030302c22726561736f6e223a22686f6c64222c22706c61796572223a2262696e68227d2c7b226163636f756e74223a2268656c64222c22616d6f756e74223a323030302c22726561736f6e223a22686f6c64222c22706c61796572223a2262696e68227d5d2c227472616e73666572223a7b2274797065223a227769746864726177616c222c226964223a22772d70656e64696e67222c22706c61796572223a2262696e68222c22616d6f756e74223a323030302c2270656e64696e67223a747275657d2c226b6579223a332c227761697473223a2270656e64696e67222c2265646974696f6e223a337d	2000	-2400000	-1200000	0	0	3	\N	\N	26000	\N
34	2027-01-02 17:47:51.007256+00	\N	\N	3785591	0	0	0	-213591	0	VND	\N	\N	capsa-x1	\N	\\x4034e796d0aa72e99ca9fe3bb19a3daf6619f66e00cef1cd41ff1d778ec972c1	\\x7b22656e747279223a33342c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35312e3030373235365a222c2263757272656e6379223a22564e44222c2274797065223a226465706f736974222c22706f737465645f6279223a2263617368696572222c22706f7374696e6773223a5b7b226163636f756e74223a2277616c6c6574222c22616d6f756e74223a37353539312c22726561736f6e223a226465706f736974222c22706c61796572223a2264756e67227d2c7b226163636f756e74223a2263617368696572222c22616d6f756e74223a2d37353539312c22726561736f6e223a226465706f736974227d5d2c227472616e73666572223a7b2274797065223a226465706f736974222c226964223a2263617073612d7831222c22706c61796572223a2264756e67222c22616d6f756e74223a37353539317d2c226b6579223a332c2265646974696f6e223a337d	2000	-2400000	-1200000	0	0	3	\N	\N	26000	\N
35	2027-01-02 17:47:51.009832+00	\N	\N	3827216	0	0	0	-255216	0	VND	\N	\N	capsa-x2	\N	\\xca369060bd786dc39319bbf518fb93826e5fa957cc6c55ef650db855a6f729fd	\\x7b22656e747279223a33352c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35312e3030393833325a222c2263757272656e6379223a22564e44222c2274797065223a226465706f736974222c22706f737465645f6279223a2263617368696572222c22706f7374696e6773223a5b7b226163636f756e74223a2277616c6c6574222c22616d6f756e74223a34313632352c22726561736f6e223a226465706f736974222c22706c61796572223a22656d227d2c7b226163636f756e74223a2263617368696572222c22616d6f756e74223a2d34313632352c22726561736f6e223a226465706f736974227d5d2c227472616e73666572223a7b2274797065223a226465706f736974222c226964223a2263617073612d7832222c22706c61796572223a22656d222c22616d6f756e74223a34313632357d2c226b6579223a332c2265646974696f6e223a337d	2000	-2400000	-1200000	0	0	3	\N	\N	26000	\N
36	2027-01-02 17:47:51.014062+00	\N	\N	3912464	0	0	0	-340464	0	VND	\N	\N	capsa-x3	\N	\\x4e5c0efe10c58c0f42a462ea4e4725bcd82285f7ba6088ca244fb576d14dcdce	\\x7b22656e747279223a33362c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35312e3031343036325a222c2263757272656e6379223a22564e44222c2274797065223a226465706f736974222c22706f737465645f6279223a2263617368696572222c22706f7374696e6773223a5b7b226163636f756e74223a2277616c6c6574222c22616d6f756e74223a38353234382c22726561736f6e223a226465706f736974222c22706c61796572223a226769616e67227d2c7b226163636f756e74223a2263617368696572222c22616d6f756e74223a2d38353234382c22726561736f6e223a226465706f736974227d5d2c227472616e73666572223a7b2274797065223a226465706f736974222c226964223a2263617073612d7833222c22706c61796572223a226769616e67222c22616d6f756e74223a38353234387d2c226b6579223a332c2265646974696f6e223a337d	2000	-2400000	-1200000	0	0	3	\N	\N	26000	\N
37	2027-01-02 17:47:51.024916+00	\N	\N	3836873	75591	0	0	-340464	0	VND	capsa	capsa	\N	\N	\\x5f9593c8065e4874afffd9a5f404b8fdb57ca30622a5dcdd8232b75f174787be	\\x7b22656e747279223a33372c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35312e3032343931365a222c2263757272656e6379223a22564e44222c2274797065223a226a6f696e222c22706f737465645f6279223a2267616d65222c22706f7374696e6773223a5b7b226163636f756e74223a2277616c6c6574222c22616d6f756e74223a2d37353539312c22726561736f6e223a226275795f696e222c22706c61796572223a2264756e67227d2c7b226163636f756e74223a22737461636b222c22616d6f756e74223a37353539312c22726561736f6e223a226275795f696e222c22706c61796572223a2264756e67227d5d2c227461626c65223a226361707361222c22736571223a322c22617070656e64223a2237613933633436313538376430633732633833393737636661626137396566653336366563383937316430376135366235343631313638306261333035316333222c2267616d65223a226361707361222c226b6579223a347d	2000	-2400000	-1200000	0	0	4	2	\N	26000	\N
38	2027-01-02 17:47:51.024917+00	\N	\N	3795248	117216	0	0	-340464	0	VND	capsa	capsa	\N	\N	\\xeda2268f03bf43dc2898579f268fb6e5951cab60464a7dc0c8bfe5463dfe51d0	\\x7b22656e747279223a33382c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35312e3032343931375a222c2263757272656e6379223a22564e44222c2274797065223a226a6f696e222c22706f737465645f6279223a2267616d65222c22706f7374696e6773223a5b7b226163636f756e74223a2277616c6c6574222c22616d6f756e74223a2d34313632352c22726561736f6e223a226275795f696e222c22706c61796572223a22656d227d2c7b226163636f756e74223a22737461636b222c22616d6f756e74223a34313632352c22726561736f6e223a226275795f696e222c22706c61796572223a22656d227d5d2c227461626c65223a226361707361222c22736571223a332c22617070656e64223a2237613933633436313538376430633732633833393737636661626137396566653336366563383937316430376135366235343631313638306261333035316333222c2267616d65223a226361707361222c226b6579223a347d	2000	-2400000	-1200000	0	0	4	3	\N	26000	\N
39	2027-01-02 17:47:51.024918+00	\N	\N	3710000	202464	0	0	-340464	0	VND	capsa	capsa	\N	\N	\\x77567d1b96c30f572b1184957759230ca4d6667a7df49b0d5a321759968f7d0d	\\x7b22656e747279223a33392c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35312e3032343931385a222c2263757272656e6379223a22564e44222c2274797065223a226a6f696e222c22706f737465645f6279223a2267616d65222c22706f7374696e6773223a5b7b226163636f756e74223a2277616c6c6574222c22616d6f756e74223a2d38353234382c22726561736f6e223a226275795f696e222c22706c61796572223a226769616e67227d2c7b226163636f756e74223a22737461636b222c22616d6f756e74223a38353234382c22726561736f6e223a226275795f696e222c22706c61796572223a226769616e67227d5d2c227461626c65223a226361707361222c22736571223a342c22617070656e64223a2237613933633436313538376430633732633833393737636661626137396566653336366563383937316430376135366235343631313638306261333035316333222c2267616d65223a226361707361222c226b6579223a347d	2000	-2400000	-1200000	0	0	4	4	\N	26000	\N
40	2027-01-02 17:47:51.024919+00	\N	\N	3785591	126873	0	0	-340464	0	VND	capsa	capsa	\N	\N	\\xfc706650ed1cba018f95f8cb10c37afa81df93d01ad11fb32878bf27a0eee4e1	\\x7b22656e747279223a34302c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35312e3032343931395a222c2263757272656e6379223a22564e44222c2274797065223a226c65617665222c22706f737465645f6279223a2267616d65222c22706f7374696e6773223a5b7b226163636f756e74223a22737461636b222c22616d6f756e74223a2d37353539312c22726561736f6e223a22636173685f6f7574222c22706c61796572223a2264756e67227d2c7b226163636f756e74223a2277616c6c6574222c22616d6f756e74223a37353539312c22726561736f6e223a22636173685f6f7574222c22706c61796572223a2264756e67227d5d2c227461626c65223a226361707361222c22736571223a352c22617070656e64223a2237613933633436313538376430633732633833393737636661626137396566653336366563383937316430376135366235343631313638306261333035316333222c2267616d65223a226361707361222c226b6579223a347d	2000	-2400000	-1200000	0	0	4	5	\N	26000	\N
41	2027-01-02 17:47:51.02492+00	\N	\N	3719657	192807	0	0	-340464	0	VND	capsa	capsa	\N	\N	\\x4ecac4574a8815c31f043dcf1adf2498de1c7e8bcc922cdd62771fad580fb4d9	\\x7b22656e747279223a34312c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35312e3032343932305a222c2263757272656e6379223a22564e44222c2274797065223a226a6f696e222c22706f737465645f6279223a2267616d65222c22706f7374696e6773223a5b7b226163636f756e74223a2277616c6c6574222c22616d6f756e74223a2d36353933342c22726561736f6e223a226275795f696e222c22706c61796572223a2264756e67227d2c7b226163636f756e74223a22737461636b222c22616d6f756e74223a36353933342c22726561736f6e223a226275795f696e222c22706c61796572223a2264756e67227d5d2c227461626c65223a226361707361222c22736571223a362c22617070656e64223a2237613933633436313538376430633732633833393737636661626137396566653336366563383937316430376135366235343631313638306261333035316333222c2267616d65223a226361707361222c226b6579223a347d	2000	-2400000	-1200000	0	0	4	6	\N	26000	\N
42	2027-01-02 17:47:51.024921+00	1	\N	3719657	192807	0	0	-340464	0	VND	capsa	capsa	\N	\N	\\xf62388e1f73a881c350bb9b665c63294f5366f9bf0ced8e9f72b60363ea69435	\\x28b52ffd6429011d0d0014177b22656e747279223a34322c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35312e3032343932315a222c2263757272656e6379223a22564e44222c2274797065223a2273686f77646f776e222c22706f737465645f6279223a2267616d65696e6773223a5b7b226163636f756e74223a22737461636b222c22616d2d323333312c22726561736f6e223a226c6f7373222c22706c61796572223a22656d227d2c31363635776964756e673636366769616e67227d5d2c227461626c65223a226361707361222c22736571223a372c22617070656e64223a2237613933633436313538376430633732633833393737636661626137396566653336366563383937316430376135366235343631313638306261333035316333222c726f756e64223a312c226665655f627073223a302c2274616c6c696573223a5b5b2c312c312c352c5b5d2c5b5d5d2c5b2c312c302c322c363636656d2d372c5d2c226b6579223a347d11003d0300d231740edcb311ef93336c33111b7e3336b43e3b98216c47444b21284cece2210c5222b017cde1ac65d30c4bf00358	2000	-2400000	-1200000	0	0	4	7	\N	26000	\N
43	2027-01-02 17:47:51.024922+00	\N	\N	3805571	106893	0	0	-340464	0	VND	capsa	capsa	\N	\N	\\x0dfb07f4538e7c8fd88968bee0f6fc6a07e439244cc83183e552c892144e36f0	\\x7b22656e747279223a34332c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35312e3032343932325a222c2263757272656e6379223a22564e44222c2274797065223a226c65617665222c22706f737465645f6279223a2267616d65222c22706f7374696e6773223a5b7b226163636f756e74223a22737461636b222c22616d6f756e74223a2d38353931342c22726561736f6e223a22636173685f6f7574222c22706c61796572223a226769616e67227d2c7b226163636f756e74223a2277616c6c6574222c22616d6f756e74223a38353931342c22726561736f6e223a22636173685f6f7574222c22706c61796572223a226769616e67227d5d2c227461626c65223a226361707361222c22736571223a382c22617070656e64223a2264616164356564343161646638383763616161306563623166376634373463636163323431393837663434346566613831363061373439316161393065306630222c2267616d65223a226361707361222c226b6579223a347d	2000	-2400000	-1200000	0	0	4	8	\N	26000	\N
44	2027-01-02 17:47:51.024923+00	\N	\N	3749294	163170	0	0	-340464	0	VND	capsa	capsa	\N	\N	\\x31d58640d553a6d7dde4bbca30782b894e3bdce2c62333956415060cd87af945	\\x7b22656e747279223a34342c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35312e3032343932335a222c2263757272656e6379223a22564e44222c2274797065223a226a6f696e222c22706f737465645f6279223a2267616d65222c22706f7374696e6773223a5b7b226163636f756e74223a2277616c6c6574222c22616d6f756e74223a2d35363237372c22726561736f6e223a226275795f696e222c22706c61796572223a226769616e67227d2c7b226163636f756e74223a22737461636b222c22616d6f756e74223a35363237372c22726561736f6e223a226275795f696e222c22706c61796572223a226769616e67227d5d2c227461626c65223a226361707361222c22736571223a392c22617070656e64223a2264616164356564343161646638383763616161306563623166376634373463636163323431393837663434346566613831363061373439316161393065306630222c2267616d65223a226361707361222c226b6579223a347d	2000	-2400000	-1200000	0	0	4	9	\N	26000	\N
45	2027-01-02 17:47:51.024924+00	2	\N	3749294	163170	0	0	-340464	0	VND	capsa	capsa	\N	\N	\\x1f40f9656b2fd401e5bc5fb306c4eda8fb23c0412506b93b6e6394357b92c9e0	\\x28b52ffd643001850d00e4177b22656e747279223a34352c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35312e3032343932345a222c2263757272656e6379223a22564e44222c2274797065223a2273686f77646f776e222c22706f737465645f6279223a2267616d65696e6773223a5b7b226163636f756e74223a22737461636b222c22616d2d313939382c22726561736f6e223a226c6f7373222c22706c61796572223a2264756e67227d2c3636367769656d313333326769616e67227d5d2c227461626c65223a226361707361222c22736571223a31302c22617070656e64223a2264616164356564343161646638383763616161306563623166376634373463636163323431393837663434346566613831363061373439316161393065306630222c726f756e64223a322c226665655f627073223a302c2274616c6c696573223a5b5b2c312c302c2d362c5b5d2c5b22666f756c225d5d2c5b22656d322c3636362c5b5d2c5b2c312c312c342c5d2c226b6579223a347d11003e030ee81af70dd079d1a1633dede011d9f1676c707f763042d83988864350a0d8c54418e346602f9ac359cba619792121f0	2000	-2400000	-1200000	0	0	4	10	\N	26000	\N
46	2027-01-02 17:47:51.024925+00	\N	\N	3912464	0	0	0	-340464	0	VND	capsa	capsa	\N	\N	\\xac208ba7efd92030e4342056d8043210b1dfa94880baf7290a8d6ed9f7c5569d	\\x28b52ffd64a201fd0a00f4127b22656e747279223a34362c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35312e3032343932355a222c2263757272656e6379223a22564e44222c2274797065223a22636c6f7365222c22706f737465645f6279223a2267616d696e6773223a5b7b226163636f756e74223a22737461636b222c22616d2d36353630312c22726561736f6e223a22636173685f6f7574222c22706c61796572223a2264756e67227d2c77616c6c65743339393630656d35373630396769615d2c227461626c65707361222c22736571223a31312c22617070656e64223a2236393061666663333838336138313436316431633865663434393833396531343064653766353462613661346138386362623336663138323338636263663430222c6b6579223a347d100067d8a0a990318e7b054c980b64390e9a7fd86c4ae20c118363687462e6201cc0445cb8045ea239326ac48c023c487405	2000	-2400000	-1200000	0	0	4	11	\N	26000	\N
47	2027-01-02 17:47:51.045605+00	\N	\N	4105464	0	0	0	-533464	0	VND	\N	\N	refereed-x1	\N	\\x84af1177a9165b5f10cc0ac0cd1c96cecfb10fcf93c271a48fdca62196052267	\\x7b22656e747279223a34372c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35312e3034353630355a222c2263757272656e6379223a22564e44222c2274797065223a226465706f736974222c22706f737465645f6279223a2263617368696572222c22706f7374696e6773223a5b7b226163636f756e74223a2277616c6c6574222c22616d6f756e74223a3139333030302c22726561736f6e223a226465706f736974222c22706c61796572223a22686f61227d2c7b226163636f756e74223a2263617368696572222c22616d6f756e74223a2d3139333030302c22726561736f6e223a226465706f736974227d5d2c227472616e73666572223a7b2274797065223a226465706f736974222c226964223a2272656665726565642d7831222c22706c61796572223a22686f61222c22616d6f756e74223a3139333030307d2c226b6579223a332c2265646974696f6e223a337d	2000	-2400000	-1200000	0	0	3	\N	\N	26000	\N
48	2027-01-02 17:47:51.047603+00	\N	\N	4123255	0	0	0	-551255	0	VND	\N	\N	refereed-x2	\N	\\x59d56c21ff0b7cf85e7e6b0f8db78b93079a0d894b2c268dd5a1038764ec0f6f	\\x7b22656e747279223a34382c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35312e3034373630335a222c2263757272656e6379223a22564e44222c2274797065223a226465706f736974222c22706f737465645f6279223a2263617368696572222c22706f7374696e6773223a5b7b226163636f756e74223a2277616c6c6574222c22616d6f756e74223a31373739312c22726561736f6e223a226465706f736974222c22706c61796572223a226c616e227d2c7b226163636f756e74223a2263617368696572222c22616d6f756e74223a2d31373739312c22726561736f6e223a226465706f736974227d5d2c227472616e73666572223a7b2274797065223a226465706f736974222c226964223a2272656665726565642d7832222c22706c61796572223a226c616e222c22616d6f756e74223a31373739317d2c226b6579223a332c2265646974696f6e223a337d	2000	-2400000	-1200000	0	0	3	\N	\N	26000	\N
49	2027-01-02 17:47:51.058968+00	\N	\N	3930255	193000	0	0	-551255	0	VND	chan	refereed	\N	\N	\\x00e34a3326e61c9ab5b721ad08baf6ed22ed7cea6208160f8b7f9d051bdff751	\\x7b22656e747279223a34392c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35312e3035383936385a222c2263757272656e6379223a22564e44222c2274797065223a226a6f696e222c22706f737465645f6279223a2267616d65222c22706f7374696e6773223a5b7b226163636f756e74223a2277616c6c6574222c22616d6f756e74223a2d3139333030302c22726561736f6e223a226275795f696e222c22706c61796572223a22686f61227d2c7b226163636f756e74223a22737461636b222c22616d6f756e74223a3139333030302c22726561736f6e223a226275795f696e222c22706c61796572223a22686f61227d5d2c227461626c65223a227265666572656564222c22736571223a322c22617070656e64223a2231353830656566313230353335346264336632326631633138303330393164663331336534643530313132316437663333666661343261663132316161396666222c2267616d65223a226368616e222c226b6579223a347d	2000	-2400000	-1200000	0	0	4	2	\N	26000	\N
50	2027-01-02 17:47:51.058969+00	\N	\N	3912464	210791	0	0	-551255	0	VND	chan	refereed	\N	\N	\\xee3a2df81dc0e1fcb7b04a1abb582bdd2b6748882aec7772dfe29828e7a09fb5	\\x7b22656e747279223a35302c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35312e3035383936395a222c2263757272656e6379223a22564e44222c2274797065223a226a6f696e222c22706f737465645f6279223a2267616d65222c22706f7374696e6773223a5b7b226163636f756e74223a2277616c6c6574222c22616d6f756e74223a2d31373739312c22726561736f6e223a226275795f696e222c22706c61796572223a226c616e227d2c7b226163636f756e74223a22737461636b222c22616d6f756e74223a31373739312c22726561736f6e223a226275795f696e222c22706c61796572223a226c616e227d5d2c227461626c65223a227265666572656564222c22736571223a332c22617070656e64223a2231353830656566313230353335346264336632326631633138303330393164663331336534643530313132316437663333666661343261663132316161396666222c2267616d65223a226368616e222c226b6579223a347d	2000	-2400000	-1200000	0	0	4	3	\N	26000	\N
51	2027-01-02 17:47:51.05897+00	1	\N	3912464	208791	2000	0	-551255	0	VND	chan	refereed	\N	\N	\\x56ce35305ee79e0212e142174d719e787ebd3a343593fe42bff9975065addbcf	\\x28b52ffd64e500fd0a0014147b22656e747279223a35312c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35312e3035383937305a222c2263757272656e6379223a22564e44222c2274797065223a2264726177222c22706f737465645f6279223a2267616d65696e6773223a5b7b226163636f756e74223a22737461636b222c22616d2d313030302c22726561736f6e223a22706f745f696e222c22706c61796572223a22686f61222c226361757365223a226e686169227d2c6c616e706f74325d2c227461626c65223a227265666572656564222c22736571223a392c22617070656e64223a2231353830656566313230353335346264336632326631633138303330393164663331336534643530313132316437663333666661343261663132316161396666222c3a226368726f756e64223a312c226b6579223a347d09004a139496ed601793cd64959d4cec4074372bc81dcd9151cb661445c0798b	2000	-2400000	-1200000	0	0	4	9	\N	26000	\N
52	2027-01-02 17:47:51.058971+00	1	\N	3927255	193900	2000	100	-551255	0	VND	chan	refereed	\N	\N	\\xafa8cdbb31866d950e6434ae27ac37fcb9d105750fe3f3998ddb5dc55513dccd	\\x28b52ffd64d601cd0e0094197b22656e747279223a35322c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35312e3035383937315a222c2263757272656e6379223a22564e44222c2274797065223a22726f756e645f726573756c74222c22706f737465645f6279223a2267616d65696e6773223a5b7b226163636f756e74223a22737461636b222c22616d323030302c22726561736f6e223a2277696e222c22706c61796572223a22686f61227d2c2d6c6f73736c616e3166656566656573343739316b6977616c6c65745d2c227461626c65666572656564222c22736571223a33342c22617070656e64223a2231353830656566313230353335346264336632326631633138303330393164663331336534643530313132316437663333666661343261663132316161396666222c3a226368616e222c223a312c226665655f627073223a3530302c2274616c6c696573223a5b5b22686f61222c312c312c322c3930302c5b22636869222c22746f6d225d2c5b5d5d2c5b226c616e222c312c302c2d322c2d333030302c5b5d2c226b6579223a347d1600954f113fc860cf7ee7c4eeb58d20c31d5cd5ccc3dd0a50ac8bad1a24070e41784034830ae68121b821c271011f45704444773904f6a2391cb66c9a015b942ede	2000	-2400000	-1200000	0	0	4	34	\N	26000	\N
53	2027-01-02 17:47:51.066776+00	\N	\N	3827255	293900	2000	100	-551255	0	VND	chan	plain	\N	\N	\\xb3934469448ae3544ed4aa74efa42ae3b56cf7a248975cfe3072d22dbc75469f	\\x7b22656e747279223a35332c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35312e3036363737365a222c2263757272656e6379223a22564e44222c2274797065223a226a6f696e222c22706f737465645f6279223a2267616d65222c22706f7374696e6773223a5b7b226163636f756e74223a2277616c6c6574222c22616d6f756e74223a2d3130303030302c22726561736f6e223a226275795f696e222c22706c61796572223a22616e227d2c7b226163636f756e74223a22737461636b222c22616d6f756e74223a3130303030302c22726561736f6e223a226275795f696e222c22706c61796572223a22616e227d5d2c227461626c65223a22706c61696e222c22736571223a322c22617070656e64223a2236353236353661666665356164303364663364613831343431393833653735646438393433643766306463306130633534613838353338633933643730643836222c2267616d65223a226368616e222c226b6579223a347d	2000	-2400000	-1200000	0	0	4	2	\N	26000	\N
54	2027-01-02 17:47:51.066777+00	\N	\N	3727255	393900	2000	100	-551255	0	VND	chan	plain	\N	\N	\\x4a9b708c91b5d8f1681f43d9195718f42ddbad99cfd0e98ce99a1976f95ef071	\\x7b22656e747279223a35342c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35312e3036363737375a222c2263757272656e6379223a22564e44222c2274797065223a226a6f696e222c22706f737465645f6279223a2267616d65222c22706f7374696e6773223a5b7b226163636f756e74223a2277616c6c6574222c22616d6f756e74223a2d3130303030302c22726561736f6e223a226275795f696e222c22706c61796572223a2262696e68227d2c7b226163636f756e74223a22737461636b222c22616d6f756e74223a3130303030302c22726561736f6e223a226275795f696e222c22706c61796572223a2262696e68227d5d2c227461626c65223a22706c61696e222c22736571223a332c22617070656e64223a2236353236353661666665356164303364663364613831343431393833653735646438393433643766306463306130633534613838353338633933643730643836222c2267616d65223a226368616e222c226b6579223a347d	2000	-2400000	-1200000	0	0	4	3	\N	26000	\N
55	2027-01-02 17:47:51.066778+00	1	\N	3727255	393700	2000	300	-551255	0	VND	chan	plain	\N	\N	\\x91f7208af8e4ea87da06a234b6f6a891a0cd1e3cc1a2990277482bd76caa074e	\\x28b52ffd644601650d0094177b22656e747279223a35352c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35312e3036363737385a222c2263757272656e6379223a22564e44222c2274797065223a22726f756e645f726573756c74222c22706f737465645f6279223a2267616d65696e6773223a5b7b226163636f756e74223a22737461636b222c22616d343030302c22726561736f6e223a2277696e222c22706c61796572223a22616e227d2c2d6c6f737362696e6832666565666565737d5d2c227461626c65223a22706c61736571223a372c22617070656e64223a2236353236353661666665356164303364663364613831343431393833653735646438393433643766306463306130633534613838353338633933643730643836222c3a226368616e222c223a312c226665655f627073223a3530302c2274616c6c696573223a5b5b22616e222c312c312c342c333830302c5b22746f6d225d2c5b5d5d2c5b2c312c302c2d342c5b5d2c226b6579223a347d11003f4268d1e0db420352d2e0698de6a4fe5540f83534230b360722b829e2b846e084088e86e8ee84c05e3487c3964d338e7b8a15	2000	-2400000	-1200000	0	0	4	7	\N	26000	\N
56	2027-01-02 17:47:51.066779+00	2	\N	3727255	393500	2000	500	-551255	0	VND	chan	plain	\N	\N	\\xb8846a543493f039aa9b3a73eddff720b0854cf55d6d56d5d917bf8de72f6fdf	\\x28b52ffd6447016d0d00a4177b22656e747279223a35362c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35312e3036363737395a222c2263757272656e6379223a22564e44222c2274797065223a22726f756e645f726573756c74222c22706f737465645f6279223a2267616d65696e6773223a5b7b226163636f756e74223a22737461636b222c22616d343030302c22726561736f6e223a2277696e222c22706c61796572223a22616e227d2c2d6c6f737362696e6832666565666565737d5d2c227461626c65223a22706c61736571223a31312c22617070656e64223a2230343563336438393762646362393863383939326232393137643061663665303636323062306365623330623563636534646162313634613835303534643762222c3a226368616e222c223a322c226665655f627073223a3530302c2274616c6c696573223a5b5b22616e222c312c312c342c333830302c5b22746f6d225d2c5b5d5d2c5b2c312c302c2d342c5b5d2c226b6579223a347d11003f426cd1e0eb420356d2608a8de6a4fe5540f83534230b360722b829e2b846e084088e86e8ee84c05e3487c3964d3396b7cc40	2000	-2400000	-1200000	0	0	4	11	\N	26000	\N
57	2027-01-02 17:47:51.537818+00	3	\N	3727255	393300	2000	700	-551255	0	VND	chan	plain	\N	\N	\\xf5882f4a472e7f3006f8c4eac4e057f26a178c7ad7b69d9b02ca70d926a0e8af	\\x28b52ffd6447016d0d00a4177b22656e747279223a35372c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35312e3533373831385a222c2263757272656e6379223a22564e44222c2274797065223a22726f756e645f726573756c74222c22706f737465645f6279223a2267616d65696e6773223a5b7b226163636f756e74223a22737461636b222c22616d343030302c22726561736f6e223a2277696e222c22706c61796572223a22616e227d2c2d6c6f737362696e6832666565666565737d5d2c227461626c65223a22706c61736571223a31352c22617070656e64223a2233653364393166343065313363636534633237626465663766353462653137326637343531613235353738383633656631353934663236613639636538633231222c3a226368616e222c223a332c226665655f627073223a3530302c2274616c6c696573223a5b5b22616e222c312c312c342c333830302c5b22746f6d225d2c5b5d5d2c5b2c312c302c2d342c5b5d2c226b6579223a347d11003f426cd1e0eb420356d2608a8de6a4fe5540f83534230b360722b829e2b846e084088e86e8ee84c05e3487c3964d331b97fbeb	2000	-2400000	-1200000	0	0	4	15	\N	26000	\N
58	2027-01-02 17:47:51.552874+00	1	55	3727455	393300	2000	500	-551255	0	VND	chan	plain	r1	{reversal}	\\xef33706dc938916715a1565f09650a4a8148933fa15ba31b96a7e242ce20f2e7	\\x28b52ffd64cf019d0d0094167b22656e747279223a35382c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35312e3535323837345a222c2263757272656e6379223a22564e44222c2274797065223a22726576657273616c222c22706f737465645f6279223a2266696e616e6365696e6773223a5b7b226163636f756e74223a2277616c6c6574222c22616d343030302c22726561736f6e223a226c6f7373222c22706c61796572223a2262696e68222c22756e646f696e677d2c32666565616e2d77696e666565732d325d2c227461626c65223a22706c617472616e73666572223a7b6964223a22723122726f756e64223a317361692076c3a16e227d2c2267616d65223a2263686665655f627073223a3530302c2274616c6c696573223a5b5b22616e222c2d31342c2d333830302c5b22746f6d225d2c5b5d5d2c5b2d312c302c342c5b5d6573223a35352c22666c615d2c226b6579223a322c2265646974696f6e223a337d1a0062c4821ad2fc6d90f9349144c254a6c9a06b0f15822a2b18c932f8568f6f6e7a7d5c2a370a2c83013878600d7216d1c0acbbbae2c45970a3c571b7b871f9c08b35477e339b5113896f5a	2000	-2400000	-1200000	0	0	2	\N	\N	26000	\N
59	2027-01-02 17:47:51.566197+00	\N	\N	3872455	393300	2000	500	-696255	0	VND	\N	\N	refereed-x3	\N	\\x45c5e7bd01b21c082bdd68b4d6f9168a9d653be57bcbff22cc146a6362f11a01	\\x7b22656e747279223a35392c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35312e3536363139375a222c2263757272656e6379223a22564e44222c2274797065223a226465706f736974222c22706f737465645f6279223a2263617368696572222c22706f7374696e6773223a5b7b226163636f756e74223a2277616c6c6574222c22616d6f756e74223a3134353030302c22726561736f6e223a226465706f736974222c22706c61796572223a226d6169227d2c7b226163636f756e74223a2263617368696572222c22616d6f756e74223a2d3134353030302c22726561736f6e223a226465706f736974227d5d2c227472616e73666572223a7b2274797065223a226465706f736974222c226964223a2272656665726565642d7833222c22706c61796572223a226d6169222c22616d6f756e74223a3134353030307d2c226b6579223a332c2265646974696f6e223a337d	2000	-2400000	-1200000	0	0	3	\N	\N	26000	\N
60	2027-01-02 17:47:51.569724+00	\N	\N	3727455	538300	2000	500	-696255	0	VND	chan	refereed	\N	\N	\\x7bee4a7504295e2f4eb3115d6770404aa395b707d15b40b4c23e617e9af8caec	\\x7b22656e747279223a36302c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35312e3536393732345a222c2263757272656e6379223a22564e44222c2274797065223a226a6f696e222c22706f737465645f6279223a2267616d65222c22706f7374696e6773223a5b7b226163636f756e74223a2277616c6c6574222c22616d6f756e74223a2d3134353030302c22726561736f6e223a226275795f696e222c22706c61796572223a226d6169227d2c7b226163636f756e74223a22737461636b222c22616d6f756e74223a3134353030302c22726561736f6e223a226275795f696e222c22706c61796572223a226d6169227d5d2c227461626c65223a227265666572656564222c22736571223a33352c22617070656e64223a2239613963666134653230616266646666653362383133386132343132313930316238636462613032613237303565356262656238643465343462346332343463222c2267616d65223a226368616e222c226b6579223a347d	2000	-2400000	-1200000	0	0	4	35	\N	26000	\N
61	2027-01-02 17:47:51.575901+00	\N	\N	3727455	538300	2000	200	-696255	0	VND	\N	\N	j1	\N	\\xb4c1ff05a5dffde4c9dff85788b857fb0c80fd21861a98315776edc575579f5c	\\x7b22656e747279223a36312c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35312e3537353930315a222c2263757272656e6379223a22564e44222c2274797065223a227061796f7574222c22706f737465645f6279223a2266696e616e6365222c22706f7374696e6773223a5b7b226163636f756e74223a2266656573222c22616d6f756e74223a2d3330302c22726561736f6e223a227061796f7574227d2c7b226163636f756e74223a2266756e6473222c22616d6f756e74223a3330302c22726561736f6e223a227061796f7574222c2266756e64223a226a61636b706f74227d5d2c227472616e73666572223a7b2274797065223a227061796f7574222c226964223a226a31222c22616d6f756e74223a3330302c22726561736f6e223a227368617265222c22746f5f66756e64223a226a61636b706f74227d2c226b6579223a322c2265646974696f6e223a337d	2000	-2400000	-1200000	0	300	2	\N	\N	26300	\N
62	2027-01-02 17:47:51.584867+00	\N	\N	3727705	538300	2000	200	-696255	0	VND	\N	\N	j2	\N	\\x3be9a7ecdde973e40e1d3177f770de87476bc9a296a7d22ec0cb5720ce52f69d	\\x7b22656e747279223a36322c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35312e3538343836375a222c2263757272656e6379223a22564e44222c2274797065223a2273656e64222c22706f737465645f6279223a2266696e616e6365222c22706f7374696e6773223a5b7b226163636f756e74223a2266756e6473222c22616d6f756e74223a2d3235302c22726561736f6e223a2273656e74222c2266756e64223a226a61636b706f74227d2c7b226163636f756e74223a2277616c6c6574222c22616d6f756e74223a3235302c22726561736f6e223a2273656e74222c22706c61796572223a2262696e68227d5d2c227472616e73666572223a7b2274797065223a2273656e64222c226964223a226a32222c2266726f6d223a7b2266756e64223a226a61636b706f74227d2c22746f223a7b22706c61796572223a2262696e68227d2c22616d6f756e74223a3235302c2263757272656e6379223a22564e44222c22726561736f6e223a226cc3bd20646f206a32227d2c226b6579223a322c2265646974696f6e223a337d	2000	-2400000	-1200000	0	300	2	\N	\N	26050	\N
63	2027-01-02 17:47:51.592138+00	\N	\N	3727705	538300	2000	200	-695655	0	VND	\N	\N	t3	\N	\\xeb4d9dca3de9c317d3f34a6e847a027da58bdd4f139fc7febd7b2bd8e599c2fb	\\x7b22656e747279223a36332c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35312e3539323133385a222c2263757272656e6379223a22564e44222c2274797065223a227061796f7574222c22706f737465645f6279223a2266696e616e6365222c22706f7374696e6773223a5b7b226163636f756e74223a2266756e6473222c22616d6f756e74223a2d3630302c22726561736f6e223a227061796f7574222c2266756e64223a22746178227d2c7b226163636f756e74223a2263617368696572222c22616d6f756e74223a3630302c22726561736f6e223a227061796f7574227d5d2c227472616e73666572223a7b2274797065223a227061796f7574222c226964223a227433222c22616d6f756e74223a3630302c22726561736f6e223a224d61726368222c2266726f6d5f66756e64223a22746178227d2c226b6579223a322c2265646974696f6e223a337d	2000	-2400000	-1200000	0	300	2	\N	\N	25450	\N
64	2027-01-02 17:47:51.597522+00	\N	\N	0	0	0	0	0	0	XXX	\N	\N	freeze	\N	\\x9aac8d12c10495280f62eac594ffd0e547e8380e7b5cf5758fc610e920ef7f91	\\x7b22656e747279223a36342c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35312e3539373532325a222c2263757272656e6379223a22585858222c2274797065223a22667265657a65222c22706f737465645f6279223a2266696e616e6365222c22706f7374696e6773223a5b5d2c226b6579223a322c22636f6e74726f6c223a7b2274797065223a22667265657a65222c226964223a22667265657a65222c22706c61796572223a22636869222c22726561736f6e223a22756e64657220726576696577227d2c2265646974696f6e223a337d	0	0	0	0	0	2	\N	\N	0	\N
65	2027-01-02 17:47:52.763153+00	\N	\N	3727705	538300	2000	200	-695655	0	VND	\N	\N	balances-9306c34c51bed162fbd58329	\N	\\xa8672fd6319f3c91aa40a97078e249277a72edebd97fc89f68113e16ba598f84	\\x7b22656e747279223a36352c227265636f726465645f6174223a22323032372d30312d30325431373a34373a35322e3736333135335a222c2263757272656e6379223a22564e44222c2274797065223a226f70656e696e675f66696c65222c22706f737465645f6279223a2266696e616e6365222c22706f7374696e6773223a5b5d2c227472616e73666572223a7b2274797065223a226f70656e696e675f66696c65222c226964223a2262616c616e6365732d393330366333346335316265643136326662643538333239222c22636f756e74223a312c22616d6f756e74223a393030303030302c2263757272656e6379223a22564e44227d2c226b6579223a322c227761697473223a226177616974696e675f617070726f76616c222c2265646974696f6e223a337d	2000	-2400000	-1200000	0	300	2	\N	\N	25450	\N
\.

COPY public.entry_facts (entry, recorded_at, stake, round, undoes, ends, fee, day, rounds, outcome, currency, table_id, game, transfer, provider, seated, accounts, reasons, players, funds, amounts) FROM stdin;
3	2027-01-02 17:47:50.786769+00	\N	\N	\N	\N	\N	2027-01-03	0	\N	VND	\N	\N	opening	\N	\N	wallet,opening	opening,opening	{an,NULL}	\N	{500000,-500000}
4	2027-01-02 17:47:50.78677+00	\N	\N	\N	\N	\N	2027-01-03	0	\N	VND	\N	\N	opening	\N	\N	wallet,opening	opening,opening	{binh,NULL}	\N	{400000,-400000}
5	2027-01-02 17:47:50.786771+00	\N	\N	\N	\N	\N	2027-01-03	0	\N	VND	\N	\N	opening	\N	\N	wallet,opening	opening,opening	{chi,NULL}	\N	{300000,-300000}
6	2027-01-02 17:47:50.900819+00	\N	\N	\N	\N	\N	2027-01-03	0	\N	VND	\N	\N	deposit	vietcombank	\N	wallet,cashier	deposit,deposit	{an,NULL}	\N	{90000,-90000}
7	2027-01-02 17:47:50.905592+00	\N	\N	\N	\N	\N	2027-01-03	0	\N	VND	\N	\N	deposit	vietcombank	\N	wallet,cashier	deposit,deposit	{an,NULL}	\N	{20000,-20000}
8	2027-01-02 17:47:50.909544+00	\N	\N	\N	\N	\N	2027-01-03	0	\N	VND	\N	\N	deposit	vietcombank	\N	wallet,cashier	deposit,deposit	{an,NULL}	\N	{30000,-30000}
9	2027-01-02 17:47:50.911896+00	\N	\N	\N	\N	\N	2027-01-03	0	\N	VND	\N	\N	deposit	vietcombank	\N	wallet,cashier	deposit,deposit	{an,NULL}	\N	{7000,-7000}
10	2027-01-02 17:47:50.917452+00	\N	\N	\N	\N	\N	2027-01-03	0	\N	VND	\N	\N	send	\N	\N	wallet,funds	sent,sent	{an,NULL}	{NULL,shop}	{-20000,20000}
11	2027-01-02 17:47:50.917452+00	\N	\N	\N	\N	\N	2027-01-03	0	\N	XU	\N	\N	send	\N	\N	funds,wallet	sent,sent	{NULL,an}	{shop,NULL}	{-20000,20000}
12	2027-01-02 17:47:50.929757+00	\N	\N	\N	\N	\N	2027-01-03	0	\N	VND	\N	\N	send	\N	\N	wallet,funds	sent,sent	{binh,NULL}	{NULL,cup}	{-50000,50000}
13	2027-01-02 17:47:50.929757+00	\N	\N	\N	\N	\N	2027-01-03	0	\N	CHIP	\N	\N	send	\N	\N	funds,wallet	sent,sent	{NULL,binh}	{shop,NULL}	{-1000,1000}
14	2027-01-02 17:47:50.933156+00	\N	\N	\N	\N	\N	2027-01-03	0	\N	VND	\N	\N	send	\N	\N	funds,wallet	sent,sent	{NULL,binh}	{cup,NULL}	{-45000,45000}
15	2027-01-02 17:47:50.933156+00	\N	\N	\N	\N	\N	2027-01-03	0	\N	CHIP	\N	\N	send	\N	\N	wallet,funds	sent,sent	{binh,NULL}	{NULL,shop}	{-1000,1000}
16	2027-01-02 17:47:50.940986+00	\N	\N	\N	\N	\N	2027-01-03	0	\N	VND	\N	\N	send	\N	\N	wallet,funds	sent,sent	{an,NULL}	{NULL,tax}	{-1000,1000}
17	2027-01-02 17:47:50.940986+00	\N	\N	\N	\N	\N	2027-01-03	0	\N	VND	\N	\N	withdrawal	\N	\N	wallet,cashier	withdrawal,withdrawal	{an,NULL}	\N	{-9000,9000}
18	2027-01-02 17:47:50.947524+00	\N	\N	\N	\N	\N	2027-01-03	0	\N	VND	\N	\N	send	\N	\N	wallet,wallet	sent,sent	{an,chi}	\N	{-3000,3000}
19	2027-01-02 17:47:50.952768+00	\N	\N	\N	\N	\N	2027-01-03	0	\N	VND	\N	\N	bonus	\N	\N	wallet,promotions	bonus,bonus	{an,NULL}	\N	{100,-100}
20	2027-01-02 17:47:50.952768+00	\N	\N	\N	\N	\N	2027-01-03	0	\N	VND	\N	\N	bonus	\N	\N	wallet,promotions	bonus,bonus	{binh,NULL}	\N	{200,-200}
21	2027-01-02 17:47:50.961968+00	\N	\N	20	\N	\N	2027-01-03	0	\N	VND	\N	\N	reversal	\N	\N	promotions,wallet	bonus,bonus	{NULL,binh}	\N	{200,-200}
22	2027-01-02 17:47:50.961968+00	\N	\N	19	\N	\N	2027-01-03	0	\N	VND	\N	\N	reversal	\N	\N	promotions,wallet	bonus,bonus	{NULL,an}	\N	{100,-100}
30	2027-01-02 17:47:50.980184+00	\N	\N	\N	23	\N	2027-01-03	0	\N	VND	\N	\N	bonus	\N	\N	wallet,promotions	bonus,bonus	{an,NULL}	\N	{1500000,-1500000}
31	2027-01-02 17:47:50.980184+00	\N	\N	\N	24	\N	2027-01-03	0	\N	VND	\N	\N	bonus	\N	\N	wallet,promotions	bonus,bonus	{binh,NULL}	\N	{900000,-900000}
33	2027-01-02 17:47:50.997032+00	\N	\N	\N	\N	\N	2027-01-03	0	\N	VND	\N	\N	withdrawal	\N	\N	wallet,held	hold,hold	{binh,binh}	\N	{-2000,2000}
34	2027-01-02 17:47:51.007256+00	\N	\N	\N	\N	\N	2027-01-03	0	\N	VND	\N	\N	deposit	\N	\N	wallet,cashier	deposit,deposit	{dung,NULL}	\N	{75591,-75591}
35	2027-01-02 17:47:51.009832+00	\N	\N	\N	\N	\N	2027-01-03	0	\N	VND	\N	\N	deposit	\N	\N	wallet,cashier	deposit,deposit	{em,NULL}	\N	{41625,-41625}
36	2027-01-02 17:47:51.014062+00	\N	\N	\N	\N	\N	2027-01-03	0	\N	VND	\N	\N	deposit	\N	\N	wallet,cashier	deposit,deposit	{giang,NULL}	\N	{85248,-85248}
37	2027-01-02 17:47:51.024916+00	333	\N	\N	\N	\N	2027-01-03	0	\N	VND	capsa	capsa	\N	\N	\N	wallet,stack	buy_in,buy_in	{dung,dung}	\N	{-75591,75591}
38	2027-01-02 17:47:51.024917+00	333	\N	\N	\N	\N	2027-01-03	0	\N	VND	capsa	capsa	\N	\N	\N	wallet,stack	buy_in,buy_in	{em,em}	\N	{-41625,41625}
39	2027-01-02 17:47:51.024918+00	333	\N	\N	\N	\N	2027-01-03	0	\N	VND	capsa	capsa	\N	\N	\N	wallet,stack	buy_in,buy_in	{giang,giang}	\N	{-85248,85248}
40	2027-01-02 17:47:51.024919+00	333	\N	\N	\N	\N	2027-01-03	0	\N	VND	capsa	capsa	\N	\N	\N	stack,wallet	cash_out,cash_out	{dung,dung}	\N	{-75591,75591}
41	2027-01-02 17:47:51.02492+00	333	\N	\N	\N	\N	2027-01-03	0	\N	VND	capsa	capsa	\N	\N	\N	wallet,stack	buy_in,buy_in	{dung,dung}	\N	{-65934,65934}
42	2027-01-02 17:47:51.024921+00	333	1	\N	\N	0	2027-01-03	1	scored	VND	capsa	capsa	\N	\N	{dung,giang,em}	stack,stack,stack	loss,win,win	{em,dung,giang}	\N	{-2331,1665,666}
43	2027-01-02 17:47:51.024922+00	333	\N	\N	\N	\N	2027-01-03	0	\N	VND	capsa	capsa	\N	\N	\N	stack,wallet	cash_out,cash_out	{giang,giang}	\N	{-85914,85914}
44	2027-01-02 17:47:51.024923+00	333	\N	\N	\N	\N	2027-01-03	0	\N	VND	capsa	capsa	\N	\N	\N	wallet,stack	buy_in,buy_in	{giang,giang}	\N	{-56277,56277}
45	2027-01-02 17:47:51.024924+00	333	2	\N	\N	0	2027-01-03	1	scored	VND	capsa	capsa	\N	\N	{dung,em,giang}	stack,stack,stack	loss,win,win	{dung,em,giang}	\N	{-1998,666,1332}
46	2027-01-02 17:47:51.024925+00	333	\N	\N	\N	\N	2027-01-03	0	\N	VND	capsa	capsa	\N	\N	\N	stack,wallet,stack,wallet,stack,wallet	cash_out,cash_out,cash_out,cash_out,cash_out,cash_out	{dung,dung,em,em,giang,giang}	\N	{-65601,65601,-39960,39960,-57609,57609}
47	2027-01-02 17:47:51.045605+00	\N	\N	\N	\N	\N	2027-01-03	0	\N	VND	\N	\N	deposit	\N	\N	wallet,cashier	deposit,deposit	{hoa,NULL}	\N	{193000,-193000}
48	2027-01-02 17:47:51.047603+00	\N	\N	\N	\N	\N	2027-01-03	0	\N	VND	\N	\N	deposit	\N	\N	wallet,cashier	deposit,deposit	{lan,NULL}	\N	{17791,-17791}
49	2027-01-02 17:47:51.058968+00	1000	\N	\N	\N	\N	2027-01-03	0	\N	VND	refereed	chan	\N	\N	\N	wallet,stack	buy_in,buy_in	{hoa,hoa}	\N	{-193000,193000}
50	2027-01-02 17:47:51.058969+00	1000	\N	\N	\N	\N	2027-01-03	0	\N	VND	refereed	chan	\N	\N	\N	wallet,stack	buy_in,buy_in	{lan,lan}	\N	{-17791,17791}
51	2027-01-02 17:47:51.05897+00	1000	1	\N	\N	\N	2027-01-03	0	\N	VND	refereed	chan	\N	\N	\N	stack,stack,pot	pot_in,pot_in,pot_in	{hoa,lan,NULL}	\N	{-1000,-1000,2000}
52	2027-01-02 17:47:51.058971+00	1000	1	\N	\N	100	2027-01-03	1	win	VND	refereed	chan	\N	\N	{hoa,lan}	stack,stack,stack,fees,stack,wallet	win,loss,fee,fee,kick,kick	{hoa,lan,hoa,NULL,lan,lan}	\N	{2000,-2000,-100,100,-14791,14791}
53	2027-01-02 17:47:51.066776+00	1000	\N	\N	\N	\N	2027-01-03	0	\N	VND	plain	chan	\N	\N	\N	wallet,stack	buy_in,buy_in	{an,an}	\N	{-100000,100000}
54	2027-01-02 17:47:51.066777+00	1000	\N	\N	\N	\N	2027-01-03	0	\N	VND	plain	chan	\N	\N	\N	wallet,stack	buy_in,buy_in	{binh,binh}	\N	{-100000,100000}
55	2027-01-02 17:47:51.066778+00	1000	1	\N	\N	200	2027-01-03	1	win	VND	plain	chan	\N	\N	{an,binh}	stack,stack,stack,fees	win,loss,fee,fee	{an,binh,an,NULL}	\N	{4000,-4000,-200,200}
56	2027-01-02 17:47:51.066779+00	1000	2	\N	\N	200	2027-01-03	1	win	VND	plain	chan	\N	\N	{an,binh}	stack,stack,stack,fees	win,loss,fee,fee	{an,binh,an,NULL}	\N	{4000,-4000,-200,200}
57	2027-01-02 17:47:51.537818+00	1000	3	\N	\N	200	2027-01-03	1	win	VND	plain	chan	\N	\N	{an,binh}	stack,stack,stack,fees	win,loss,fee,fee	{an,binh,an,NULL}	\N	{4000,-4000,-200,200}
58	2027-01-02 17:47:51.552874+00	1000	1	55	\N	\N	2027-01-03	-1	\N	VND	plain	chan	reversal	\N	{an,binh}	wallet,wallet,wallet,fees	loss,fee,win,fee	{binh,an,an,NULL}	\N	{4000,200,-4000,-200}
59	2027-01-02 17:47:51.566197+00	\N	\N	\N	\N	\N	2027-01-03	0	\N	VND	\N	\N	deposit	\N	\N	wallet,cashier	deposit,deposit	{mai,NULL}	\N	{145000,-145000}
60	2027-01-02 17:47:51.569724+00	1000	\N	\N	\N	\N	2027-01-03	0	\N	VND	refereed	chan	\N	\N	\N	wallet,stack	buy_in,buy_in	{mai,mai}	\N	{-145000,145000}
61	2027-01-02 17:47:51.575901+00	\N	\N	\N	\N	\N	2027-01-03	0	\N	VND	\N	\N	payout	\N	\N	fees,funds	payout,payout	{NULL,NULL}	{NULL,jackpot}	{-300,300}
62	2027-01-02 17:47:51.584867+00	\N	\N	\N	\N	\N	2027-01-03	0	\N	VND	\N	\N	send	\N	\N	funds,wallet	sent,sent	{NULL,binh}	{jackpot,NULL}	{-250,250}
63	2027-01-02 17:47:51.592138+00	\N	\N	\N	\N	\N	2027-01-03	0	\N	VND	\N	\N	payout	\N	\N	funds,cashier	payout,payout	{NULL,NULL}	{tax,NULL}	{-600,600}
\.

COPY public.fee_days (currency, day, game, bps, fees) FROM stdin;
VND	2027-01-03	chan	500	500
\.

COPY public.fund_balances (fund, currency, entry, balance, is_issuer) FROM stdin;
shop	VND	10	20000	t
shop	XU	11	-20000	t
cup	VND	12	50000	f
shop	CHIP	13	-1000	t
cup	VND	14	5000	f
shop	CHIP	15	0	t
tax	VND	16	1000	f
jackpot	VND	61	300	f
jackpot	VND	62	50	f
tax	VND	63	400	f
\.

COPY public.gifts (entry, currency, giver, receiver, amount) FROM stdin;
18	VND	an	chi	3000
\.

COPY public.journal_head (only_row, entry, refusals, hash, recorded_at, time_zone, rebuild_count, last_restored) FROM stdin;
t	65	3	\\xa8672fd6319f3c91aa40a97078e249277a72edebd97fc89f68113e16ba598f84	2027-01-02 17:47:52.763153+00	Asia/Ho_Chi_Minh	1	\N
\.

COPY public.last_check (only_row, passed_at) FROM stdin;
t	2027-01-02 17:47:54.390216+00
\.

COPY public.matched_payments (entry, day, run) FROM stdin;
6	2027-01-03	1
\.

COPY public.moved_alone (posted_by, currency, entry, amount) FROM stdin;
finance	VND	2	1200000
cashier	XU	11	20000
cashier	CHIP	13	1000
cashier	VND	14	45000
finance	VND	19	100
finance	VND	20	200
finance	VND	21	200
finance	VND	22	100
finance	VND	58	4000
finance	VND	61	300
finance	VND	62	250
finance	VND	63	600
\.

COPY public.name_changes (player, number, recorded_at, change, posted_by, key_id, file) FROM stdin;
an	1	2027-01-02 17:47:50.811786+00	set	finance	2	balances-267e25b4da34018dda07c895
binh	1	2027-01-02 17:47:50.811877+00	set	finance	2	balances-267e25b4da34018dda07c895
chi	1	2027-01-02 17:47:50.811881+00	set	finance	2	balances-267e25b4da34018dda07c895
an	2	2027-01-02 17:47:50.88996+00	set	cashier	3	\N
chi	2	2027-01-02 17:47:50.895789+00	erased	finance	2	\N
\.

COPY public.name_words (word, player, others) FROM stdin;
le	binh	 binh
binh	binh	 le
tran	an	 an
an	an	 tran
\.

COPY public.names (player, name) FROM stdin;
binh	Lê Bình
an	Trần An
\.

COPY public.opening_chunks (file, number, record) FROM stdin;
balances-9306c34c51bed162fbd58329	0	\\x5b7b22726f77223a322c22706c61796572223a226b68616e68222c22616d6f756e74223a393030303030302c226e616d65223a22c490e1bb97204b68c3a16e68227d5d
\.

COPY public.opening_files (id, currency, count, total, amount, name, sha256, key_id, uploaded_by, uploaded_at, attempts, opened, claimed_until) FROM stdin;
balances-267e25b4da34018dda07c895	VND	3	1200000	1200000	\N	3ab496d8c60e82dd0ebe5217207bc99a1af94a5a53b33541263afded8768bd4b	2	finance	2027-01-02 17:47:50.603256+00	1	3	2027-01-02 17:47:52.795001+00
balances-9306c34c51bed162fbd58329	VND	1	9000000	9000000	\N	eb32ab076e03ee61ebb66bcd147b05262b283751f25a50f3d890f440d937bf64	2	finance	2027-01-02 17:47:52.675496+00	1	0	1970-01-01 00:00:00+00
\.

COPY public.opening_refusals (file, "row", record) FROM stdin;
\.

COPY public.packs (table_id, seq, next_seq, appended_at, previous, hash, records) FROM stdin;
capsa	1	12	2027-01-02 17:47:51.022279+00	\\x0000000000000000000000000000000000000000000000000000000000000000	\\x690affc3883a81461d1c8ef449839e140de7f54ba6a4a88cbb36f18238cbcf40	\\x28b52ffd646914752a00f6729224206baa0ec7f1bc5c3d48ec8831a437dc712a1bd61a0802dcf7edc9505621b4002104280d840085008a00535125e578cc2ccac65bbd464435ce7da97d6ea7f5e47c0c257af187e7b5e3a5e7ae112e9e3fa29cafe98c060c1222d994dee8ec9c7bde0d682bc778e5993d67e87abe6c6b5a0ffb87c4f36a6537f4f95d41c69f3f144f6a5ba775be82c3b4d69000a63c4cf2300ca1210886209886b43fb7f0492dd119353d1f560b467fde5101ed1f02ad6ac71c45619e4bea3daee27c86bcd21f305ae746cd05beaedbda8e19ff3c764f0e2ba969bd1821ed86f92af5e29d0bda14bc55d777a7f4e70da8a8da9eaf0aca579bddf34a29683d07aa9e1d7b2e27035229422a6aeb521036d51b17cf4e0c0ad22b79de88a0e2dcd03b9b245155d73ba717e35d9c2ff7dcca492549351e7c0b3ad97a6577521b6f6dba2c8e6561b5cee85c6316391967c8def9a60a23e57cb1e450d54a5b58e2ce17646b85880a9e6f3b46e8f89d5104ff90680c4941d775419f92868000e1a0c0b9aa23010145516ae320101c482d61f8825e9b4b98f36bc113d02782f3a58382f3a3657982a147cd9d3f354f48124e67c63125c79c6ae21c654116a51b60c726694a032946125533c6589d31629e3743c2297a1436c21c646114647118b228553b44d21055b7e65ce3380c614e133912e314d4d64c0212c2c44c07ce494a3b1f304ea90e610cd316c5390dc0a31be7eb4d87850e9d7f89c2e84d0c6a7ae25d89d31c973047691c476196be12d5a0d3012118b3a56abe200433c744d487c4f9629ad431c285a573aadd55db9633b2779e59814aa8413954864646921414a4d01c8104c420a6a162eb031280d328098218a60c2206114388608888c8c848202232a559036cdc9e273fc7cb4530efc0ea26a30522e3517d25a029420885017c4faacb053446252a7eafef05eff298d6ba9d339fa16417ba78a82d9db63a62cdc819183ce6d5b5dc24b02cf8b3691e2f02f454bbcc72ff2c179399041da327e553312d5a75bbb91f8b3a4f0ce109a490519cc08eb34d21fb76fcf49642950096004755c83a14f6472aaeb42b645819996c57370090f0fd1e64c339cb473d6e80c1a2c0743c15a64dacd46ffc0dd34ac0d077c07515804584c781e272f95c363f1f984d160fb2311b75e3ecc35dc218e60954fe73844ac265480c1cf21240c5703f64f211c2ef41b01b869802f9f7882ca21d092d22ef05d82142f40810c025330ff99ce09ee1107f0092b7789732e4960a86c5b4f4c68597f0afe60368f135d4f50c36b2520056819fa41395e50740f5b4ac7c5f0b454af7277800fb9f89432459cf9ec43b3cdec999cbae019670b51dbab238779253e395041687c83049a7c5fef52f8ebcfff4ec7b34c009717c93afe3784ac783fc0b71ca90f1ec85bb8cd42d0299f80e043c7f9b1dd8c60e76951eed3e29c799b20cdc21228b158f99bfb85be81e5b6930cecd0b742a2116d5a0ac3888bc100def0873c6ca36c3127a160c11c821881aeef873f1bbbee7d26f057efae55df3ad8589c44255bbf92401e12acf3d152aeb94349c24b55e283e572b462457242eb18709a2d88f00d9ba47fb5d3924498e0357191582406859b603a548ca5682cafc1509ac58dfd299b30db38f456f24e996850d877eba84a55808ea273e2bc7608f60507c9888877d67087c960043e0c08727763c18e20176d10323793dacd7885f5e09dce6f16f26b3522b8aa3a4813c8b289cb98e9e7c553e44cae7675ec868afa3eba6ca123b1e81f04933f3277d68bc68db3c12c1d1ac9fa657aa05f07d9a0b3aab0ba91aa5029f61ac98f02f6c19acadd5a0aa6879500067f5625b6f5d24ce2938a200bcb1ca422e63a069e67788b7a5e01e6f6b7ca3d5d0b5ec7f9c82ae02af738291
plain	1	12	2027-01-02 17:47:51.064814+00	\\x0000000000000000000000000000000000000000000000000000000000000000	\\x045c3d897bdcb98c8992b2917d0af6e06620b0ceb30b5cce4dab164a85054d7b	\\x28b52ffd64370aad1700866366224089e801bd1fb84b329bfc621ba8f93d0b049f9c2161b7d847abcfa6ec8e8af2f99a5c005a005c002dff0d10183c6f29eb5bb5d6626ddbc1941b6f9b8ab1fa2ad636a167430f45742545db49bd157ad5f6c38c6d1b31ae693a1f5ab507091348102b80296d49dac20a906560cbb0200bd9b6945dd38dfcd772d53ae4086ddb8e0cd395028f18abe31cbaf7f5b98846f68656210e9f1931e4e4d3c7cc70f0abaf52e0438e19d3e1c341fc56290c8234d6c7391e74acea2a695bfa90f3776a31ad75586a5a4b693b2166d572cf4ba7db59a9edec58e5aa9e919db651f47701133bac9ad6c2f1984e35b5f59fdcd2f070c7c80fafff1eafa440180e63950b8d75b6748dd79708867f5d58ecf374154a4d2277d370c81c1cbaa832db5676c4113e029d26295676564d52dbf7881867e3ff7a3a979536848de7ba81010904b1208c25185b2c210010b563720b85ebc9cc3e0da7c3b81222b1d85c49d786e1d021ffb16a6a3ccacf844f23f9c18eaec43daddc3475560b45dba6173b547e63760b1cda3ab7f7f38fd6975ab78318e6fc687824cbaae9811c9fb22a8090a011b554c866460b53aa340740024290b22a1ee07c4ebc180b50fdc0dd54b757ec4ae910952245770a9a94c80dc466466bbfea8b4b868b517654eea3eee964e7675b1d0b8e664137a6c670713932cdc640fa798b89bb5db25728892519103449de6b03d6be18574a1b3433e22f4bc884908c4764e893ffc250c3f56c8c170b0921475f7b95d38b17121988db475fb38a8da20c2ba9e39f5f00f0045b96490b05de2c742c06471bd8c95a220495271461cc8676c61bf912b6d6a524835e59f2559b4e39f6b66b1ad71d96208c938cb342d9fe7cecf32f155cb7e93fcd4a1914da081cfb4f0f18b71000c25192fd747594792cc39150841dd320f036d386f9f58ae14162c839867cc93996cbd970451b388ed38bcaaec989d9940c6ec49207b5f40de7378964449b0ace175123fd19753fbb36cd32b8264714ff40d8006542207832173a527aa8e126de6434dc5e45adc57883dd1f67ad2a618b4d1a
refereed	1	35	2027-01-02 17:47:51.05766+00	\\x0000000000000000000000000000000000000000000000000000000000000000	\\x1580eef1205354bd3f22f1c1803091df313e4d501121d7f33ffa42af121aa9ff	\\x28b52ffd64f60ead2300866f86224089e601381dd8b6aba38ab68130d6a4d99dca440599d5f4ffff5d98468c8aa2b8207a007a0080004a695c210427e5e4d3847b821f8dabc74b39798d9d68ec88f39dd37f0102046f3aa5f771524aadc6ce68db8bc72dc57827a7d5f8c02b279e0e3de4b0fc3834ae763a82736297ade0c60e847bdcd6873871815a164651004b694cd29835c05461a902c314e3c6b6dde30ffde794133feed4134eb9b147445b7e047c688f5e704a62fbc3b323a294429ad57842e7b8084edcbfe0c6d41d1de11bd8287ac4db094ed1a3f1fb25c6facc7f5edda4d73a848be7fc818d186fc24de8dedfe71c36f67488139b505647438ebe7ddd0a07ff4e4e0a7cc8b5a24ed870503f4eca82a08d573ac6830c4e7ea96d6c1f72f35d7222a5109522156b350c83708a94c3786d6be3f9b50bb23dc66eccfbef353f0e4c3161bc3441e2ad4edd33ef53e7a0987f13d84516a21069680c8c610b631496308419185bdeb2d85b14638d6486da48d9c86635c96a105695b5d4aab5a1e6258685656c7b5d9646d3a63cb45f858f2397042e9e8149ea821c5a72b832a92c95a94cf3104e2c9551d2d8e10ce71c9cd746b0f43a61e407a708691653ccefa3989041bfc1295a3cdbb2aa463bdb0af7f63627c7ce7e5c75c2d25fd482528df5e9f29fbdff688ecf577072180f3212f7c42ad4fab1d04890c8cdc63f7abf72720ecde1105dbea6324f49fc90c763fb9b2fdfb2841d1f921cf610ecc5acd73eb40a0da728810fa82139564422922405854a73c104042149a5337a1240232d84c2145304216204447024121a490a0a331c52c3206ebf78c043e0615a21593141d941b89569e554b2350460f7196592394814c8382f9757b3f8ce6b6ab776ac8dbd587ba2cdfa25cbd0513c45c15fe52a18d5df770bcb8640475d736adb22f0737599f600d735af0a27ce9f3aa2184f0fce86d7c209bc5fee07b0dd2476478c37c5396bcac0c44418443bfb20ad49d54abb90bd0f06d6c776976b54c1158920ecbba84dd0a9405eb3e6fa915d41285737bf7a122b6fb065b6efdac032cb795b05ce262b2c2113a49e8bf46e797e903185ab6cc948e22b7321339078711479449e4d468c0455361a80c87b88bb9d9665eac3fc792c39c05654baf8869111c304061cdd308c14cd8f84a83aef3694a585fa55c46aec37c08af0224152f19d5db0026e5d68127fb57405aa17a1bc4c4950a24c81f7235b911ab26e3f66d80e403758330c3230c015a44f041c42a71d556c3b1ebc4ad81f4db177590ffb7d6ed5bdd48f9e9735a7e77f2f6cacabf71e492587f7f79e77702d2fd9825fcb3fc685ad25a6da0e7ee3408add27ada4525eb2770a70b60cbba154a21626ab4211f832d3bff93567f32f6585d2ce9985b0b720675d98e4ef46ad229456d9ae02067a4e088139c0a4ec08e6d4c07e636c5970b588a96d9ccba24c0576e517ef8406cb64f74100559501ae861f924226fa4a18061a4d9a0b32bf33d9a53e9c8c03c1711f5c0b25199f3567668825078dc5a1f3b324d1ee5ad9d320af5dffecdddf7acbb621306972ff23d0184d6b595ef08b1f92461a0a791b693c7755483353f10380555c0ebeef
\.

COPY public.payments (entry, id, type, player, currency, amount, provider, reference, receipt, at) FROM stdin;
6	d1	deposit	an	VND	90000	vietcombank	FT1001	vietcombank\nft1001	2027-01-02 17:47:50.900819+00
7	d2	deposit	an	VND	20000	vietcombank	FT1002	vietcombank\nft1002	2027-01-02 17:47:50.905592+00
8	d3	deposit	an	VND	30000	vietcombank	FT1003	vietcombank\nft1003	2027-01-02 17:47:50.909544+00
9	d4	deposit	an	VND	7000	vietcombank	FT1004	vietcombank\nft1004	2027-01-02 17:47:50.911896+00
\.

COPY public.player_counts (currency, player, day, game, kind, name, count) FROM stdin;
VND	dung	2027-01-03	capsa	faults	foul	1
VND	hoa	2027-01-03	chan	cuoc	chi	1
VND	hoa	2027-01-03	chan	cuoc	tom	1
VND	an	2027-01-03	chan	cuoc	tom	2
\.

COPY public.player_days (currency, player, day, game, deposits, withdrawals, won, lost, pot, fees, adjustments, rounds, wins, points, net, bonuses, carried_over, sent) FROM stdin;
XU		2027-01-03		0	0	0	0	0	0	0	0	0	0	0	0	0	20000
XU	an	2027-01-03		0	0	0	0	0	0	0	0	0	0	0	0	0	20000
CHIP		2027-01-03		0	0	0	0	0	0	0	0	0	0	0	0	0	0
CHIP	binh	2027-01-03		0	0	0	0	0	0	0	0	0	0	0	0	0	0
VND	an	2027-01-03		147000	-9000	0	0	0	0	0	0	0	0	0	1500000	500000	-24000
VND	chi	2027-01-03		0	0	0	0	0	0	0	0	0	0	0	0	300000	3000
VND	dung	2027-01-03		75591	0	0	0	0	0	0	0	0	0	0	0	0	0
VND	em	2027-01-03		41625	0	0	0	0	0	0	0	0	0	0	0	0	0
VND	giang	2027-01-03		85248	0	0	0	0	0	0	0	0	0	0	0	0	0
VND		2027-01-03	capsa	0	0	4329	-4329	0	0	0	0	0	0	0	0	0	0
VND	dung	2027-01-03	capsa	0	0	1665	-1998	0	0	0	2	1	-1	-333	0	0	0
VND	em	2027-01-03	capsa	0	0	666	-2331	0	0	0	2	0	-5	-1665	0	0	0
VND	giang	2027-01-03	capsa	0	0	1998	0	0	0	0	2	1	6	1998	0	0	0
VND	hoa	2027-01-03		193000	0	0	0	0	0	0	0	0	0	0	0	0	0
VND	lan	2027-01-03		17791	0	0	0	0	0	0	0	0	0	0	0	0	0
VND	hoa	2027-01-03	chan	0	0	2000	0	-1000	-100	0	1	1	2	900	0	0	0
VND	lan	2027-01-03	chan	0	0	0	-2000	-1000	0	0	1	0	-2	-3000	0	0	0
VND		2027-01-03	chan	0	0	10000	-10000	-2000	-500	0	0	0	0	0	0	0	0
VND	an	2027-01-03	chan	0	0	8000	0	0	-400	0	2	2	8	7600	0	0	0
VND	binh	2027-01-03	chan	0	0	0	-8000	0	0	0	2	0	-8	-8000	0	0	0
VND	mai	2027-01-03		145000	0	0	0	0	0	0	0	0	0	0	0	0	0
VND	mai	2027-01-03	chan	0	0	0	0	0	0	0	0	0	0	0	0	0	0
VND	binh	2027-01-03		0	0	0	0	0	0	0	0	0	0	0	900000	400000	-4750
VND		2027-01-03		705255	-9000	0	0	0	0	0	0	0	0	0	2400000	1200000	-25750
\.

COPY public.player_months (day, currency, game, player, rounds, wins, points, net) FROM stdin;
\.

COPY public.player_transfers (player, currency, entry) FROM stdin;
an	VND	3
binh	VND	4
chi	VND	5
an	VND	6
an	VND	7
an	VND	8
an	VND	9
an	VND	10
an	XU	11
binh	VND	12
binh	CHIP	13
binh	VND	14
binh	CHIP	15
an	VND	16
an	VND	17
an	VND	18
chi	VND	18
an	VND	19
binh	VND	20
binh	VND	21
an	VND	22
an	VND	30
binh	VND	31
binh	VND	33
dung	VND	34
em	VND	35
giang	VND	36
hoa	VND	47
lan	VND	48
binh	VND	58
an	VND	58
mai	VND	59
binh	VND	62
\.

COPY public.player_words (word, player, is_whole, entry, others) FROM stdin;
an	an	t	3	
binh	binh	t	4	
chi	chi	t	5	
dung	dung	t	34	
em	em	t	35	
giang	giang	t	36	
hoa	hoa	t	47	
lan	lan	t	48	
mai	mai	t	59	
\.

COPY public.players (player, currency, entry) FROM stdin;
an	VND	3
binh	VND	4
chi	VND	5
an	XU	11
binh	CHIP	13
dung	VND	34
em	VND	35
giang	VND	36
hoa	VND	47
lan	VND	48
mai	VND	59
\.

COPY public.policies (entry, policy) FROM stdin;
1	\\x7b22636f696e73223a7b225855223a322c2243484950223a307d2c2266656573223a7b7d2c226d61785f6665655f627073223a313030302c226d61785f7374616b65223a7b7d2c22617070726f76616c5f6f766572223a7b22564e44223a323030303030307d2c22726567697374657265645f6f6e6c79223a66616c73652c2266756e6473223a7b2273686f70223a7b22697373756572223a747275657d2c22637570223a7b2263617368696572223a747275657d2c226a61636b706f74223a7b7d2c22746178223a7b22746178223a747275657d7d2c226e6f5f63617368223a5b2243484950225d2c226769667473223a747275657d
\.

COPY public.posting_groups (block, key_id, day, fee_bps, currency, game, account, side, movement, total, entries) FROM stdin;
0	2	2027-01-03	-1	VND		wallet	credit	carried_over	1200000	0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000011100
0	2	2027-01-03	-1	VND		opening	debit	carried_over	-1200000	0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000011100
0	3	2027-01-03	-1	XU		funds	debit	sent	-20000	0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000010000000000
0	3	2027-01-03	-1	XU		wallet	credit	sent	20000	0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000010000000000
0	3	2027-01-03	-1	CHIP		funds	debit	sent	-1000	0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000001000000000000
0	3	2027-01-03	-1	CHIP		wallet	credit	sent	1000	0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000001000000000000
0	3	2027-01-03	-1	VND		funds	debit	sent	-45000	0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000010000000000000
0	3	2027-01-03	-1	CHIP		wallet	debit	sent	-1000	0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000
0	3	2027-01-03	-1	CHIP		funds	credit	sent	1000	0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000
0	3	2027-01-03	-1	VND		wallet	debit	sent	-74000	0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000101000101000000000
0	3	2027-01-03	-1	VND		funds	credit	sent	71000	0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000001000101000000000
0	3	2027-01-03	-1	VND		wallet	debit	withdrawals	-9000	0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000010000000000000000
0	3	2027-01-03	-1	VND		cashier	credit	withdrawals	9000	0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000010000000000000000
0	3	2027-01-03	-1	VND		wallet	credit	sent	48000	0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100010000000000000
0	2	2027-01-03	-1	VND		wallet	credit	bonuses	2400300	0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000001100000000011000000000000000000
0	2	2027-01-03	-1	VND		promotions	debit	bonuses	-2400300	0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000001100000000011000000000000000000
0	2	2027-01-03	-1	VND		promotions	credit	bonuses	300	0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000001100000000000000000000
0	2	2027-01-03	-1	VND		wallet	debit	bonuses	-300	0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000001100000000000000000000
0	1	2027-01-03	-1	XXX					0	0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000010010000000000000000000000000001
0	3	2027-01-03	-1	VND		wallet	debit		-2000	0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000
0	3	2027-01-03	-1	VND		held	credit		2000	0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000
0	4	2027-01-03	-1	VND	capsa	wallet	debit		-324675	0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000010010111000000000000000000000000000000000000
0	4	2027-01-03	-1	VND	capsa	stack	credit		324675	0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000010010111000000000000000000000000000000000000
0	4	2027-01-03	-1	VND	capsa	stack	debit		-324675	0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000001001001000000000000000000000000000000000000000
0	4	2027-01-03	-1	VND	capsa	wallet	credit		324675	0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000001001001000000000000000000000000000000000000000
0	4	2027-01-03	0	VND	capsa	stack	debit	lost	-4329	0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100100000000000000000000000000000000000000000
0	4	2027-01-03	0	VND	capsa	stack	credit	won	4329	0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100100000000000000000000000000000000000000000
0	3	2027-01-03	-1	VND		wallet	credit	deposits	705255	0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000010000000000110000000000111000000000000000000000000111100000
0	3	2027-01-03	-1	VND		cashier	debit	deposits	-705255	0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000010000000000110000000000111000000000000000000000000111100000
0	2	2027-01-03	-1	VND					0	0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000010000000000000000000000000000000000001111110000000000000000000010
0	4	2027-01-03	-1	VND	chan	stack	debit	pot	-2000	0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000000000000000000000
0	4	2027-01-03	-1	VND	chan	pot	credit	pot	2000	0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000000000000000000000
0	4	2027-01-03	500	VND	chan	stack	debit		-14791	0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000001000000000000000000000000000000000000000000000000000
0	4	2027-01-03	500	VND	chan	wallet	credit		14791	0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000001000000000000000000000000000000000000000000000000000
0	4	2027-01-03	500	VND	chan	stack	credit	won	14000	0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000111001000000000000000000000000000000000000000000000000000
0	4	2027-01-03	500	VND	chan	stack	debit	lost	-14000	0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000111001000000000000000000000000000000000000000000000000000
0	4	2027-01-03	500	VND	chan	stack	debit	fees	-700	0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000111001000000000000000000000000000000000000000000000000000
0	4	2027-01-03	500	VND	chan	fees	credit	fees	700	0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000111001000000000000000000000000000000000000000000000000000
0	2	2027-01-03	500	VND	chan	wallet	credit	lost	4000	0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000001000000000000000000000000000000000000000000000000000000000
0	2	2027-01-03	500	VND	chan	wallet	credit	fees	200	0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000001000000000000000000000000000000000000000000000000000000000
0	2	2027-01-03	500	VND	chan	wallet	debit	won	-4000	0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000001000000000000000000000000000000000000000000000000000000000
0	2	2027-01-03	500	VND	chan	fees	debit	fees	-200	0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000001000000000000000000000000000000000000000000000000000000000
0	4	2027-01-03	-1	VND	chan	wallet	debit		-555791	0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000110011000000000000000000000000000000000000000000000000
0	4	2027-01-03	-1	VND	chan	stack	credit		555791	0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000110011000000000000000000000000000000000000000000000000
0	2	2027-01-03	-1	VND		fees	debit		-300	0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000001000000000000000000000000000000000000000000000000000000000000
0	2	2027-01-03	-1	VND		funds	credit		300	0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000001000000000000000000000000000000000000000000000000000000000000
0	2	2027-01-03	-1	VND		funds	debit	sent	-250	0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000010000000000000000000000000000000000000000000000000000000000000
0	2	2027-01-03	-1	VND		wallet	credit	sent	250	0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000010000000000000000000000000000000000000000000000000000000000000
0	2	2027-01-03	-1	VND		funds	debit		-600	0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000000000000000000000000000000000
0	2	2027-01-03	-1	VND		cashier	credit		600	0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000100000000000000000000000000000000000000000000000000000000000000
0	2	2027-01-03	-1	XXX					0	0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000001000000000000000000000000000000000000000000000000000000000000000
\.

COPY public.pot_moves (table_id, seq, move) FROM stdin;
refereed	9	\\x7b22736571223a392c22726f756e64223a312c22726561736f6e223a22706f745f696e222c226361757365223a226e686169222c22706c6179657273223a7b22686f61223a313030302c226c616e223a313030307d2c2262616c616e6365223a323030307d
\.

COPY public.projections (name, version, entry) FROM stdin;
months	1	0
active_players	1	0
collusion	1	0
days	1	65
standings	1	65
reporting	1	65
posting_groups	1	65
\.

COPY public.provisional_refusals (number, transfer_id, posted_by, record) FROM stdin;
\.

COPY public.recent_batches (length, changes) FROM stdin;
\.

COPY public.reconciliation_items (run, number, kind, fingerprint, record) FROM stdin;
1	1	only_in_file	1b2ece3f-06a2-942a-2f9b-7ec3c9252bd5	\\x7b226b696e64223a226f6e6c795f696e5f66696c65222c226e756d626572223a312c227265666572656e6365223a226e6f207265666572656e6365222c22726f77223a332c22646179223a22323032372d30312d3033222c226d656d6f223a6e756c6c2c2266696c655f616d6f756e74223a35303030302c226c65646765725f616d6f756e74223a6e756c6c2c22656e747279223a6e756c6c2c227472616e73666572223a6e756c6c2c22706c61796572223a6e756c6c2c22776879223a6e756c6c2c226361757365223a6e756c6c2c2276616c756573223a6e756c6c2c2273756767657374696f6e223a6e756c6c2c22737461747573223a6e756c6c2c2270616972223a6e756c6c2c227061697273223a6e756c6c2c226e6f7465223a6e756c6c2c226e6f7465645f6279223a6e756c6c7d
1	2	only_in_file	8175602c-5536-265c-7ef6-e3ae1b931358	\\x7b226b696e64223a226f6e6c795f696e5f66696c65222c226e756d626572223a322c227265666572656e6365223a22696e746572657374222c22726f77223a342c22646179223a22323032372d30312d3033222c226d656d6f223a6e756c6c2c2266696c655f616d6f756e74223a31322c226c65646765725f616d6f756e74223a6e756c6c2c22656e747279223a6e756c6c2c227472616e73666572223a6e756c6c2c22706c61796572223a6e756c6c2c22776879223a6e756c6c2c226361757365223a6e756c6c2c2276616c756573223a6e756c6c2c2273756767657374696f6e223a6e756c6c2c22737461747573223a6e756c6c2c2270616972223a6e756c6c2c227061697273223a6e756c6c2c226e6f7465223a6e756c6c2c226e6f7465645f6279223a6e756c6c7d
1	3	only_in_ledger	2bdc5c47-7292-c481-3300-9a70cfc8badb	\\x7b226b696e64223a226f6e6c795f696e5f6c6564676572222c226e756d626572223a332c227265666572656e6365223a22465431303032222c22726f77223a6e756c6c2c22646179223a22323032372d30312d3033222c226d656d6f223a6e756c6c2c2266696c655f616d6f756e74223a6e756c6c2c226c65646765725f616d6f756e74223a32303030302c22656e747279223a372c227472616e73666572223a226432222c22706c61796572223a22616e222c22776879223a6e756c6c2c226361757365223a6e756c6c2c2276616c756573223a6e756c6c2c2273756767657374696f6e223a6e756c6c2c22737461747573223a6e756c6c2c2270616972223a6e756c6c2c227061697273223a6e756c6c2c226e6f7465223a6e756c6c2c226e6f7465645f6279223a6e756c6c7d
1	4	only_in_ledger	9bafffd8-4936-ad80-e323-d112fcf7951a	\\x7b226b696e64223a226f6e6c795f696e5f6c6564676572222c226e756d626572223a342c227265666572656e6365223a22465431303033222c22726f77223a6e756c6c2c22646179223a22323032372d30312d3033222c226d656d6f223a6e756c6c2c2266696c655f616d6f756e74223a6e756c6c2c226c65646765725f616d6f756e74223a33303030302c22656e747279223a382c227472616e73666572223a226433222c22706c61796572223a22616e222c22776879223a6e756c6c2c226361757365223a6e756c6c2c2276616c756573223a6e756c6c2c2273756767657374696f6e223a6e756c6c2c22737461747573223a6e756c6c2c2270616972223a6e756c6c2c227061697273223a6e756c6c2c226e6f7465223a6e756c6c2c226e6f7465645f6279223a6e756c6c7d
1	5	only_in_ledger	00e89bb0-bec0-3f05-2f10-f06ad2512198	\\x7b226b696e64223a226f6e6c795f696e5f6c6564676572222c226e756d626572223a352c227265666572656e6365223a22465431303034222c22726f77223a6e756c6c2c22646179223a22323032372d30312d3033222c226d656d6f223a6e756c6c2c2266696c655f616d6f756e74223a6e756c6c2c226c65646765725f616d6f756e74223a373030302c22656e747279223a392c227472616e73666572223a226434222c22706c61796572223a22616e222c22776879223a6e756c6c2c226361757365223a6e756c6c2c2276616c756573223a6e756c6c2c2273756767657374696f6e223a6e756c6c2c22737461747573223a6e756c6c2c2270616972223a6e756c6c2c227061697273223a6e756c6c2c226e6f7465223a6e756c6c2c226e6f7465645f6279223a6e756c6c7d
\.

COPY public.reconciliations (id, provider, sha256, run_by, run_at, options, result) FROM stdin;
1	vietcombank	6fe9a727f12e552d428d717020c77e8e2f81598a7e1addf4e162ce20353b9fe2	finance	2027-01-02 17:47:52.166751+00	\\x7b22646174655f6f72646572223a226461792d6669727374227d	\\x7b226e616d65223a2262616e6b2e637376222c2263757272656e6379223a22564e44222c22646563696d616c73223a302c2266726f6d223a22323032372d30312d3033222c22746f223a22323032372d30312d3034222c22636f6c756d6e73223a7b2264617465223a2244617465222c227265666572656e6365223a225265666572656e6365222c22637265646974223a22437265646974227d2c226d617463686564223a312c2266696c655f746f74616c223a3134303031322c226c65646765725f746f74616c223a3134373030302c22636f756e7473223a7b22616d6f756e745f64696666657273223a302c226f6e6c795f696e5f66696c65223a322c226f6e6c795f696e5f6c6564676572223a332c226475706c696361746573223a302c227061737365645f6f766572223a307d2c2272656164696e67223a7b227368656574223a6e756c6c2c226c657474657273223a7b2264617465223a2241222c227265666572656e6365223a2242222c22637265646974223a2243227d2c22756e6974223a226f6e6573222c22646563696d616c5f6d61726b223a6e756c6c2c22646174655f6f72646572223a22796561722d6669727374222c227a6f6e65223a22417369612f486f5f4368695f4d696e68222c2262616c616e6365735f636865636b6564223a302c22746f74616c735f636865636b6564223a302c2272656d656d6265726564223a7b7d7d2c226c61796f7574223a22333963346333393235363132316539663330666636613937222c227365745f6173696465223a5b5d2c2266656573223a302c2268696e7473223a5b5d7d
\.

COPY public.refusals (number, after_entry, transfer_id, hash, record) FROM stdin;
1	17	too-much	\\x1bf682d3f9040edd99277e1064bd18fcfd137ba5579eb404134da0dd952809ec	\\x28b52ffd64af013d0f00f41a7b227265636f726465645f6174223a22323032372d30312d30325431373a34373a35302e3934343730385a222c22706f737465645f6279223a2263617368696572222c227472616e73666572223a7b2274797065223a226261746368222c226964223a22746f6f2d6d7573223a5b73656e646d31222c2266726f6d223a7b22706c61796572223a22616e227d2c22746f223a7b2266756e6178227d2c22616d6f756e74223a312c2263757272656e6379223a22564e44222c22726561736f6e223a226cc3bd20646f206d31227d2c323032227d5d7d2c22636f6465223a22696e73756666696369656e745f66756e6473222c2264657461696c223a206d32206f6620203a20616e27732077616c6c657420686f6c6473203631362c39393920564e442c206275742074686973206e6565647320312c30303020564e443b207768656e20746865617320656e6f756768206d6f6e65792c2074727920616761696e20776974682061206e6577206964222c226669656c735b315d222c226b6579223a332c2276616c756573617661696c61626c65223a3631363939392c226e6565646564706c616365223a2232227d7d130071ad3c249bd8c38bf864096eb8ad448256b513605a62537bf7aeb6a802430cf732c2292e0f85c5c27d4f11025521a708d4b9a619fe57191b
2	17	m1	\\x7737f10598564e13ea872b6a7d09e2ed22d6a574c2eb2d4d1869ce864ab5fbf0	\\x7b227265636f726465645f6174223a22323032372d30312d30325431373a34373a35302e3934343730385a222c22706f737465645f6279223a2263617368696572222c227472616e73666572223a7b2274797065223a2273656e64222c226964223a226d31222c2266726f6d223a7b22706c61796572223a22616e227d2c22746f223a7b2266756e64223a22746178227d2c22616d6f756e74223a312c2263757272656e6379223a22564e44222c22726561736f6e223a226cc3bd20646f206d31227d2c22636f6465223a22696e73756666696369656e745f66756e6473222c2264657461696c223a22626174636820746f6f2d6d756368207761732072656675736564222c226669656c64223a6e756c6c2c226b6579223a332c226261746368223a22746f6f2d6d756368227d
3	17	m2	\\x88ed7fc204ea79ad1097318d727cf403f6ac3ccc188cc47859f5a9f0150c2032	\\x7b227265636f726465645f6174223a22323032372d30312d30325431373a34373a35302e3934343730385a222c22706f737465645f6279223a2263617368696572222c227472616e73666572223a7b2274797065223a2273656e64222c226964223a226d32222c2266726f6d223a7b22706c61796572223a22616e227d2c22746f223a7b2266756e64223a22746178227d2c22616d6f756e74223a313030303030303030302c2263757272656e6379223a22564e44222c22726561736f6e223a226cc3bd20646f206d32227d2c22636f6465223a22696e73756666696369656e745f66756e6473222c2264657461696c223a22626174636820746f6f2d6d756368207761732072656675736564222c226669656c64223a6e756c6c2c226b6579223a332c226261746368223a22746f6f2d6d756368227d
\.

COPY public.reviews (entry, reviewed) FROM stdin;
\.

COPY public.rounds (table_id, round, seq, first_seq, append_seq, lowest_stack, pot) FROM stdin;
capsa	1	7	7	1	39294	0
capsa	2	10	10	8	39960	0
refereed	1	34	4	1	193900	2000
plain	1	7	4	1	96000	0
plain	2	11	8	8	92000	0
plain	3	15	12	12	88000	0
\.

COPY public.sessions (hash, key_id, expires_at) FROM stdin;
\.

COPY public.snapshots (table_id, next_seq, state) FROM stdin;
\.

COPY public.standings (currency, game, player, rounds, wins, points, net) FROM stdin;
VND	capsa	dung	2	1	-1	-333
VND	capsa	giang	2	1	6	1998
VND	capsa	em	2	0	-5	-1665
VND	chan	hoa	1	1	2	900
VND	chan	lan	1	0	-2	-3000
VND	chan	an	2	2	8	7600
VND	chan	binh	2	0	-8	-8000
\.

COPY public.statement_layouts (id, provider, headings, is_partial, options, saved_by, saved_at) FROM stdin;
39c4c39256121e9f30ff6a97	vietcombank	\\x5b2244617465222c225265666572656e6365222c22437265646974225d	f	\\x7b22646174655f6f72646572223a226461792d6669727374227d	finance	2027-01-02 17:47:52.166751+00
\.

COPY public.table_players (table_id, player, banked) FROM stdin;
capsa	dung	-333
capsa	em	-1665
capsa	giang	1998
refereed	hoa	\N
refereed	lan	-3000
plain	an	\N
plain	binh	\N
refereed	mai	\N
\.

COPY public.tables (table_id, game, stake, currency, score_only, opened_by, opened_at, closed) FROM stdin;
capsa	capsa	333	VND	f	game	2027-01-02 17:47:51.022279+00	t
refereed	chan	1000	VND	f	game	2027-01-02 17:47:51.05766+00	f
plain	chan	1000	VND	f	game	2027-01-02 17:47:51.064814+00	f
\.

COPY public.waiting (entry, status, currency, recorded_at) FROM stdin;
27	awaiting_approval	VND	2027-01-02 17:47:50.973866+00
33	pending	VND	2027-01-02 17:47:50.997032+00
65	awaiting_approval	VND	2027-01-02 17:47:52.763153+00
\.

SELECT pg_catalog.setval('public.api_keys_id_seq', 7, true);

SELECT pg_catalog.setval('public.break_notes_id_seq', 4, true);

SELECT pg_catalog.setval('public.provisional_refusals_number_seq', 1, false);

SELECT pg_catalog.setval('public.reconciliations_id_seq', 1, true);

ALTER TABLE ONLY public._pogo_migration
    ADD CONSTRAINT _pogo_migration_pkey PRIMARY KEY (migration_hash, schema_name);

ALTER TABLE ONLY public._pogo_version
    ADD CONSTRAINT _pogo_version_pkey PRIMARY KEY (version);

ALTER TABLE ONLY public.account_days
    ADD CONSTRAINT account_days_pkey PRIMARY KEY (currency, day);

ALTER TABLE ONLY public.accounts
    ADD CONSTRAINT accounts_pkey PRIMARY KEY (player, entry);

ALTER TABLE ONLY public.active_players
    ADD CONSTRAINT active_players_pkey PRIMARY KEY (currency, step, grouped_by, start, day, name);

ALTER TABLE ONLY public.activity
    ADD CONSTRAINT activity_pkey PRIMARY KEY (currency, step, start, day, game, stake);

ALTER TABLE ONLY public.api_keys
    ADD CONSTRAINT api_keys_hash_key UNIQUE (key_hash);

ALTER TABLE ONLY public.api_keys
    ADD CONSTRAINT api_keys_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.appends
    ADD CONSTRAINT appends_pkey PRIMARY KEY (table_id, seq);

ALTER TABLE ONLY public.balances
    ADD CONSTRAINT balances_pkey PRIMARY KEY (player, currency, entry);

ALTER TABLE ONLY public.break_notes
    ADD CONSTRAINT break_notes_pkey PRIMARY KEY (fingerprint, id);

ALTER TABLE ONLY public.clock_corrections
    ADD CONSTRAINT clock_corrections_pkey PRIMARY KEY (entry);

ALTER TABLE ONLY public.collusion_days
    ADD CONSTRAINT collusion_days_pkey PRIMARY KEY (day, currency, kind, part);

ALTER TABLE ONLY public.currencies
    ADD CONSTRAINT currencies_pkey PRIMARY KEY (currency);

ALTER TABLE ONLY public.entries
    ADD CONSTRAINT entries_pkey PRIMARY KEY (entry);

ALTER TABLE ONLY public.entry_facts
    ADD CONSTRAINT entry_facts_pkey PRIMARY KEY (entry);

ALTER TABLE ONLY public.fee_days
    ADD CONSTRAINT fee_days_pkey PRIMARY KEY (currency, day, game, bps);

ALTER TABLE ONLY public.fund_balances
    ADD CONSTRAINT fund_balances_pkey PRIMARY KEY (fund, currency, entry);

ALTER TABLE ONLY public.gifts
    ADD CONSTRAINT gifts_pkey PRIMARY KEY (entry);

ALTER TABLE ONLY public.journal_head
    ADD CONSTRAINT journal_head_pkey PRIMARY KEY (only_row);

ALTER TABLE ONLY public.last_check
    ADD CONSTRAINT last_check_pkey PRIMARY KEY (only_row);

ALTER TABLE ONLY public.matched_payments
    ADD CONSTRAINT matched_payments_pkey PRIMARY KEY (entry);

ALTER TABLE ONLY public.moved_alone
    ADD CONSTRAINT moved_alone_pkey PRIMARY KEY (posted_by, currency, entry);

ALTER TABLE ONLY public.name_changes
    ADD CONSTRAINT name_changes_pkey PRIMARY KEY (player, number);

ALTER TABLE ONLY public.name_words
    ADD CONSTRAINT name_words_pkey PRIMARY KEY (word, player) INCLUDE (others);

ALTER TABLE ONLY public.names
    ADD CONSTRAINT names_pkey PRIMARY KEY (player);

ALTER TABLE ONLY public.opening_chunks
    ADD CONSTRAINT opening_chunks_pkey PRIMARY KEY (file, number);

ALTER TABLE ONLY public.opening_files
    ADD CONSTRAINT opening_files_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.opening_refusals
    ADD CONSTRAINT opening_refusals_pkey PRIMARY KEY (file, "row");

ALTER TABLE ONLY public.packs
    ADD CONSTRAINT packs_pkey PRIMARY KEY (table_id, seq);

ALTER TABLE ONLY public.payments
    ADD CONSTRAINT payments_pkey PRIMARY KEY (entry);

ALTER TABLE ONLY public.player_counts
    ADD CONSTRAINT player_counts_pkey PRIMARY KEY (player, currency, day, game, kind, name);

ALTER TABLE ONLY public.player_days
    ADD CONSTRAINT player_days_pkey PRIMARY KEY (player, currency, day, game);

ALTER TABLE ONLY public.player_months
    ADD CONSTRAINT player_months_pkey PRIMARY KEY (day, currency, game, player);

ALTER TABLE ONLY public.player_transfers
    ADD CONSTRAINT player_transfers_pkey PRIMARY KEY (player, currency, entry);

ALTER TABLE ONLY public.player_words
    ADD CONSTRAINT player_words_pkey PRIMARY KEY (word, player) INCLUDE (others);

ALTER TABLE ONLY public.players
    ADD CONSTRAINT players_pkey PRIMARY KEY (player, currency);

ALTER TABLE ONLY public.policies
    ADD CONSTRAINT policies_pkey PRIMARY KEY (entry);

ALTER TABLE ONLY public.posting_groups
    ADD CONSTRAINT posting_groups_pkey PRIMARY KEY (block, day, currency, game, fee_bps, key_id, account, side, movement);

ALTER TABLE ONLY public.pot_moves
    ADD CONSTRAINT pot_moves_pkey PRIMARY KEY (table_id, seq);

ALTER TABLE ONLY public.projections
    ADD CONSTRAINT projections_pkey PRIMARY KEY (name);

ALTER TABLE ONLY public.provisional_refusals
    ADD CONSTRAINT provisional_refusals_pkey PRIMARY KEY (transfer_id, posted_by);

ALTER TABLE ONLY public.recent_batches
    ADD CONSTRAINT recent_batches_pkey PRIMARY KEY (length);

ALTER TABLE ONLY public.reconciliation_items
    ADD CONSTRAINT reconciliation_items_pkey PRIMARY KEY (run, number);

ALTER TABLE ONLY public.reconciliations
    ADD CONSTRAINT reconciliations_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.refusals
    ADD CONSTRAINT refusals_pkey PRIMARY KEY (number);

ALTER TABLE ONLY public.refusals
    ADD CONSTRAINT refusals_transfer_id_key UNIQUE (transfer_id);

ALTER TABLE ONLY public.reviews
    ADD CONSTRAINT reviews_pkey PRIMARY KEY (entry);

ALTER TABLE ONLY public.rounds
    ADD CONSTRAINT rounds_pkey PRIMARY KEY (table_id, round, seq);

ALTER TABLE ONLY public.sessions
    ADD CONSTRAINT sessions_pkey PRIMARY KEY (hash);

ALTER TABLE ONLY public.snapshots
    ADD CONSTRAINT snapshots_pkey PRIMARY KEY (table_id, next_seq);

ALTER TABLE ONLY public.standings
    ADD CONSTRAINT standings_pkey PRIMARY KEY (currency, game, player);

ALTER TABLE ONLY public.statement_layouts
    ADD CONSTRAINT statement_layouts_pkey PRIMARY KEY (id);

ALTER TABLE ONLY public.table_players
    ADD CONSTRAINT table_players_pkey PRIMARY KEY (table_id, player);

ALTER TABLE ONLY public.tables
    ADD CONSTRAINT tables_pkey PRIMARY KEY (table_id);

ALTER TABLE ONLY public.waiting
    ADD CONSTRAINT waiting_pkey PRIMARY KEY (entry);

CREATE INDEX accounts_controls ON public.accounts USING btree (player, entry) WHERE by_control;

CREATE INDEX accounts_statuses ON public.accounts USING btree (entry) WHERE sets_status;

CREATE INDEX accounts_statuses_by_player ON public.accounts USING btree (player, entry) WHERE sets_status;

CREATE INDEX active_players_by_day ON public.active_players USING btree (day);

CREATE INDEX activity_by_day ON public.activity USING btree (day);

CREATE INDEX entries_by_batch ON public.entries USING btree (batch_id) WHERE (batch_id IS NOT NULL);

CREATE INDEX entries_by_currency ON public.entries USING btree (currency, entry);

CREATE INDEX entries_by_round ON public.entries USING btree (table_id, round, entry) WHERE (table_id IS NOT NULL);

CREATE UNIQUE INDEX entries_by_time ON public.entries USING btree (recorded_at, entry);

CREATE UNIQUE INDEX entries_ended_once ON public.entries USING btree (ends) WHERE (ends IS NOT NULL);

CREATE INDEX entries_flagged ON public.entries USING btree (entry) WHERE (flags IS NOT NULL);

CREATE UNIQUE INDEX entries_transfer_once ON public.entries USING btree (transfer_id, ((ends IS NULL)), (
CASE
    WHEN (batch_id = transfer_id) THEN entry
    ELSE (0)::bigint
END)) WHERE (transfer_id IS NOT NULL);

CREATE UNIQUE INDEX entries_undone_once ON public.entries USING btree (undoes) WHERE (undoes IS NOT NULL);

CREATE INDEX entry_facts_by_day ON public.entry_facts USING btree (day, entry);

CREATE INDEX entry_facts_by_time ON public.entry_facts USING brin (recorded_at) WITH (pages_per_range='32', autosummarize='on');

CREATE INDEX entry_facts_ending ON public.entry_facts USING btree (ends) WHERE (ends IS NOT NULL);

CREATE INDEX entry_facts_of_transfers ON public.entry_facts USING btree (day) WHERE (transfer IS NOT NULL);

CREATE INDEX entry_facts_undoing ON public.entry_facts USING btree (undoes) WHERE (undoes IS NOT NULL);

CREATE INDEX name_words_by_player ON public.name_words USING btree (player);

CREATE INDEX opening_files_by_time ON public.opening_files USING btree (uploaded_at, id);

CREATE INDEX payments_by_name ON public.payments USING btree (public.ascii_of(COALESCE((reference COLLATE "C"), id))) WHERE (provider IS NOT NULL);

CREATE INDEX payments_by_provider ON public.payments USING btree (provider, at);

CREATE INDEX payments_by_receipt ON public.payments USING btree (receipt) WHERE (receipt IS NOT NULL);

CREATE INDEX player_counts_by_day ON public.player_counts USING btree (day);

CREATE INDEX player_days_by_day ON public.player_days USING btree (day, currency, player);

CREATE INDEX player_words_whole ON public.player_words USING btree (word) WHERE is_whole;

CREATE INDEX players_by_currency ON public.players USING btree (currency, player);

CREATE INDEX posting_groups_by_day ON public.posting_groups USING btree (day);

CREATE INDEX reconciliation_items_by_fingerprint ON public.reconciliation_items USING btree (fingerprint, run) WHERE (fingerprint IS NOT NULL);

CREATE INDEX reconciliations_by_provider ON public.reconciliations USING btree (provider, id);

CREATE INDEX reviews_by_reviewed ON public.reviews USING btree (reviewed);

CREATE INDEX sessions_by_expiry ON public.sessions USING btree (expires_at);

CREATE INDEX table_players_by_player ON public.table_players USING btree (player, table_id);

CREATE INDEX tables_by_game ON public.tables USING btree (game, table_id);

CREATE INDEX tables_by_host ON public.tables USING btree (opened_by, table_id);

CREATE INDEX tables_open ON public.tables USING btree (table_id) WHERE (NOT closed);

CREATE INDEX tables_score_only ON public.tables USING btree (opened_at) WHERE score_only;

CREATE TRIGGER append_only BEFORE UPDATE ON public.appends FOR EACH ROW EXECUTE FUNCTION public.refuse_change();

CREATE TRIGGER append_only BEFORE DELETE OR UPDATE ON public.entries FOR EACH ROW EXECUTE FUNCTION public.refuse_change();

CREATE TRIGGER append_only BEFORE DELETE OR UPDATE ON public.packs FOR EACH ROW EXECUTE FUNCTION public.refuse_change();

CREATE TRIGGER append_only BEFORE DELETE OR UPDATE ON public.refusals FOR EACH ROW EXECUTE FUNCTION public.refuse_change();

CREATE TRIGGER deleted_only_if_packed AFTER DELETE ON public.appends FOR EACH ROW EXECUTE FUNCTION public.refuse_unless_packed();

CREATE TRIGGER never_emptied BEFORE TRUNCATE ON public.appends FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_change();

CREATE TRIGGER never_emptied BEFORE TRUNCATE ON public.entries FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_change();

CREATE TRIGGER never_emptied BEFORE TRUNCATE ON public.packs FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_change();

CREATE TRIGGER never_emptied BEFORE TRUNCATE ON public.refusals FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_change();

CREATE TRIGGER not_packed_already AFTER INSERT ON public.appends FOR EACH ROW EXECUTE FUNCTION public.refuse_if_packed();

ALTER TABLE ONLY public.opening_chunks
    ADD CONSTRAINT opening_chunks_file_fkey FOREIGN KEY (file) REFERENCES public.opening_files(id);

ALTER TABLE ONLY public.opening_refusals
    ADD CONSTRAINT opening_refusals_file_fkey FOREIGN KEY (file) REFERENCES public.opening_files(id);

ALTER TABLE ONLY public.sessions
    ADD CONSTRAINT sessions_key_id_fkey FOREIGN KEY (key_id) REFERENCES public.api_keys(id) ON DELETE CASCADE;
