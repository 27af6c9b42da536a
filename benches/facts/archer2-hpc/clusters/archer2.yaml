title: ARCHER2
nodes:
  standard: {count: 5276, cpus: &cores 128, sockets: 2, memory: 256G, gpus: 0, cpu_model: AMD EPYC 7742}
  highmem: {count: 584, cpus: *cores, sockets: 2, memory: 512G, gpus: 0, cpu_model: AMD EPYC 7742}
  analysis: {count: 2, cpus: 128, sockets: 2, memory: 512G, gpus: 0, cpu_model: AMD EPYC 7742}
  gpu: {count: 4, cpus: 32, sockets: 1, memory: 512G, gpus: {mi210: 4}, gpu_memory: 64G, cpu_model: AMD EPYC 7543P}
partitions:
  standard: {nodes: [standard, highmem], exclusive: true, allow_qos: [standard, taskfarm, short, long, largescale, lowpriority, reservation, capabilityday]}
  highmem: {nodes: highmem, exclusive: true, allow_qos: highmem}
  serial: {nodes: analysis, default_memory_per_cpu: 1984M, allow_qos: serial}
  gpu: {nodes: gpu, allow_qos: [gpu-shd, gpu-exc]}
qos:
  standard: {max_time: 24h, per_job: {nodes: 1024}, per_user: {nodes: 1024}, max_submit: 64, max_jobs: 16}
  highmem: {max_time: 24h, per_job: {nodes: 256}, per_user: {nodes: 256}, max_submit: 16, max_jobs: 16}
  taskfarm: {max_time: 24h, per_job: {nodes: 16}, per_user: {nodes: 256}, max_submit: 128, max_jobs: 32}
  short: {max_time: 00:20:00, per_job: {nodes: 32}, max_submit: 16, max_jobs: 4}
  long: {max_time: 96h, per_job: {nodes: 64}, per_user: {nodes: 512}, group: {nodes: 2048}, max_submit: 16, max_jobs: 16}
  largescale: {max_time: 12h, per_job: {nodes: 5860}, min_per_job: {nodes: 1025}, max_submit: 8, max_jobs: 1}
  lowpriority: {max_time: 24h, per_job: {nodes: 2048}, max_submit: 16, max_jobs: 16}
  serial: {max_time: 24h, per_job: {cpus: 32, memory: 128G}, per_user: {cpus: 32, memory: 128G}, max_submit: 32, max_jobs: 4}
  reservation: {max_submit: unlimited, max_jobs: unlimited}
  capabilityday: {max_time: 3h, min_per_job: {nodes: 512}, max_submit: 8, max_jobs: 2}
  gpu-shd: {max_time: 12h, per_job: {nodes: 1}, max_submit: 2, max_jobs: 1}
  gpu-exc: {max_time: 12h, per_job: {nodes: 2}, max_submit: 2, max_jobs: 1}
filesystems:
  home: {path: /home, quota_per: project, backup: true, snapshots: true}
  work: {path: /work, technology: Lustre, quota_per: project, backup: false}
  scratch: {aliases: [solid state, NVMe], path: /mnt/lustre/a2fs-nvme, technology: Lustre, quota_per: project, purge_after: 28 days, purge_by: access, backup: false}
  rdfaas: {title: RDFaaS, path: /epsrc, backup: true}
