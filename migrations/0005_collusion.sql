-- The collusion report's evidence of finished days
-- depends: 0004_working_papers

-- migrate: apply

-- A cache that the report fills, and no write touches. Any row may be deleted at any time.
-- A day is cut into parts by player, so that a month is added up one part at a time.
create table collusion_days (
    currency text collate "C" not null,
    part smallint not null,
    day date not null,
    -- What the evidence was made from. A day whose basis has changed is read again.
    basis text not null,
    -- MessagePack, in Zstandard frames.
    players bytea not null,
    pairs bytea not null,
    primary key (currency, day, part)
);

alter table collusion_days alter column players set storage external;
alter table collusion_days alter column pairs set storage external;

-- migrate: rollback
