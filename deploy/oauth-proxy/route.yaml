apiVersion: route.openshift.io/v1
kind: Route
metadata:
  name: flapscope-login
  namespace: flapscope
  annotations:
    # An import is answered only when it is done, and the router's default is 30 s.
    haproxy.router.openshift.io/timeout: 10m
spec:
  # Put your own host name here. It is copied to --public-url and to the ConsoleLink.
  host: flapscope.apps.example.com
  to: { kind: Service, name: flapscope-login }
  port: { targetPort: login }
  tls: { termination: reencrypt, insecureEdgeTerminationPolicy: Redirect }
---
apiVersion: v1
kind: Service
metadata:
  name: flapscope-login
  namespace: flapscope
  annotations:
    service.beta.openshift.io/serving-cert-secret-name: flapscope-login-tls
spec:
  selector:
    app.kubernetes.io/name: flapscope
  ports:
    - name: login
      port: 443
      targetPort: login
