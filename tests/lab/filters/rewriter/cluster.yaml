site:
  submit_filter: job_submit.lua
