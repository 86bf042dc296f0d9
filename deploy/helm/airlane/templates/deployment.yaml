{{- $tls := .Values.tls }}
{{- $secrets := dict "tokens" .Values.tokens.secret "store" .Values.store.caSecret "tls" ($tls.secret | default (include "airlane.ownTlsSecret" .)) }}
{{- if not (or .Values.tokens.secret $tls.requireClientCertificates .Values.allowUnauthenticated) }}
{{- fail "set tokens.secret or tls.requireClientCertificates, or else allowUnauthenticated" }}
{{- end }}
{{- if and $tls.requireClientCertificates (not $tls.secret) }}
{{- fail "tls.requireClientCertificates needs tls.secret" }}
{{- end }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "airlane.name" . }}
  labels: {{- include "airlane.labels" . | nindent 4 }}
spec:
  {{- if not .Values.autoscaling.enabled }}
  replicas: {{ .Values.replicas }}
  {{- end }}
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels: {{- include "airlane.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "airlane.labels" . | nindent 8 }}
      annotations: {{ toJson .Values.podAnnotations }}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: {{ add .Values.unreadySeconds .Values.drainSeconds 10 }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      {{- with .Values.image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ . | quote }}
        {{- end }}
      {{- end }}
      nodeSelector: {{ toJson .Values.nodeSelector }}
      tolerations: {{ toJson .Values.tolerations }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "airlane.selector" . | nindent 14 }}
      containers:
        - name: airlane
          image: "{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}"
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - --log-format={{ .Values.logFormat }}
            - --unready-seconds={{ .Values.unreadySeconds }}
            - --drain-seconds={{ .Values.drainSeconds }}
            {{- if .Values.tokens.secret }}
            - --tokens=/etc/airlane/tokens/{{ .Values.tokens.key }}
            {{- end }}
            {{- if $secrets.tls }}
            - --tls-cert=/etc/airlane/tls/tls.crt
            - --tls-key=/etc/airlane/tls/tls.key
            {{- end }}
            {{- if $tls.requireClientCertificates }}
            - --tls-client-ca=/etc/airlane/tls/ca.crt
            {{- end }}
            {{- if $tls.providedByProxy }}
            - --behind-tls-proxy
            {{- end }}
            {{- if $secrets.store }}
            - --store-ca=/etc/airlane/store/ca.crt
            {{- end }}
            {{- if .Values.store.acceptLoss }}
            - --accept-lossy-store
            {{- end }}
            {{- if .Values.allowUnauthenticated }}
            - --allow-unauthenticated
            {{- end }}
            {{- range .Values.extraArgs }}
            - {{ . | quote }}
            {{- end }}
          env:
            - name: AIRLANE_SERVER_DATA_DIR
              value: ""
            - name: AIRLANE_SERVER_STORE
              valueFrom:
                secretKeyRef:
                  name: {{ required "store.secret must name a Secret with the Redis URL" .Values.store.secret | quote }}
                  key: {{ .Values.store.key | quote }}
          ports:
            - {name: grpc, containerPort: 50051}
            - {name: metrics, containerPort: 9464}
          # A replica is unready until it first reaches Redis. After that, it answers searches without it.
          startupProbe:
            httpGet: {path: /metrics, port: metrics}
            periodSeconds: 2
            failureThreshold: 150
          readinessProbe:
            httpGet: {path: /ready, port: metrics}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 2
          livenessProbe:
            httpGet: {path: /metrics, port: metrics}
            periodSeconds: 15
            timeoutSeconds: 10
            failureThreshold: 4
          resources: {{ toJson .Values.resources }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            {{- range $name, $secret := $secrets }}
            {{- if $secret }}
            - {name: {{ $name }}, mountPath: /etc/airlane/{{ $name }}, readOnly: true}
            {{- end }}
            {{- end }}
      volumes:
        {{- range $name, $secret := $secrets }}
        {{- if $secret }}
        - name: {{ $name }}
          secret: {secretName: {{ quote $secret }}, defaultMode: 0440}
        {{- end }}
        {{- end }}
