-- Statements' layouts, matches by hand of several breaks, and indexes that fold no provider's name
-- depends: 0010_shorter_commits

-- migrate: apply

-- An instance of release 2.0.0 trusts a key for two seconds. After them it admits no request, so
-- none deadlocks with these migrations, or is answered from the new schema.
lock table api_keys in access exclusive mode;
select pg_sleep(2) where exists (table api_keys);
lock table journal_head in access exclusive mode;

-- What lower() does to a letter beyond ASCII depends on the database's locale. So the service folds
-- the providers' names, and asks for each spelling.
drop index payments_by_provider, payments_by_name, reconciliations_by_provider;

create index payments_by_provider on payments (provider, at);
create index reconciliations_by_provider on reconciliations (provider, id);

-- Spellings of one reference agree in their ASCII letters and digits, under any locale. This only
-- narrows a search: the service decides what matches.
create function ascii_of(name text) returns text language sql immutable parallel safe
    return lower(regexp_replace(name collate "C", '[^A-Za-z0-9]+', '', 'g'));

create index payments_by_name on payments (ascii_of(coalesce(reference collate "C", id)))
    where provider is not null;

-- The other breaks of a match by hand.
alter table break_notes add column partners uuid[] not null default '{}';
update break_notes set partners = array[pair] where pair is not null;
alter table break_notes drop column pair;

-- How to read a provider's files that have these headings. `headings` and `options` are JSON.
create table statement_layouts (
    id text collate "C" primary key,
    provider text not null,
    headings bytea not null,
    -- Release 2.0.0 kept only the headings that it read, so the file may have had others.
    is_partial boolean not null default false,
    options bytea not null,
    saved_by text not null,
    saved_at timestamptz not null default now()
);

insert into statement_layouts
select distinct on (provider, headings)
       'run-' || id, provider, convert_to(headings, 'UTF8'), true, options, run_by, run_at
from reconciliations, lateral (
    select json_agg(value order by value)::text as headings
    from json_each_text(convert_from(result, 'UTF8')::json -> 'columns')
) read
where options <> '{}'
order by provider, headings, id desc;

-- migrate: rollback
