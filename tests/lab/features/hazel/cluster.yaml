# Only newer releases print how a node's GPUs divide its shards.
node_facts:
  - select: {hosts: v1}
    gres_per_gpu: [shard:a40:9, shard:a40:3]
