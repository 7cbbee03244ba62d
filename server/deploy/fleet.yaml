# An Agones fleet of the Dockerfile's image. docs/deploying.md says how to make the secret.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: replicate
spec:
  replicas: 2
  scheduling: Packed
  template:
    spec:
      ports:
        - name: game
          portPolicy: Dynamic
          containerPort: 7777
          protocol: UDP
      health:
        initialDelaySeconds: 30 # Health begins with the first tick, so this must cover the game's loading.
        periodSeconds: 5
        failureThreshold: 3
      counters:
        players:
          count: 0
          capacity: 32
      template:
        spec:
          terminationGracePeriodSeconds: 75 # The drain, and time to tell the clients and Agones.
          securityContext:
            fsGroup: 10001 # Lets the server read the secret.
          containers:
            - name: server
              image: registry.example.com/cubes:1.0.0
              env:
                - name: REPLICATE_MAX_CLIENTS
                  value: "32"
                - name: REPLICATE_DRAIN
                  value: "60"
                - name: REPLICATE_STOP_WHEN_EMPTY
                  value: "120"
                - name: REPLICATE_ALLOCATION_TIMEOUT
                  value: "60" # From an allocation until its players have joined, loading included.
                - name: REPLICATE_KEY
                  value: /etc/replicate/server.key
                - name: REPLICATE_HTTP
                  value: 0.0.0.0:7780 # The sidecar has 8080, 9357 and 9358.
                - name: REPLICATE_HTTP_TOKEN
                  value: /etc/replicate/http.token
              ports:
                - name: http
                  containerPort: 7780
                  protocol: TCP
              resources:
                requests:
                  cpu: "1"
                  memory: 256Mi
                limits: # None on the processor, since throttling would delay ticks.
                  memory: 256Mi
              securityContext:
                runAsNonRoot: true
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities:
                  drop: [ALL]
                seccompProfile:
                  type: RuntimeDefault
              volumeMounts:
                - name: secrets
                  mountPath: /etc/replicate
                  readOnly: true
          volumes:
            - name: secrets
              secret:
                secretName: replicate
                defaultMode: 288 # 0440
