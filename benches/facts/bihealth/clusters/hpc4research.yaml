title: HPC 4 Research
aliases: [BIH HPC, BIH HPC 4 Research, BIH cluster]
nodes:
  cpu: {hosts: "hpc-cpu-[1-228]", gpus: 0}
  highmem_768: {count: 2, memory: 768G, gpus: 0}
  highmem_1536: {count: 2, memory: 1.5T, gpus: 0}
  highmem_4096: {count: 1, memory: 4T, gpus: 0}
  v100: {hosts: "hpc-gpu-[1-7]", gpus: {tesla: 4}}
  a40: {hosts: hpc-gpu-8, gpus: {a40: 10}}
  l40: {hosts: "hpc-gpu-[9-11]", gpus: {l40: 4}}
  h200: {hosts: "hpc-gpu-[12-13]", gpus: {h200: 2}}
gpus:
  tesla: v100
partitions:
  standard: {nodes: cpu, default: true}
  debug: {nodes: cpu, max_time: 1h, per_user: {cpus: 128}}
  short: {nodes: cpu, max_time: 4h, per_user: {cpus: 2000}}
  medium: {nodes: cpu, max_time: 7 days, per_user: {cpus: 128}}
  long: {nodes: cpu, max_time: 14 days, per_user: {cpus: 32}}
  gpu: {nodes: [v100, a40, l40, h200], max_time: 14 days}
  highmem: {nodes: [highmem_768, highmem_1536, highmem_4096], max_time: 14 days}
  mpi: {nodes: cpu, max_time: 14 days}
  critical: {nodes: cpu, max_time: 7 days, per_user: {cpus: 2000}}
filesystems:
  home: {path: /data/cephfs-1/home/users/$USER, quota: 1G, quota_per: user}
  work: {path: /data/cephfs-1/work, quota: 1T, quota_per: group}
  scratch: {path: /data/cephfs-1/scratch, quota: 10T, quota_per: group, purge_after: 14 days, purge_by: modification}
  tier2: {title: Tier 2, path: /data/cephfs-2/unmirrored, quota: 10T, quota_per: group}
