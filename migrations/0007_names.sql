-- Players' display names
-- depends: 0006_recovery

-- migrate: apply

-- The one thing that is not derived from the log, so that it can be erased. A rebuild keeps it.
create table names (
    player text collate "C" primary key,
    name text not null
);

-- For search: each word of the name and of the id, folded. `others` is as in `player_words`.
create table name_words (
    word text collate "C" not null,
    player text collate "C" not null,
    others text collate "C" not null,
    primary key (word, player) include (others)
);

create index name_words_by_player on name_words (player);

-- migrate: rollback
