"""What an export and a rebuild do with each table. A test fails for a table that is not here."""

from service.store.projections import REBUILT as PROJECTIONS

# An export has their records, with their hashes.
LOG = ("appends", "packs", "entries", "refusals")

# They follow from the log, so `rebuild` and `import` start them afresh.
REBUILT = (
    *(projection.name for projection in PROJECTIONS),
    *("journal_head", "recent_batches"),
    # Those of the background projections.
    *("projections", "player_days", "player_counts", "fee_days", "account_days", "standings"),
    *("player_months", "posting_groups", "entry_facts", "activity", "active_players"),
    "collusion_days",
)

# An export has their rows as they are. Each comes after those that it refers to.
PAPERS = (
    "reconciliations",
    "reconciliation_items",
    "break_notes",
    "matched_payments",
    "statement_layouts",
    "opening_files",
    "opening_chunks",
    "opening_refusals",
    "name_changes",
)

# An export has these in its header and in its lines of names.
EXPORTED_APART = ("currencies", "names", "name_words")

LEFT_OUT = {
    "api_keys": "whoever holds an export must not hold the means to check a key",
    "sessions": "they end with their keys",
    "provisional_refusals": "they belong to one recovery, and an import starts its own",
    "last_check": "it is about this database",
    "_pogo_migration": "an import migrates its own database",
    "_pogo_version": "an import migrates its own database",
}
