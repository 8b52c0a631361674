# docs/operations.md says what to do, under each alert's name.
#
# increase() misses what a new instance counts before its first scrape. Alerts on a single count
# add `or (x > 0 unless …)` for that. They look back a day, so that a failed scrape does not make
# an old instance look new.
groups:
  - name: chan-ledger
    rules:
      - alert: LedgerDown
        expr: up{job="chan-ledger"} == 0 or absent(up{job="chan-ledger"})
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer for its metrics."

      - alert: LedgerDatabaseUnavailable
        expr: chan_ledger_database_up == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} has no database to write to."

      - alert: LedgerBackupUnavailable
        expr: chan_ledger_backup_up == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} takes no writes, because its backup cannot be written."

      - alert: LedgerBackupOld
        expr: chan_ledger_backup_age_seconds > 26 * 3600
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The last good base backup is {{ $value | humanizeDuration }} old."

      - alert: LedgerNotChecked
        expr: min(chan_ledger_check_age_seconds) > 26 * 3600
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "No check of the log has passed for {{ $value | humanizeDuration }}."

      - alert: LedgerClockWrong
        # The clocks are not checked while the database is away.
        expr: chan_ledger_clock_ok == 0 and chan_ledger_database_up == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} moves no money, because a clock is wrong."

      - alert: LedgerInRecovery
        expr: max(chan_ledger_in_recovery) == 1
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: The recovery after a restore has not been ended.

      - alert: LedgerInternalErrors
        expr: |
          increase(chan_ledger_problems_total{code="internal_error"}[10m]) > 0
          or (chan_ledger_problems_total{code="internal_error"} > 0
              unless last_over_time(chan_ledger_problems_total{code="internal_error"}[1d] offset 10m))
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} has answered 500."

      - alert: LedgerTurningRequestsAway
        expr: |
          sum by (code) (
            rate(chan_ledger_problems_total{code=~"overloaded|contended|database_unavailable"}[2m])
          ) > 0.1
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "Callers keep getting 503 {{ $labels.code }}."

      - alert: LedgerSlowWrites
        expr: |
          histogram_quantile(0.99, sum by (le) (
            rate(chan_ledger_request_seconds_bucket{method="POST", status="200"}[5m])
          )) > 0.5
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "One write in a hundred takes over {{ $value | humanizeDuration }}."

      - alert: LedgerWritersColliding
        expr: sum(rate(chan_ledger_conflicts_total[5m])) > 5
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Instances keep racing each other for the same tables.

      - alert: LedgerCallerOutOfStep
        expr: |
          sum by (code) (
            rate(chan_ledger_problems_total{code=~"seq_conflict|seq_gap|id_conflict"}[5m])
          ) > 0.05
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "A caller keeps getting {{ $labels.code }}."

      - alert: LedgerKeysRefused
        expr: sum(rate(chan_ledger_problems_total{code=~"unauthorized|forbidden"}[5m])) > 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Requests keep coming with a key that is unknown, revoked or of the wrong role.

      - alert: LedgerKeyExpiring
        expr: |
          max by (key, key_id) (chan_ledger_key_expires_timestamp_seconds) - time() < 7 * 86400
          and time() - max by (key, key_id) (chan_ledger_key_used_timestamp_seconds) < 3600
        labels: {severity: warning}
        annotations:
          summary: "Key {{ $labels.key_id }} ({{ $labels.key }}) is in use, and expires in {{ $value | humanizeDuration }}."

      - alert: LedgerSettlementMismatch
        expr: |
          increase(chan_ledger_exceptions_total{kind="mismatch"}[30m]) > 0
          or (chan_ledger_exceptions_total{kind="mismatch"} > 0
              unless last_over_time(chan_ledger_exceptions_total{kind="mismatch"}[1d] offset 30m))
        labels: {severity: warning}
        annotations:
          summary: A game server expected a round to settle otherwise than it did.
