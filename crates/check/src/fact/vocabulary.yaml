# Every word that the reader of typed facts knows, under what it means. A book adds to it under `[vocabulary]`.
# Case, spaces and hyphens do not count, and a unit or a thing may take a final `s`.

# Numbers
"1": [one]
"2": [two, dual]
"3": [three]
"4": [four, quad]
"5": [five]
"6": [six]
"7": [seven]
"8": [eight]
"9": [nine]
"10": [ten]
"11": [eleven]
"12": [twelve]
"13": [thirteen]
"14": [fourteen]
"15": [fifteen]
"16": [sixteen]
"18": [eighteen]
"20": [twenty]
"24": [twenty-four]
"30": [thirty]
"32": [thirty-two]
"48": [forty-eight]
"60": [sixty]
"64": [sixty-four]
"90": [ninety]
unlimited: [unlimited, no limit, infinite, never]

# Units. A single letter counts only when it touches its number, or stands in a column's heading.
thousand: [thousand, k]
million: [million, mio]
second: [second, sec]
minute: [minute, mins]
hour: [hour, hr, hrs, h]
day: [day, d]
week: [week]
month: [month]
MiB: [mib, mb, mbyte, m, megabyte, mebibyte]
GiB: [gib, gb, gbs, gbyte, g, gigabyte, gibibyte]
TiB: [tib, tb, tbs, tbyte, t, terabyte, tebibyte]
PiB: [pib, pb, petabyte]

# Things that are counted or measured, or that a figure is for
node: [node, compute node, host, worker node]
gpu_node: [gpu node, gpu compute node, gpu-enabled node, gpu-accelerated node, accelerated node, gpu server]
cpu_node: [cpu node, cpu compute node, cpu-only node]
large_node: [high memory node, large memory node, big memory node, huge memory node, highmem node, bigmem node, fat node,
  high memory cpu node, high memory compute node]
cpu: [cpu]
core: [core, cpu core, physical core, compute core, processor core]
socket: [socket, processor, cpu socket]
thread: [thread, hyperthread, hardware thread, logical core, logical cpu, virtual core, virtual cpu, vcpu, hyperthreaded core,
  hyperthreaded cpu]
gpu: [gpu, tensor core gpu, gpu card, accelerator, graphics card, gpu device]
cuda_cores: [cuda core, gpu core, stream processor]
tensor_cores: [tensor core]
memory: [memory, mem, ram, main memory, system memory, cpu memory, system ram, dram, ddr4, ddr5]
gpu_memory: [gpu memory, v ram, gpu mem, gpu ram, vram, video memory, device memory, hbm, hbm2, hbm2e, hbm3, hbm3e, gddr5, gddr6,
  hbm memory, hbm2 memory, hbm2e memory, hbm3 memory, high bandwidth memory]
disk: [local disk, local storage, local scratch, local drive, nvme, ssd, tmp disk, tmp, node-local]
space: [space, storage, capacity, disk, disk space, size, volume, data]
quota: [quota, disk quota, storage quota]
files: [file, inode, file count, file quota, file count quota, inode quota, file limit]
purge: [purge, purged, purging, deleted, deletion, removed, cleaned, cleaning, cleanup, auto-cleanup, cleared, wiped, erased,
  retention, retained, expire, expiration, expiry, autocleaning, not been accessed, auto deletion, not been used, not used, disappear, not accessed, not been modified, not modified,
  were not accessed, were not modified, was not accessed, was not modified]
backup: [backup, backed, backed up]
filesystem: [file system, directory, directories, folder, area, fileset, path, location]
time: [time, duration]
walltime: [wall time, wall clock, wall clock time, run time, job length, job time, running time]
job: [job]
user: [user, person, researcher]
account: [account, group, project, lab]
partition: [partition]
queue: [queue]
qos: [qos, quality of service]
cluster: [cluster, system, supercomputer, machine]
driver: [driver, driver version]
capability: [compute capability, compute capabilities]
# Things that the database does not count, so that a figure of them claims nothing
other: [way, core day, node day, task, rank, process, processes, worker, slot, instance, core complex, license, licence, die, chiplet, gcd, tile,
  numa, numa node, numa region, numa domain, cache, channel, dimm, rack, cabinet, blade, chassis, port, link, switch, ethernet,
  infiniband, bandwidth, ghz, mhz, gbps, gbit, tflops, bit, byte, kb, kib, year, file size, core hour, cpu hour, gpu hour,
  node hour, head node, transfer node, visualization node, visualisation node, service node, array, step,
  snapshot, percent, grace period, copy, copies, replica, stripe, memory controller, member, cu, su, au, billing unit, credit, factor, weight, priority, cost]

# What a sentence or a heading says of a figure
maximum: [maximum, max, limit, limits, limited, up to, at most, no more than, no longer than, allows, allow, allowed, permits, can run for, may run for,
  permitted, cap, capped, restricted to, upper limit, largest, longest, or less, or fewer]
