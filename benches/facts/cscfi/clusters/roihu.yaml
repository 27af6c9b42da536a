title: Roihu
aliases: [Roihu-CPU, Roihu-GPU]
nodes:
  M: {count: 414, cpus: &cores 384, sockets: 2, memory: 768G, gpus: 0, local_disk: 960G, cpu_model: AMD Turin 9965}
  L: {count: 72, cpus: *cores, sockets: 2, memory: 1536G, gpus: 0, local_disk: 960G, cpu_model: AMD Turin 9965}
  XL: {count: 4, cpus: 128, sockets: 2, memory: 6144G, gpus: 0, local_disk: 15.36T, cpu_model: AMD Turin 9555}
  V: {count: 4, cpus: 64, sockets: 2, memory: 384G, gpus: {l40: 2}, gpu_memory: 48G, local_disk: 15.36T, cpu_model: AMD Turin 9335}
  GPU: {count: 132, cpus: 288, sockets: 4, memory: 480G, gpus: {gh200: 4}, gpu_memory: 96G, local_disk: 960G}
partitions:
  test: {nodes: M, max_time: 00:15:00, max_nodes: 2}
  small: {nodes: [M, L], max_time: 72h, max_nodes: 1, per_job: {cpus: 384, memory: 1500G}}
  medium: {nodes: M, max_time: 36h, max_nodes: 6, exclusive: true}
  large: {nodes: M, max_time: 36h, min_nodes: 6, max_nodes: 60, exclusive: true, approval: true}
  longrun: {nodes: [M, L], max_time: 10 days, max_nodes: 1, per_job: {cpus: 192, memory: 1500G}}
  hugemem: {nodes: XL, max_time: 36h, max_nodes: 1, per_job: {cpus: 128, memory: 6037G}}
  hugemem_longrun: {nodes: XL, max_time: 10 days, max_nodes: 1, per_job: {cpus: 128, memory: 6037G}}
  gputest: {nodes: GPU, max_time: 00:15:00, max_nodes: 2, min_per_job: {gpus: 1}}
  gpumedium: {nodes: GPU, max_time: 36h, max_nodes: 4, min_per_job: {gpus: 1}, per_job: {gpus: 4}}
  gpularge: {nodes: GPU, max_time: 36h, max_nodes: 10, min_per_job: {gpus: 4}, approval: true}
  interactive: {nodes: M, max_time: 36h, max_nodes: 1, per_job: {cpus: 32, memory: 64G}}
  gpuinteractive: {nodes: GPU, max_time: 12h, max_nodes: 1}
  vizinteractive: {nodes: V, max_time: 12h, max_nodes: 1, per_job: {gpus: 2}}
filesystems:
  home: {path: /users/$USER, variable: HOME, quota: 15G, max_files: 150000, quota_per: user, purge_after: never, backup: false}
  projappl: {path: /projappl, quota: 15G, max_files: 150000, quota_per: project, purge_after: never, backup: false}
  scratch: {path: /scratch, quota: 250G, max_files: 500000, quota_per: project, purge_after: 180 days, purge_by: access, backup: false}
  dataset: {path: /dataset, quota_per: project, purge_after: never, backup: false}
