//! What a submit filter is shown, and what comes of its answer.

use super::*;

const GPUS_NEEDED: &str = r#"if job.partition == "gpu" and not job.gres then
    slurm.log_user("ask for a %s", "GPU") return slurm.ERROR end"#;

fn on(release: &str, cluster: Cluster) -> Cluster {
    Cluster { version: release.parse().ok(), ..cluster }
}

/// Judges options as a page has them, with a placeholder for each `<…>`.
fn in_page(cluster: &Cluster, options: &str, fragment: bool) -> Admission {
    let text = script(options);
    let placeholders = text.match_indices('<').map(|(at, _)| at..at + text[at..].find('>').unwrap() + 1);
    let mode = Mode { page: true, fragment, placeholders: &placeholders.collect::<Vec<_>>() };
    admit(cluster, None, &Request::from_script(&text, cluster, mode))
}

fn questions(admission: &Admission) -> Vec<Question> {
    let question =
        |gap: &Gap| if let Unknown::FilterAsks(question) = &gap.subject { Some(question.clone()) } else { None };
    admission.gaps.iter().filter_map(question).collect()
}

/// What the filter makes of a Lua expression.
fn value(cluster: fn(Cluster) -> Cluster, options: &str, expression: &str) -> String {
    let cluster = cluster(filtered(&format!("slurm.user_msg('is ' .. tostring({expression})) return slurm.ERROR")));
    judge(&cluster, options).findings[0].message.replacen("is ", "", 1)
}

#[test]
fn a_refusal_has_the_filters_words_its_line_and_the_option_that_it_concerns() {
    let cluster = filtered(
        "local time, memory, name = job.time_limit, job.min_mem_per_node, job.partition
        if name == 'cpu' and time > 60 and time ~= slurm.NO_VAL then
            slurm.log_user('\\27[31m*****\\nToo long: %d\\27[0m', time)
            return slurm.ESLURM_INVALID_TIME_LIMIT
        end",
    );
    let options = "-p cpu -t 90 --mem=1G";
    let [finding] = &judge(&cluster, options).findings[..] else { panic!() };
    assert_eq!((finding.kind, finding.verdict), (FaultKind::SiteRule, Verdict::Rejected));
    assert_eq!((&*finding.message, &script(options)[finding.spans[0].clone()]), ("Too long: 90", "-t 90"));
    assert_eq!(finding.facts, [4, 5].map(|line| Fact::Filter(FilterLine { file: 0, line })));
    assert_eq!(summary(&judge(&cluster, "-p cpu -t 60")), "accepted");
}

#[test]
fn a_refusal_does_not_hide_a_later_fault() {
    let cluster = filtered("if job.min_mem_per_node then return slurm.ERROR end");
    assert_summaries(&cluster, &[("-p cpu --mem=1G -t 9:00:00", "rejected site-rule time-limit")]);
}

#[test]
fn what_it_sets_is_what_slurm_judges() {
    let cluster = filtered(
        "if job.partition == 'any' then job.partition = job.gres and 'multi' or 'cpu' end
        if job.partition == 'multi' then job.qos = 'large' end
        job.time_limit = math.min(job.time_limit, 300)",
    );
    let job = judge(&cluster, "-p any --gres=gpu:2 -t 5-0").jobs.remove(0);
    assert_eq!(
        (job.partition.as_deref(), job.qos.as_deref(), job.time),
        (Some("multi"), Some("large"), "5h".parse().ok())
    );
    let refused = judge(&cluster, "-p any -t 5-0").findings.remove(0);
    assert_eq!(refused.message, "the job asks for 5 hours, but `cpu` allows 4 hours");
    assert!(refused.help.unwrap().starts_with("the submit filter sets `--partition=cpu` and `--time=05:00:00`"));
}

#[test]
fn a_way_out_is_offered_only_if_the_filter_allows_it() {
    let help = |cluster: &Cluster| judge(cluster, "-p gpu --gres=gpu:2").findings.remove(0).help.unwrap_or_default();
    assert!(help(&filtered("")).contains("--partition=multi"));
    assert!(!help(&filtered("if job.partition == 'multi' then return slurm.ERROR end")).contains("multi"));
}

#[test]
fn each_release_spells_resources_in_its_own_way() {
    let options = "--gres=gpu:a100:2 -n 1 -c 4";
    assert_eq!(value(|cluster| on("22.05", cluster), options, "job.gres"), "gres:gpu:a100:2");
    assert_eq!(value(|cluster| on("24.11", cluster), options, "job.gres"), "gres/gpu:a100:2");
    assert_eq!(value(|cluster| on("22.05", cluster), options, "job.tres_per_task"), "nil");
    assert_eq!(value(|cluster| on("24.11", cluster), options, "job.tres_per_task"), "cpu=4");
}

#[test]
fn partitions_and_the_reader_are_the_databases() {
    let value = |expression| value(|cluster| cluster, "", expression);
    assert_eq!(
        value("partitions.gpu.max_time .. partitions.cpu.flag_default .. partitions.gpu.nodes"),
        "4801g[01-02],h01"
    );
    assert_eq!(value("job.user_name .. job.default_account .. job.default_qos"), "memberbiologynormal");
    assert_eq!(value("slurm.time_str2mins('1-00:30')"), "1470");
}

