global:
  scrape_interval: 15s
  evaluation_interval: 15s
rule_files: [rules.yml]
scrape_configs:
  - job_name: airlane
    static_configs:
      - targets: ["airlane-a:9464", "airlane-b:9464"]
