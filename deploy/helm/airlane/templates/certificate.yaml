{{- with $secret := include "airlane.ownTlsSecret" . }}
{{- $name := include "airlane.name" $ }}
{{- $namespace := $.Release.Namespace }}
{{- $days := 3650 }}

{{- /* An upgrade keeps the authority, which clients trust, and keeps the certificate unless its names change. */}}
{{- $authority := dict }}
{{- with (lookup "v1" "Secret" $namespace (print $name "-ca")).data }}
{{- $authority = buildCustomCert (index . "tls.crt") (index . "tls.key") }}
{{- else }}
{{- $authority = genCA (print $name " authority") $days }}
{{- end }}

{{- $hosts := list "localhost" }}
{{- $addresses := list "127.0.0.1" }}
{{- range $service := list $name (print $name "-pods") }}
{{- range $suffix := list "" (print "." $namespace) (print "." $namespace ".svc") (print "." $namespace ".svc.cluster.local") }}
{{- $hosts = append $hosts (print $service $suffix) }}
{{- end }}
{{- end }}
{{- range $.Values.tls.names }}
{{- if regexMatch "^[0-9.]+$|:" . }}
{{- $addresses = append $addresses . }}
{{- else }}
{{- $hosts = append $hosts . }}
{{- end }}
{{- end }}

{{- $recipe := print $authority.Cert $hosts $addresses | sha256sum }}
{{- $old := lookup "v1" "Secret" $namespace $secret }}
{{- $certificate := dict }}
{{- if eq (dig "metadata" "annotations" "airlane/recipe" "" $old) $recipe }}
{{- $certificate = buildCustomCert (index $old.data "tls.crt") (index $old.data "tls.key") }}
{{- else }}
{{- $certificate = genSignedCert $name $addresses $hosts $days $authority }}
{{- end }}
apiVersion: v1
kind: Secret
type: kubernetes.io/tls
metadata:
  name: {{ $name }}-ca
  labels: {{- include "airlane.labels" $ | nindent 4 }}
data:
  tls.crt: {{ b64enc $authority.Cert }}
  tls.key: {{ b64enc $authority.Key }}
---
apiVersion: v1
kind: Secret
type: kubernetes.io/tls
metadata:
  name: {{ $secret }}
  labels: {{- include "airlane.labels" $ | nindent 4 }}
  annotations:
    airlane/recipe: {{ quote $recipe }}
data:
  ca.crt: {{ b64enc $authority.Cert }}
  tls.crt: {{ b64enc $certificate.Cert }}
  tls.key: {{ b64enc $certificate.Key }}
{{- end }}
