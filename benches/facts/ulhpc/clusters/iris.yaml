title: Iris
nodes:
  broadwell: {hosts: "iris-[001-108]", cpus: 28, sockets: 2, memory: 128G, gpus: 0, cpu_model: Xeon E5-2680v4, features: [batch, broadwell]}
  skylake: {hosts: "iris-[109-168]", cpus: 28, sockets: 2, memory: 128G, gpus: 0, cpu_model: Xeon Gold 6132, features: [batch, skylake]}
  volta: {hosts: "iris-[169-186]", cpus: 28, sockets: 2, memory: 768G, gpus: {v100: 4}, gpu_memory: 16G, cpu_model: Xeon Gold 6132, features: [gpu, skylake, volta]}
  volta32: {hosts: "iris-[191-196]", cpus: 28, sockets: 2, memory: 768G, gpus: {v100: 4}, gpu_memory: 32G, cpu_model: Xeon Gold 6132, features: [gpu, skylake, volta32]}
  bigmem: {hosts: "iris-[187-190]", cpus: 112, sockets: 4, memory: 3072G, gpus: 0, cpu_model: Xeon Platinum 8180M, features: [bigmem, skylake]}
  hopper: {count: 1, cpus: 112, gpus: h100}
gpus:
  v100: v100-sxm2
partitions:
  interactive: {nodes: [broadwell, skylake, volta, volta32, bigmem], default_time: 30 minutes, max_time: 2h, max_nodes: 2}
  batch: {nodes: [broadwell, skylake], default: true, default_time: 2h, max_time: 48h, max_nodes: 64}
  gpu: {nodes: [volta, volta32], default_time: 2h, max_time: 48h, max_nodes: 4}
  hopper: {nodes: hopper, default_time: 2h, max_time: 48h, max_nodes: 1}
  bigmem: {nodes: bigmem, default_time: 2h, max_time: 48h, max_nodes: 1}
qos:
  besteffort: {priority: 1, max_jobs: 300, max_time: 50 days, preemptible: true}
  low: {priority: 10, max_jobs: 200}
  normal: {priority: 100, max_jobs: 100}
  high: {priority: 200, max_jobs: 50}
  urgent: {priority: 1000, max_jobs: 20}
  debug: {priority: 150, group: {nodes: 50}, max_jobs: 10}
  wide: {priority: 100, per_job: {nodes: 160}, max_jobs: 10, max_time: 2h}
  iris-batch-long: {priority: 100, group: {nodes: 24}, per_job: {nodes: 16}, max_jobs: 8, max_time: 14 days}
  iris-gpu-long: {priority: 100, group: {nodes: 6}, per_job: {nodes: 2}, max_jobs: 4, max_time: 14 days}
  iris-bigmem-long: {priority: 100, group: {nodes: 2}, per_job: {nodes: 2}, max_jobs: 4, max_time: 14 days}
  iris-hopper: {priority: 100, max_jobs: 100, max_time: 14 days}
  iris-hopper-long: {priority: 100, group: {gpus: 2}, per_job: {gpus: 1}, max_jobs: 100, max_time: 14 days}
filesystems:
  home: {path: /home/users/$USER, variable: HOME, quota: 500G, max_files: 1000000, quota_per: user}
  scratch: {path: /scratch/users/$USER, variable: SCRATCH, quota: 10T, max_files: 1000000, quota_per: user}
  project: {path: /work/projects, variable: PROJECTHOME, quota: 1T, max_files: 1000000, quota_per: project}
  isilon: {path: /mnt/isilon/projects}
