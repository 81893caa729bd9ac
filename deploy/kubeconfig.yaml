# Lets the pod watch the cluster that it runs in, using its service account.
# Flapscope shows the cluster under the name of the context.
apiVersion: v1
kind: Config
current-context: local
contexts:
  - name: local
    context: { cluster: local, user: flapscope }
clusters:
  - name: local
    cluster:
      server: https://kubernetes.default.svc
      certificate-authority: /var/run/secrets/kubernetes.io/serviceaccount/ca.crt
users:
  - name: flapscope
    user:
      tokenFile: /var/run/secrets/kubernetes.io/serviceaccount/token
