title: Swift
nodes:
  cpu: {count: 474, cpus: 128, sockets: 2, memory: 256G, gpus: 0, cpu_model: AMD EPYC 7532}
  gpu: {count: 10, cpus: 96, memory: 1T, gpus: {a100: 4}, gpu_memory: 40G}
partitions:
  long: {nodes: cpu, max_time: 10 days}
  standard: {nodes: cpu, max_time: 2 days}
  gpu: {nodes: gpu, max_time: 2 days}
  debug: {max_time: 4h}
  long-standby: {nodes: cpu}
  standard-standby: {nodes: cpu}
  gpu-standby: {nodes: gpu}
  debug-standby: {}
filesystems:
  home: {path: /home/$USER, technology: NFS, backup: false}
  projects: {path: /projects, technology: NFS, quota_per: project, backup: false}
  scratch: {path: /scratch/$USER, capacity: 1.8T, backup: false}
