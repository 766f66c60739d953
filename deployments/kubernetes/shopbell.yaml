# Three replicas on a database and a Redis that you already have. Push the image to your
# registry, name it below, and make the two secrets first; docs/production.md shows how.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shopbell
spec:
  replicas: 3
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels: {app.kubernetes.io/name: shopbell}
  template:
    metadata:
      labels: {app.kubernetes.io/name: shopbell}
    spec:
      automountServiceAccountToken: false
      # The service's own variables would start with SHOPBELL_, as settings do.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 40
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: shopbell}
      containers:
        - name: shopbell
          image: shopbell
          imagePullPolicy: IfNotPresent
          ports:
            - {name: http, containerPort: 8080}
          # Named one by one so that a pod does not start without them: with no database, each would keep its own books.
          env:
            - name: SHOPBELL_DATABASE
              valueFrom: {secretKeyRef: {name: shopbell, key: SHOPBELL_DATABASE}}
            - name: SHOPBELL_REDIS
              valueFrom: {secretKeyRef: {name: shopbell, key: SHOPBELL_REDIS}}
            - name: SHOPBELL_API_KEY
              valueFrom: {secretKeyRef: {name: shopbell, key: SHOPBELL_API_KEY}}
            - {name: SHOPBELL_KEYS_FILE, value: /etc/shopbell/keys}
            - {name: GOMEMLIMIT, value: 1700MiB}
          envFrom:
            - secretRef: {name: shopbell}
          volumeMounts:
            - {name: keys, mountPath: /etc/shopbell, readOnly: true}
            - {name: scratch, mountPath: /data} # for uploads in progress
          # A release that changes a projection rebuilds it before it answers, which may take a while.
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 900
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
          lifecycle:
            # Gives the service time to stop sending requests here.
            preStop:
              sleep: {seconds: 5}
          resources:
            requests: {cpu: "1", memory: 512Mi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
      volumes:
        - name: keys
          secret: {secretName: shopbell-keys}
        - name: scratch
          emptyDir: {}
---
apiVersion: v1
kind: Service
metadata:
  name: shopbell
spec:
  selector: {app.kubernetes.io/name: shopbell}
  ports:
    - {name: http, port: 80, targetPort: http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: shopbell
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: shopbell}
