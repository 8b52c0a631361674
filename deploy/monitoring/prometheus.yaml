# Scrape each instance itself, never a load balancer, with a key of the dashboard role.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yaml]

scrape_configs:
  - job_name: chan-ledger
    authorization:
      credentials_file: chan-ledger.key
    static_configs:
      - targets: ["127.0.0.1:8000"]
