# Scrapes one airlane-server on the same machine, at its default address:
#   prometheus --config.file=deploy/prometheus.yml
rule_files: [prometheus/rules.yml]
scrape_configs:
  - job_name: airlane
    scrape_interval: 15s
    static_configs:
      - targets: ["127.0.0.1:9464"]
