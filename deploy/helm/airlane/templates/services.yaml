apiVersion: v1
kind: Service
metadata:
  name: {{ include "airlane.name" . }}
  labels: {{- include "airlane.labels" . | nindent 4 }}
spec:
  type: {{ .Values.service.type }}
  selector: {{- include "airlane.selector" . | nindent 4 }}
  ports:
    - {name: grpc, port: {{ .Values.service.port }}, targetPort: grpc, appProtocol: grpc}
---
# Gives each pod's address, for Prometheus and for a proxy that hashes the airlane-world header. The metrics ask for
# no token, so the other Service leaves them out.
apiVersion: v1
kind: Service
metadata:
  name: {{ include "airlane.name" . }}-pods
  labels: {{- include "airlane.labels" . | nindent 4 }}
    app.kubernetes.io/component: pods
spec:
  clusterIP: None
  selector: {{- include "airlane.selector" . | nindent 4 }}
  ports:
    - {name: grpc, port: 50051, appProtocol: grpc}
    - {name: metrics, port: 9464}
