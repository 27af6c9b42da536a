title: Kestrel
nodes:
  standard: {count: 1440, cpus: &cores 104, sockets: 2, memory: 240G, gpus: 0}
  shared: {count: 64, cpus: *cores, sockets: 2, memory: 240G, gpus: 0}
  nvme: {count: 256, cpus: *cores, sockets: 2, memory: 240G, gpus: 0, local_disk: 1.7T}
  hbw: {count: 480, cpus: *cores, sockets: 2, memory: 240G, gpus: 0}
  hbw_medmem: {count: 32, cpus: *cores, sockets: 2, memory: 1T, gpus: 0}
  medmem: {count: 32, cpus: *cores, sockets: 2, memory: 1T, gpus: 0}
  bigmem: {count: 10, cpus: *cores, sockets: 2, memory: 2T, gpus: 0, local_disk: 5.6T}
  gpu: {count: 108, cpus: 128, sockets: 2, memory: 384G, gpus: &gpus {h100: 4}, gpu_memory: &vram 80G, local_disk: 3.4T}
  gpu_medium: {count: 24, cpus: 128, sockets: 2, memory: 768G, gpus: *gpus, gpu_memory: *vram, local_disk: 3.4T}
  gpu_large: {count: 24, cpus: 128, sockets: 2, memory: 1.5T, gpus: *gpus, gpu_memory: *vram, local_disk: 14T}
partitions:
  debug: {max_time: 1h, max_jobs: 1, per_user: {nodes: 2, gpus: 2}}
  short: {nodes: [standard, nvme, hbw, hbw_medmem, medmem], max_time: 4h}
  standard: {nodes: [standard, nvme, hbw, hbw_medmem, medmem], max_time: 2 days, per_user: {nodes: 1050}}
  long: {nodes: [standard, nvme, hbw, hbw_medmem, medmem], max_time: 10 days, group: {nodes: 430}, per_user: {nodes: 215}}
  medmem: {nodes: [medmem, hbw_medmem], max_time: 10 days, per_user: {nodes: 32}}
  bigmem: {nodes: bigmem, max_time: 2 days, per_user: {nodes: 4}}
  bigmeml: {nodes: bigmem, max_time: 10 days, group: {nodes: 4}, per_user: {nodes: 2}}
  hbw: {nodes: [hbw, hbw_medmem], max_time: 2 days, min_nodes: 2, per_user: {nodes: 256}}
  hbwl: {nodes: [hbw, hbw_medmem], max_time: 10 days, min_nodes: 2, group: {nodes: 128}, per_user: {nodes: 64}}
  nvme: {nodes: nvme, max_time: 2 days, per_user: {nodes: 128}}
  shared: {nodes: shared, max_time: 2 days, default_memory_per_cpu: 1G, per_user: {nodes: 32}}
  sharedl: {nodes: shared, max_time: 10 days, group: {nodes: 16}, per_user: {nodes: 8}}
  gpu-h100: {nodes: [gpu, gpu_medium, gpu_large], max_time: 2 days, default_memory_per_cpu: 1G}
  gpu-h100s: {nodes: [gpu, gpu_medium, gpu_large], max_time: 4h, default_memory_per_cpu: 1G}
  gpu-h100l: {nodes: [gpu, gpu_medium, gpu_large], max_time: 10 days, default_memory_per_cpu: 1G, group: {nodes: 39}}
filesystems:
  home: {path: /home/$USER, variable: HOME, quota: 50G, quota_per: user, backup: false}
  projects: {aliases: ProjectFS, path: /projects, technology: Lustre, quota_per: project, backup: false}
  scratch: {aliases: ScratchFS, path: /scratch/$USER, technology: Lustre, purge_after: 28 days, backup: false}
  local: {path: /tmp/scratch, variable: TMPDIR, purge_after: job}
