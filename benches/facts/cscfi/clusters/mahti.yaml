title: Mahti
nodes:
  cpu: {count: 1344, cpus: 128, sockets: 2, memory: 256G, gpus: 0, cpu_model: AMD Rome 7H12}
  nvme: {count: 60, cpus: 128, sockets: 2, memory: 256G, gpus: 0, local_disk: 3.8T, cpu_model: AMD Rome 7H12}
  gpu: {count: 24, cpus: 128, sockets: 2, memory: 512G, gpus: {a100: 4}, gpu_memory: 40G, local_disk: 3.8T, cpu_model: AMD Rome 7H12}
partitions:
  test: {nodes: cpu, max_time: 1h, max_nodes: 2, exclusive: true}
  medium: {nodes: cpu, max_time: 36h, max_nodes: 20, exclusive: true}
  large: {nodes: cpu, max_time: 36h, min_nodes: 20, max_nodes: 200, exclusive: true, approval: true}
  gc: {nodes: cpu, max_time: 36h, min_nodes: 200, max_nodes: 700, exclusive: true, approval: true}
  small: {nodes: nvme, max_time: 3 days, max_nodes: 1, default_memory_per_cpu: 1920M, per_job: {cpus: 128}, max_memory_per_node: 240G}
  interactive: {nodes: [cpu, nvme], max_time: 7 days, max_nodes: 1, default_memory_per_cpu: 1920M, per_job: {cpus: 32}, per_user: {cpus: 32}, max_jobs: 8, max_memory_per_node: 60G}
  gputest: {nodes: gpu, max_time: 00:15:00, max_nodes: 1, per_job: {gpus: 4, cpus: 128}, max_memory_per_node: 490G}
  gpusmall: {nodes: gpu, max_time: 36h, max_nodes: 1, per_job: {gpus: 2, cpus: 64}, max_memory_per_node: 490G}
  gpumedium: {nodes: gpu, max_time: 36h, max_nodes: 6, per_job: {gpus: 24, cpus: 768}, max_memory_per_node: 490G}
filesystems:
  home: {path: /users/$USER, variable: HOME, quota: 10G, max_files: 100000, quota_per: user, purge_after: never, backup: false}
  projappl: {path: /projappl, quota: 50G, max_files: 100000, quota_per: project, purge_after: never, backup: false}
  scratch: {path: /scratch, quota: 1T, max_files: 1000000, quota_per: project, backup: false}