#[test]
fn an_error_that_a_release_does_not_name_is_nil_and_so_success() {
    let cluster = filtered("return slurm.ESLURM_INVALID_GRES");
    assert_eq!(summary(&judge(&on("22.05", cluster.clone()), "")), "accepted");
    let refused = judge(&on("23.02", cluster), "").findings.remove(0);
    assert_eq!(refused.message, "the submit filter refuses this job, with `slurm.ESLURM_INVALID_GRES`");
}

#[test]
fn a_failing_filter_keeps_what_it_set_until_the_release_that_refuses_the_job() {
    let cluster = filtered("job.time_limit = 5\nlocal _ = job.qos:upper()\nreturn slurm.ERROR");
    let lenient = judge(&on("25.11", cluster.clone()), "");
    assert_eq!((summary(&lenient), lenient.jobs[0].time), ("accepted filter-notice".into(), "5m".parse().ok()));
    assert_eq!(lenient.findings[0].facts, [Fact::Filter(FilterLine { file: 0, line: 3 })]);
    assert_eq!(summary(&judge(&on("26.05", cluster), "")), "rejected site-rule");
}

#[test]
fn a_held_job_never_runs() {
    assert_summaries(&filtered("job.priority = 0"), &[("", "never_runs site-rule")]);
}

#[test]
fn no_job_sees_what_an_earlier_one_left() {
    let code = "local calls = 0
        local tell = slurm.user_msg
        function slurm.user_msg(text) tell('+' .. text) end
        function slurm_job_submit()
            calls, seen, string.seen = calls + 1, (seen or 0) + 1, (string.seen or 0) + 1
            slurm.user_msg(calls .. seen .. ('').seen)
        end ";
    let cluster = filtered_by(&(code.to_owned() + MODIFY), json!({}));
    assert_eq!([(); 3].map(|()| judge(&cluster, "").findings.remove(0).message), ["+111"; 3]);
}

#[test]
fn a_filter_may_guard_its_globals() {
    let code = "function slurm_job_submit() slurm.user_msg(tostring(pcall(function() return misspelt end))) end
        function slurm_job_modify() end
        local guard = getmetatable(_G) or {}
        guard.__index = function() error('not declared') end
        setmetatable(_G, guard)";
    let cluster = filtered_by(code, json!({}));
    assert_eq!([(); 2].map(|()| judge(&cluster, "").findings.remove(0).message), ["false"; 2]);
}

#[test]
fn only_a_batch_job_has_a_script() {
    let cluster = filtered("if not job.script or not job.script:find('hostname') then return slurm.ERROR end");
    let typed = Request::from_words(Command::Salloc, &[], &cluster, Mode::default());
    assert_eq!(
        [judge(&cluster, ""), admit(&cluster, None, &typed)].map(|own| own.verdict),
        [Verdict::Accepted, Verdict::Rejected]
    );
}

#[test]
fn an_answer_that_turns_on_a_placeholder_is_unknown() {
    let cluster = filtered("if job.account ~= 'physics' then return slurm.ERROR end");
    for account in ["<project>", "myproject"] {
        let admission = in_page(&cluster, &format!("-A {account}"), false);
        assert_eq!(
            (summary(&admission), questions(&admission)),
            ("accepted".into(), vec![Question::Option(OptionName::Account)])
        );
    }
    assert_eq!(summary(&in_page(&cluster, "-A biology", false)), "rejected site-rule");
}

#[test]
fn a_placeholder_that_is_only_looked_at_changes_nothing() {
    let cluster = filtered(&format!("slurm.log_info('%s %d', job.account, job.time_limit)\n{GPUS_NEEDED}"));
    let sound = in_page(&cluster, "-A <project> -t <time> -p gpu --gres=gpu:<count>", false);
    assert_eq!((summary(&sound), sound.gaps), ("accepted".into(), vec![]));
    assert_eq!(summary(&in_page(&cluster, "-A <project> -t <time> -p gpu", false)), "rejected site-rule");
}

#[test]
fn a_refusal_of_free_text_that_the_reader_supplies_is_no_error() {
    let cluster = filtered("if not job.comment:match('^T%-%d+$') then return slurm.ERROR end");
    let admission = in_page(&cluster, "--comment=<ticket>", false);
    assert_eq!(
        (summary(&admission), questions(&admission)),
        ("accepted site-rule".into(), vec![Question::Option(OptionName::Comment)])
    );
}

#[test]
fn a_fragment_is_wrong_only_if_no_further_options_get_it_through() {
    let cluster = filtered(
        "local partition, qos, time = job.partition, job.qos, job.time_limit
        if partition == 'multi' then if qos == 'large' and time <= 600 then return end end
        return slurm.ERROR",
    );
    assert_eq!(summary(&in_page(&cluster, "-t 600", true)), "accepted");
    assert_eq!(summary(&in_page(&cluster, "-t 601", true)), "rejected site-rule");
    assert_eq!(summary(&in_page(&filtered(GPUS_NEEDED), "-p gpu", true)), "accepted");
    assert_eq!(summary(&in_page(&filtered(GPUS_NEEDED), "-p gpu -t 9:00:00", true)), "rejected time-limit");
}

