title: Larch
driver: 570.86.15
settings: {default_memory_per_cpu: 2G}
nodes:
  thin: {hosts: 'c[001-200]', sockets: 2, cores_per_socket: 64, memory: 250G, gpus: 0, features: [milan]}
  fat: {hosts: 'm[1-6]', sockets: 2, cores_per_socket: 32, memory: 2000G, gpus: 0, features: [icelake]}
  ampere: {hosts: 'gpu[101-112]', cpus: 48, memory: 500G, gpus: {a100: 4}, local_disk: 3T}
  hopper: {hosts: 'gpu[201-203]', cpus: 96, memory: 1000G, gpus: {h100: 8}}
gpus: {a100: a100-sxm4-40gb, h100: h100-sxm5-80gb}
partitions:
  batch: {nodes: thin, default: true, default_time: 1h, max_time: 3 days, max_nodes: 32, per_user: {cpus: 2000}, max_jobs: 50}
  short: {nodes: thin, max_time: 4h}
  bigmem: {nodes: fat, max_time: 7 days}
  gengpu: {nodes: [ampere, hopper], max_time: 2 days, qos: gpus}
qos:
  gpus: {per_user: {gpus: 8}}
  debug: {max_time: 30, max_submit: 2}
filesystems:
  home: {path: /home/$USER, variable: HOME, quota: 50G, max_files: 500000, backup: true}
  scratch: {path: /scratch/$USER, variable: SCRATCH, quota: 10T, max_files: 2000000, purge_after: 30 days, backup: false}
modules:
  cuda: {default: '12.4', versions: ['11.8', '12.4']}
