{{- define "airlane.name" -}}
{{- (contains "airlane" .Release.Name | ternary .Release.Name (printf "%s-airlane" .Release.Name)) | trunc 55 | trimSuffix "-" -}}
{{- end -}}

{{- define "airlane.selector" -}}
app.kubernetes.io/name: airlane
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{- define "airlane.labels" -}}
{{ include "airlane.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end -}}

{{/* Empty unless the chart makes the certificate. */}}
{{- define "airlane.ownTlsSecret" -}}
{{- if and .Values.tokens.secret (not .Values.tls.secret) (not .Values.tls.providedByProxy) -}}
{{ include "airlane.name" . }}-tls
{{- end -}}
{{- end -}}
