apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: flapscope
  namespace: flapscope
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: flapscope
  endpoints:
    - port: https
      scheme: https
      path: /metrics
      interval: 30s
      # A scrape may have to wait while the live clusters are judged.
      scrapeTimeout: 25s
      authorization:
        # This Secret must hold one read token. The server's own Secret holds two while they are being rotated.
        credentials: { name: flapscope-metrics, key: token }
      tlsConfig:
        # Prometheus connects to the pod's address, which the serving certificate does not name.
        serverName: flapscope.flapscope.svc
        ca:
          # OpenShift puts this ConfigMap in every namespace. Elsewhere, name one that holds the CA of flapscope-tls.
          configMap: { name: openshift-service-ca.crt, key: service-ca.crt }
