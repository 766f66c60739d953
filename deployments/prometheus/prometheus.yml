global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: shopbell
    authorization:
      credentials_file: /etc/shopbell-key # a key with the read scope
    static_configs:
      - targets: ["shopbell-1:8080", "shopbell-2:8080"]
