scrape_configs:
  - job_name: towerforge
    scrape_interval: 15s
    authorization:
      credentials_file: /run/secrets/token
    static_configs:
      - targets: ["towerforge:8400"]
