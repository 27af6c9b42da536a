std = "max"
max_line_length = 120
files["tests/lab/filters"] = { read_globals = { "slurm" }, globals = { "slurm_job_submit", "slurm_job_modify" }, unused_args = false }
-- It builds the library that filters see.
files["crates/slurm/src/filter/lua"] = { globals = { "math", "string", "table" }, self = false }
files["editors"] = { globals = { "vim" } }
files["tests/editors"] = { globals = { "vim" } }
