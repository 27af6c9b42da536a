title: Aion
nodes:
  regular: {hosts: "aion-[0001-0354]", cpus: 128, sockets: 8, memory: 256G, gpus: 0, cpu_model: AMD Epyc ROME 7H12, features: [batch, epyc]}
partitions:
  interactive: {nodes: regular, default_time: 30 minutes, max_time: 2h, max_nodes: 2}
  batch: {nodes: regular, default: true, default_time: 2h, max_time: 48h, max_nodes: 64}
qos:
  besteffort: {priority: 1, max_jobs: 300, max_time: 50 days, preemptible: true}
  low: {priority: 10, max_jobs: 200}
  normal: {priority: 100, max_jobs: 100}
  high: {priority: 200, max_jobs: 50}
  urgent: {priority: 1000, max_jobs: 20}
  debug: {priority: 150, group: {nodes: 50}, max_jobs: 10}
  wide: {priority: 100, per_job: {nodes: 160}, max_jobs: 10, max_time: 2h}
  aion-batch-long: {priority: 100, group: {nodes: 64}, per_job: {nodes: 16}, max_jobs: 8, max_time: 14 days}
filesystems:
  home: {path: /home/users/$USER, variable: HOME, quota: 500G, max_files: 1000000, quota_per: user}
  scratch: {path: /scratch/users/$USER, variable: SCRATCH, quota: 10T, max_files: 1000000, quota_per: user}
  project: {path: /work/projects, variable: PROJECTHOME, quota: 1T, max_files: 1000000, quota_per: project}
  isilon: {path: /mnt/isilon/projects}
