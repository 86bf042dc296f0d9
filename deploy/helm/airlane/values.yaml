# Build the image from the Dockerfile, and push it to a registry of your own.
image:
  repository: airlane
  tag: "" # The chart's appVersion.
  pullPolicy: IfNotPresent
  pullSecrets: []

# Required: a Secret that holds the Redis URL, since that has the password.
store:
  secret: ""
  key: url
  caSecret: "" # Has ca.crt, for a rediss:// URL whose authority is not a public one.
  acceptLoss: false # Use a Redis whose settings can lose acknowledged updates.

# One of tokens.secret, tls.requireClientCertificates and allowUnauthenticated is required.
tokens:
  secret: ""
  key: tokens
# With tokens and no tls.secret, the chart makes a certificate, and keeps it in the Secret NAME-tls.
tls:
  secret: "" # Has tls.crt and tls.key and, for client certificates, ca.crt.
  names: [] # For the certificate that the chart makes, beside the Services' names.
  providedByProxy: false # Make none, since a proxy or a service mesh provides TLS.
  requireClientCertificates: false
allowUnauthenticated: false

replicas: 2
autoscaling:
  enabled: false
  minReplicas: 2
  maxReplicas: 10
  cpuPercent: 60
disruptionBudget:
  enabled: true
  maxUnavailable: 1

# The number of workers follows the CPU limit, and the budget for maps is half of the memory limit.
resources:
  requests: {cpu: "2", memory: 2Gi}
  limits: {cpu: "2", memory: 2Gi}

# A stopping pod fails its probe but serves on for the first, and then gives running calls the second.
unreadySeconds: 5
drainSeconds: 10

service:
  type: ClusterIP
  port: 50051

serviceMonitor:
  enabled: false # Needs the Prometheus Operator.
  interval: 15s
  labels: {}

logFormat: json
extraArgs: [] # Such as --max-queue=4096.
podAnnotations: {}
nodeSelector: {}
tolerations: []
