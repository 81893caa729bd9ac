# The pod's own cluster and service account. The context's name is the cluster's name in Flapscope.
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
