# Flapscope trusts this header only from loopback. Do not use X-Forwarded-User, which oauth-proxy cuts at the @.
- op: add
  path: /spec/template/spec/containers/0/args/-
  value: --proxy-header=X-Forwarded-Email
# Everyone who logs in may read and add notes. Add one of these for each person who may also import and delete.
# - op: add
#   path: /spec/template/spec/containers/0/args/-
#   value: --proxy-admin=ada@cluster.local
- op: add
  path: /spec/template/spec/containers/0/args/-
  value: --public-url=https://$(ROUTE_HOST)
- op: add
  path: /spec/template/spec/containers/0/env
  value:
    - { name: ROUTE_HOST, value: copied from route.yaml }
# The proxy must connect over loopback, and by a name that Flapscope's certificate has.
- op: add
  path: /spec/template/spec/hostAliases
  value:
    - { ip: 127.0.0.1, hostnames: [flapscope.flapscope.svc] }
- op: add
  path: /spec/template/spec/containers/-
  value:
    name: oauth-proxy
    # Despite its tag, this image stream has the oauth-proxy of the cluster's own release.
    image: image-registry.openshift-image-registry.svc:5000/openshift/oauth-proxy:v4.4
    # Exempt no path from the login. On such a path, oauth-proxy passes on the X-Forwarded-Email that a client sent.
    args:
      - --provider=openshift
      - --openshift-service-account=flapscope
      # Only those who may get Flapscope's Service are let in.
      - '--openshift-sar={"namespace":"flapscope","resource":"services","resourceName":"flapscope","verb":"get"}'
      - --http-address=
      - --https-address=:9443
      - --tls-cert=/etc/tls/tls.crt
      - --tls-key=/etc/tls/tls.key
      - --upstream=https://flapscope.flapscope.svc:8443
      - --upstream-ca=/var/run/secrets/kubernetes.io/serviceaccount/service-ca.crt
      - --upstream-timeout=10m
      # By default it replaces the Authorization header, and with it any token of Flapscope's.
      - --pass-basic-auth=false
      - --pass-user-headers=true
      - --cookie-secret-file=/etc/cookie/secret
      - --cookie-samesite=lax
      # Access is reviewed only at login, so this is how long it outlasts a role that was taken away.
      - --cookie-expire=12h
    ports:
      - name: login
        containerPort: 9443
    # There is no readiness probe, because a pod that is not ready would get no audit events either.
    livenessProbe:
      httpGet: { path: /oauth/healthz, port: login, scheme: HTTPS }
      timeoutSeconds: 10
      failureThreshold: 6
    resources:
      requests: { cpu: 10m, memory: 32Mi }
      limits: { memory: 256Mi }
    securityContext:
      allowPrivilegeEscalation: false
      readOnlyRootFilesystem: true
      capabilities:
        drop: [ALL]
    volumeMounts:
      - { name: login-tls, mountPath: /etc/tls, readOnly: true }
      - { name: login-cookie, mountPath: /etc/cookie, readOnly: true }
- op: add
  path: /spec/template/spec/volumes/-
  value:
    name: login-tls
    secret: { secretName: flapscope-login-tls }
- op: add
  path: /spec/template/spec/volumes/-
  value:
    name: login-cookie
    # This Secret must hold a random text under the key "secret". It signs the cookies.
    secret: { secretName: flapscope-login-cookie }