minimum: [minimum, min, at least, or more, no fewer than, no less than]
default: [default, defaults, unless specified, unless otherwise specified, if not specified]
total: [total, totalling, totaling, in all, altogether, aggregate, overall, combined]
count: [count, number, number of, quantity, qty, no of, num, amount of, amount]
kind: [type, types, model, models, name, names, feature, features, architecture, constraint, gres, tag, list]
per: [per, by any one, for any one, any one, any individual, for a single, on a single, in a single, by a single]
each: [each, every]
all: [all]
running: [running, concurrent, concurrently, simultaneous, simultaneously, active, at once, at a time]
submitted: [submitted, submit, queued, pending, waiting, in the queue]
usable: [usable, useable, allocatable, available, requestable]
has: [has, have, having, equipped with, fitted with, configured with, contain, contains, containing, consists of, consist of, consisting of, comprises, comprise,
  comprising, comprised of, composed of, made up of, provides, provide, providing, offers, offer, offering, house, houses, includes, include,
  featuring, gets, get, gives, given, granted, receives, is allocated, are allocated, comes with, come with]
with: [with]
exists: [there are, there is]
is: [is, are, be]
they: [they, these, it, which, that]
not: [not, cannot, can t, no, none, without]
yes: ["yes"]
over: [more than, over, longer than, older than, greater than, larger than, exceed, exceeds, exceeding, beyond, above]
to: [to]
and: [and, or, plus]
article: [the, a, an]
of: [of]
adverb: [only, also, currently, automatic, automatically, now, both, full, whole, entire, single]
after: [after, in the last, for the last, within the last, in the past, for the past, ago, old]
"on": ["on"]
link: [in, for, from, by, at, as, into, across, within, than, so, but, while, whereas, where, because,
  when, can, may, will, must, you, your, we, our, their, its, this, any, value, values, details, in use, up, via, until, since, then, work]
maker: [nvidia, tesla, geforce, quadro, amd, instinct, intel, xeon, epyc, gold, platinum, arm, ibm, volta, turing, ampere,
  blackwell, pascal, kepler, sxm, sxm2, sxm4, sxm5, pcie, nvl, slurm, hpc, linux]

# Words that take a claim back
about: [about, approximately, approx, around, roughly, nearly, almost, circa, ca, some, less than, fewer than, under, below,
  close to, before, in advance, prior to, half, extra, additional, another, further, other, last, first, top, next, additionally]
# The figures that follow are a job's, unless a limit is named
request: [request, requests, requested, requesting, ask, asks, asking, use, uses, using, used, run, runs, need, needs, needed,
  require, requires, requiring, reserve, reserves, reserving, allocate, allocates, specify, specifying, launch,
  start, want, try, set, choose, select, scale, scales, leave, leaves]
suppose: [if, suppose, assume, assuming, say, imagine]
example: [example, examples, sample, in this case, of the job, the job s, this will, this limits, i e, c f, web interface, web interfaces, e g, for instance, would, might, could, should, this job, this script,
  following script, this command, recommend, recommended, suggest, typically, benchmark, benchmarks, benchmarking, speedup,
  efficiency, scaling, take, takes, exercise, tutorial]
past: [as of, we found, measured, observed, renamed, was, were, had, previously, formerly, used to, no longer, retired, decommissioned, deprecated, will be increased, increased, reduced,
  upgraded, added, news, blog, changelog, release notes, history, announcement, announcements, what s new, newsletter, archived]
date: [january, february, march, april, june, july, august, september, october, november, december]
# The figures are those of something that the database does not describe
elsewhere: [cloud, virtual machine, vm, vms, laptop, workstation, tape, object storage, bucket, email, gitlab,
  runner, slice, slices, gpu slice, gpu slices, mig, login node, login nodes, test system]

# The fields of Slurm's listings, and the options in a line of defaults, as a table's heading would call them
fields:
  PARTITION: partition
  TIMELIMIT: maximum time
  DEFAULTTIME: default time
  NODES: total nodes
  NODES(A/I/O/T): total nodes
  CPUS: cpus per node
  MEMORY: memory per node (MiB)
  NODELIST: host list
  HOSTNAMES: host list
  PartitionName: partition
  MaxTime: maximum time
  MaxWall: maximum time
  MaxJobsPU: maximum running jobs per user
  MaxJobPU: maximum running jobs per user
  MaxTRES: maximum per job
  MaxTRESPJ: maximum per job
  MaxTRESPU: maximum per user
  MaxTRESPA: maximum per account
  MaxJobsPA: maximum running jobs per account
  MaxSubmitPU: maximum submitted jobs per user
  MaxSubmitPA: maximum submitted jobs per account
  DefaultTime: default time
  MaxNodes: maximum nodes per job
  TotalNodes: total nodes
  TotalCPUs: total cpus
  DefMemPerCPU: default memory per cpu (MiB)
  MaxMemPerCPU: maximum memory per cpu (MiB)
  MaxMemPerNode: maximum memory per node (MiB)
  Nodes: host list
  NodeName: host list
  CPUTot: cpus per node
  RealMemory: memory per node (MiB)
  --time: default time
  --mem-per-cpu: default memory per cpu (MiB)
  --mem: default memory per node (MiB)
  --mem-per-gpu: default memory per gpu (MiB)
  --cpus-per-gpu: default cpus per gpu
