-- Refuses every job, and tells its user what it was shown. The model must say the same, word for word.
local FIELDS = [[
account argc array_inx bitflags comment contiguous cores_per_socket cpus_per_task cpus_per_tres default_account
default_qos dependency exc_nodes features gres het_job_offset immediate licenses mail_type max_cpus max_nodes
mem_per_tres min_cpus min_mem_per_cpu min_mem_per_node min_nodes nice ntasks_per_core ntasks_per_gpu ntasks_per_node
ntasks_per_socket num_tasks partition pn_min_cpus pn_min_tmp_disk prefer priority qos reboot req_nodes req_switch
requeue reservation shared site_factor sockets_per_node std_in threads_per_core time_limit time_min tres_per_job
tres_per_socket tres_per_task wait4switch power_flags no_such_field
]]
local PARTITION_FIELDS = [[
allow_accounts allow_qos def_mem_per_cpu def_mem_per_node default_time deny_qos flag_default max_cpus_per_node
max_mem_per_cpu max_mem_per_node max_nodes max_time min_nodes nodes qos state_up total_cpus total_nodes
]]

local function show(record, names)
    local shown = {}
    for name in names:gmatch("%S+") do
        local value = record[name]
        if value ~= nil and value ~= slurm.NO_VAL and value ~= slurm.NO_VAL16 then
            shown[#shown + 1] = name .. "=" .. (type(value) == "number" and ("%.0f"):format(value) or value)
        end
    end
    return table.concat(shown, " ")
end

function slurm_job_submit(job, partitions)
    local partition = job.comment == "partition" and partitions[job.partition]
    slurm.log_user("shown: %s", partition and show(partition, PARTITION_FIELDS) or show(job, FIELDS))
    return slurm.ERROR
end

function slurm_job_modify()
    return slurm.SUCCESS
end
