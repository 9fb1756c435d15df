# A Render blueprint. docs/hosting.md has the steps.
services:
  - type: web
    name: eigenlens
    runtime: docker
    plan: free
    healthCheckPath: /healthz
    envVars:
      - key: EIGENLENS_PROXIES
        value: "1"
      # Render asks for these. Without a bucket, uploads last only until the service sleeps.
      - key: EIGENLENS_STORE
        sync: false
      - key: AWS_ENDPOINT_URL
        sync: false
      - key: AWS_REGION
        sync: false
      - key: AWS_ACCESS_KEY_ID
        sync: false
      - key: AWS_SECRET_ACCESS_KEY
        sync: false
