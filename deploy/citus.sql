-- Introduces compose.citus.yaml's nodes to each other. It is safe to run again.

\set ON_ERROR_STOP on

select citus_set_coordinator_host('postgres', 5432);
select citus_add_node('worker-1', 5432);
select citus_add_node('worker-2', 5432);

-- Until Citus finishes a commit that a worker missed, its tables wait, and money behind them.
alter system set citus.recover_2pc_interval = '1s';
select pg_reload_conf();

-- The coordinator reaches the workers as whoever called it. Node 0 stands for all of them.
\getenv password SERVICE_PASSWORD
select 'create role chan_ledger_service login' where to_regrole('chan_ledger_service') is null
\gexec
insert into pg_dist_authinfo (nodeid, rolename, authinfo)
values (0, 'chan_ledger_service', $$password='$$ || regexp_replace(:'password', $$['\\]$$, '\\\&', 'g') || $$'$$)
on conflict (nodeid, rolename) do update set authinfo = excluded.authinfo;