#[test]
fn circumstances_matter_only_if_the_answer_turns_on_them() {
    for (condition, question) in [
        ("not job.work_dir:find('^/lustre/')", Question::Directory),
        ("job.work_dir:sub(1, 5) == '/home'", Question::Directory),
        ("not job.environment.PROJECT", Question::Variable("PROJECT".into())),
        ("os.getenv('CLOSED')", Question::Variable("CLOSED".into())),
        ("os.date('*t').wday == 7", Question::Clock),
        ("os.time() < os.time({year = 2030, month = 1, day = 1})", Question::Clock),
        ("math.random(2) == 1", Question::Chance),
    ] {
        let admission = judge(&filtered(&format!("if {condition} then return slurm.ERROR end")), "");
        assert_eq!((summary(&admission), questions(&admission)), ("accepted".into(), vec![question]), "{condition}");
        let admission =
            judge(&filtered(&format!("slurm.log_info('%s', tostring({condition}))\n{GPUS_NEEDED}")), "-p gpu");
        assert_eq!((summary(&admission), admission.gaps), ("rejected site-rule".into(), vec![]), "{condition}");
    }
}

#[test]
fn the_system_gives_the_declared_answers() {
    let code = "function slurm_job_submit(job)
            local quotas = {}
            for line in io.lines('/etc/quota') do quotas[#quotas + 1] = line end
            local log = io.open('/var/log/jobs', 'a') log:write('seen'):close()
            local groups = io.popen('id -G -n ' .. job.user_name):read('*a')
            slurm.log_user('%s %s %s %s %s', table.concat(quotas, '+'), tostring(io.open('/etc/closed')), groups,
                os.execute('check'), tostring(os.getenv('SITE')))
        end ";
    let answers = json!({"texts": {"/etc/quota": "a 1\nb 2\n", "/etc/closed": null}, "commands": {"check": {"status": 1}},
        "environment": {"SITE": "here"}});
    let mut cluster = filtered_by(&(code.to_owned() + MODIFY), answers);
    cluster.readers[0].groups = Some(vec!["users".into(), "gpu".into()]);
    let admission = judge(&cluster, "");
    assert_eq!((&*admission.findings[0].message, admission.gaps), ("a 1+b 2 nil users gpu 256 here", vec![]));
}

#[test]
fn any_other_question_makes_the_outcome_unknown() {
    for (asking, question) in [
        ("io.open('/etc/passwd')", Question::File("/etc/passwd".into())),
        ("pcall(dofile, '/etc/more.lua')", Question::File("/etc/more.lua".into())),
        ("os.execute('touch /tmp/x')", Question::Command("touch /tmp/x".into())),
        ("io.popen('id -Gn member')", Question::Command("id -Gn member".into())),
        ("pcall(require, 'posix')", Question::Module("posix".into())),
        ("print(partitions.gpu.priority_tier)", Question::Partition("gpu".into())),
    ] {
        let cluster = filtered(&format!("{asking}\nreturn slurm.ERROR"));
        let admission = judge(&cluster, "-p cpu -t 9:00:00");
        assert_eq!(
            (summary(&admission), questions(&admission)),
            ("accepted time-limit".into(), vec![question]),
            "{asking}"
        );
        assert_eq!(summary(&judge(&cluster, "--mem=lots")), "rejected invalid-value", "{asking}");
    }
}

#[test]
fn the_release_of_lua_matters_only_where_one_fails() {
    assert_eq!(summary(&judge(&filtered("if 7 // 2 == 3 then return slurm.ERROR end"), "")), "rejected site-rule");
    let code = format!("function slurm_job_submit() slurm.log_info('%s', true) return slurm.ERROR end {MODIFY}");
    let on_lua = |lua| judge(&filtered_by(&code, json!({"lua": lua})), "");
    assert_eq!(questions(&on_lua(None)), [Question::Lua]);
    assert_eq!(
        [Some("5.1"), Some("5.3")].map(|lua| summary(&on_lua(lua))),
        ["accepted filter-notice", "rejected site-rule"]
    );
}

#[test]
fn it_finds_its_own_files_by_name_or_by_their_path_on_the_controller() {
    let code = "#!/usr/bin/lua\nlocal a, b = require('lib.a'), dofile('/etc/slurm/b.lua')
        function slurm_job_submit() return a.refuse(b) end ";
    let files = json!({"files": [
        {"name": "lib/a.lua", "text": "return {refuse = function(why)\nslurm.log_user(why) return 1 end}"},
        {"name": "b.lua", "text": "return 'closed'"},
    ]});
    let refused = judge(&filtered_by(&(code.to_owned() + MODIFY), files), "").findings.remove(0);
    assert_eq!((&*refused.message, refused.facts), ("closed", vec![Fact::Filter(FilterLine { file: 1, line: 2 })]));
}
