apiVersion: 1
providers:
  - name: Airlane
    options:
      path: /etc/airlane
