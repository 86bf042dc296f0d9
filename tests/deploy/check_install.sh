#!/usr/bin/env bash
# Installs the chart on a real API server, as docs/operations.md does. There is no node, so this script stands in for
# one: it runs the built server with the pod's arguments and Secrets.
# shellcheck source=tests/deploy/checks.sh
source "$(dirname "${BASH_SOURCE[0]}")/checks.sh"
PATH=$PWD/build/bin:$PWD/build/tools:$PATH

free_port() {
  python3 -c 'import socket; s = socket.create_server(("127.0.0.1", 0)); print(s.getsockname()[1])'
}

start_cluster() {
  local etcd api
  etcd=http://127.0.0.1:$(free_port)
  start etcd etcd --data-dir "$folder/etcd" --listen-client-urls "$etcd" --advertise-client-urls "$etcd" \
    --listen-peer-urls http://127.0.0.1:0
  await etcd etcdctl --endpoints "$etcd" endpoint health

  api=$(free_port)
  openssl genrsa -out "$folder/accounts.key" 2048
  openssl rand -hex 16 >"$folder/admin"
  echo "$(<"$folder/admin"),admin,1,system:masters" >"$folder/users"
  start api kube-apiserver --etcd-servers "$etcd" --bind-address 127.0.0.1 --secure-port "$api" \
    --advertise-address 127.0.0.1 --endpoint-reconciler-type none --cert-dir "$folder/api" \
    --token-auth-file "$folder/users" --service-cluster-ip-range 10.0.0.0/24 --service-account-issuer test \
    --service-account-key-file "$folder/accounts.key" --service-account-signing-key-file "$folder/accounts.key"
  await api test -s "$folder/api/apiserver.crt"

  export KUBECONFIG=$folder/kubeconfig
  kubectl config set-cluster test --server "https://127.0.0.1:$api" --certificate-authority "$folder/api/apiserver.crt"
  kubectl config set-credentials admin --token "$(<"$folder/admin")"
  kubectl config set-context test --cluster test --user admin
  kubectl config use-context test
  await api kubectl get namespace default
}

# pod PATH: prints that part of the pod's specification.
pod() {
  kubectl get deployment airlane -o "jsonpath={.spec.template.spec.$1}"
}

# secret NAME KEY
secret() {
  kubectl get secret "$1" -o "go-template={{index .data \"$2\" | base64decode}}"
}

mount_secrets() {
  local volume name key
  for volume in $(pod 'volumes[*].name'); do
    name=$(pod "volumes[?(@.name==\"$volume\")].secret.secretName")
    mkdir -p "$folder/pod/$volume"
    # shellcheck disable=SC2016 # The variables are the template's.
    for key in $(kubectl get secret "$name" -o 'go-template={{range $key, $_ := .data}}{{$key}} {{end}}'); do
      secret "$name" "$key" >"$folder/pod/$volume/$key"
    done
  done
}

# lists_worlds NAME: calls the server, and expects that name on its certificate.
lists_worlds() {
  airlane world list --server "$address" --token-file "$folder/token" --tls-ca "$folder/ca.crt" --tls-name "$1"
}

start_cluster >/dev/null
redis=$(free_port)
start redis redis-server deploy/redis.conf --bind 127.0.0.1 --port "$redis" --dir "$folder"
await redis redis-cli -p "$redis" ping

printf 'airlane-tokens 1\n%s admin\n' "$(openssl rand -hex 32 | tee "$folder/token")" >"$folder/tokens"
kubectl create secret generic airlane-store --from-literal "url=redis://127.0.0.1:$redis/0"
kubectl create secret generic airlane-tokens --from-file "$folder/tokens"
helm install airlane deploy/helm/airlane --set store.secret=airlane-store,tokens.secret=airlane-tokens
secret airlane-tls ca.crt >"$folder/ca.crt"

mount_secrets
read -ra arguments <<<"$(pod 'containers[0].args[*]')"
address=127.0.0.1:$(free_port)
start server airlane-server "${arguments[@]//\/etc\/airlane/$folder/pod}" --store "$(secret airlane-store url)" \
  --listen "$address" --metrics-listen 127.0.0.1:0 --unready-seconds 0
await server lists_worlds airlane.default.svc
if airlane world list --server "$address" --token-file "$folder/token" 2>/dev/null; then
  fail "the server takes a token without TLS"
fi

certificate=$(secret airlane-tls tls.crt)
helm upgrade airlane deploy/helm/airlane --reuse-values --set autoscaling.enabled=true >/dev/null
[[ $(secret airlane-tls tls.crt) == "$certificate" ]] || fail "an upgrade replaces the certificate"

# The running server takes the new certificate, and its clients keep their authority.
if lists_worlds paths.example 2>/dev/null; then fail "the certificate has a name that it was not given"; fi
helm upgrade airlane deploy/helm/airlane --reuse-values --set 'tls.names={paths.example,192.0.2.7}' >/dev/null
mount_secrets
await server lists_worlds paths.example
helm uninstall airlane
echo "The chart installs, and its server takes tokens only over TLS."
