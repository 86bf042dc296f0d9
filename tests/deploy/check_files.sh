#!/usr/bin/env bash
# Checks the Helm chart and the Compose file, as far as can be done with no cluster and no Docker engine.
# shellcheck source=tests/deploy/checks.sh
source "$(dirname "${BASH_SOURCE[0]}")/checks.sh"

readonly CHART=deploy/helm/airlane
readonly LEAST=store.secret=redis,tokens.secret=tokens
readonly MOST=$LEAST,tls.secret=tls,tls.requireClientCertificates=true,autoscaling.enabled=true,serviceMonitor.enabled=true
readonly OPT_OUTS=allowUnauthenticated=true,tls.providedByProxy=true,store.acceptLoss=true,store.caSecret=ca

# refuses VALUES CAUSE
refuses() {
  local output
  if output=$(helm template game "$CHART" --set "$1" 2>&1); then fail "the chart takes $1"; fi
  [[ $output == *"$2"* ]] || fail "the chart refuses $1 without naming $2: $output"
}

helm lint --strict --quiet "$CHART" --set "$LEAST"
helm lint --strict --quiet "$CHART" --set "$MOST"

rendered=$(helm template game "$CHART" --set "$MOST")
kinds=$(sed -n 's/^kind: //p' <<<"$rendered" | LC_ALL=C sort | xargs)
[[ $kinds == "Deployment HorizontalPodAutoscaler PodDisruptionBudget Service Service ServiceMonitor" ]] ||
  fail "the chart makes $kinds"
[[ $rendered != *" replicas:"* ]] || fail "the Deployment would fight the autoscaler"

rendered=$(helm template game "$CHART" --set "$LEAST,tls.providedByProxy=true")
[[ $rendered == *--behind-tls-proxy* && $rendered != *tls.crt* ]] || fail "the chart makes TLS behind a proxy"

# The server must know each flag that the chart gives it.
help=$(build/bin/airlane-server --help)
flags=$(helm template game "$CHART" --set "$MOST,$OPT_OUTS" | sed -n 's/^ *- \(--[a-z-]*\).*/\1/p')
[[ $flags == *--tls-client-ca* ]] || fail "the chart's flags were not found"
for flag in $flags; do
  [[ $help == *" $flag "* ]] || fail "the server has no $flag"
done

refuses tokens.secret=tokens store.secret
refuses store.secret=redis allowUnauthenticated
refuses "$LEAST,tls.requireClientCertificates=true" tls.secret
refuses "$LEAST,replicas=0" replicas
refuses "$LEAST,replica=3" replica
refuses "$MOST,autoscaling.minReplicas=11" maxReplicas

compose=$(docker-compose -f deploy/compose.yaml config)
mounted=$(sed -n 's/^ *source: \(\/.*\)/\1/p' <<<"$compose")
[[ $mounted == *haproxy.cfg* ]] || fail "the Compose file's mounts were not found"
while read -r file; do
  [[ -f $file ]] || fail "the Compose file mounts $file, which is missing"
done <<<"$mounted"
echo "The chart and the Compose file are sound."
