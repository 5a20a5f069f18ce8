# Milvus and Ollama for ask_experience: `docker compose up -d`, then `cp .env.example .env`.
# Neither requires authentication, so their ports bind to loopback only.
name: agent-arena

services:
  # Milvus runs as a non-root user, and Docker creates the volume as root.
  milvus-volume:
    image: &milvus milvusdb/milvus:v3.0.5
    user: root
    command: [chown, -R, 'milvus:milvus', /var/lib/milvus]
    network_mode: none
    volumes: [milvus:/var/lib/milvus]

  # Embedded etcd and local storage, so that no object store is required.
  milvus:
    image: *milvus
    depends_on:
      milvus-volume:
        condition: service_completed_successfully
    command: [milvus, run, standalone]
    restart: unless-stopped
    security_opt: [seccomp:unconfined]
    environment:
      DEPLOY_MODE: STANDALONE
      COMMON_STORAGETYPE: local
      ETCD_USE_EMBED: 'true'
      ETCD_DATA_DIR: /var/lib/milvus/etcd
      ETCD_CONFIG_PATH: /milvus/configs/embedEtcd.yaml
    configs:
      - source: etcd
        target: /milvus/configs/embedEtcd.yaml
    volumes: [milvus:/var/lib/milvus]
    ports: ['127.0.0.1:19530:19530']
    healthcheck:
      test: [CMD, curl, -f, 'http://localhost:9091/healthz']
      interval: 10s
      timeout: 20s
      retries: 5
      start_period: 90s

  ollama:
    image: &ollama ollama/ollama:0.35.1
    restart: unless-stopped
    environment:
      OLLAMA_NO_CLOUD: '1'
    volumes: [ollama:/root/.ollama]
    ports: ['127.0.0.1:11434:11434']
    healthcheck:
      test: [CMD, ollama, list]
      interval: 5s
      timeout: 10s
      retries: 10

  # Pulls the embedding model into the ollama service, then exits.
  pull-model:
    image: *ollama
    command: [pull, nomic-embed-text]
    restart: on-failure:3
    environment:
      OLLAMA_HOST: ollama:11434
    depends_on:
      ollama:
        condition: service_healthy

configs:
  etcd:
    content: |
      listen-client-urls: http://0.0.0.0:2379
      advertise-client-urls: http://0.0.0.0:2379
      quota-backend-bytes: 4294967296
      auto-compaction-mode: revision
      auto-compaction-retention: '1000'

volumes:
  milvus:
  ollama:
