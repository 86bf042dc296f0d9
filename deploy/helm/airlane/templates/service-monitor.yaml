{{- if .Values.serviceMonitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "airlane.name" . }}
  labels: {{- include "airlane.labels" . | nindent 4 }}
    {{- with .Values.serviceMonitor.labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  # Makes the job `airlane`, as the rules expect.
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels: {{- include "airlane.selector" . | nindent 6 }}
      app.kubernetes.io/component: pods
  endpoints:
    - {port: metrics, interval: {{ .Values.serviceMonitor.interval }}}
{{- end }}
