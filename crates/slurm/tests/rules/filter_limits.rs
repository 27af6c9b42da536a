//! A filter that is broken or runs away gives one finding at its line, and no verdict.

use super::*;

fn assert_broken(cluster: &Cluster, line: usize, why: &str) {
    let admission = judge(cluster, "");
    let [finding] = &admission.findings[..] else { panic!("{why}: {admission:?}") };
    assert_eq!(
        (finding.kind, &finding.facts[..]),
        (FaultKind::BrokenFilter, &[Fact::Filter(FilterLine { file: 0, line })][..]),
        "{finding:?}"
    );
    assert!(finding.message.contains(why), "{}", finding.message);
    assert_eq!((admission.verdict, &admission.gaps[0].subject), (Verdict::Accepted, &Unknown::FilterSkipped));
}

#[test]
fn one_that_slurm_would_not_load() {
    let submit = "function slurm_job_submit() end\n";
    for (code, line, why) in [
        (format!("{submit}{MODIFY}if then"), 3, "unexpected symbol"),
        (
            format!("{submit}\nlocal posix = require('posix')"),
            3,
            "requires `posix`, which is not a Lua file in the filter's folder",
        ),
        (format!("{submit}require('../secret')"), 2, "requires `../secret`"),
        (format!("{submit}{MODIFY}local _ = nothing.here"), 3, "attempt to index"),
        (format!("{submit}{MODIFY}return slurm.ERROR"), 0, "returns -1 when it is loaded"),
        (submit.into(), 0, "defines no function `slurm_job_modify`"),
    ] {
        assert_broken(&filtered_by(&code, json!({})), line, why);
    }
}

#[test]
fn one_that_never_ends() {
    for body in [
        "while true do pcall(function() while true do end end) end",
        "string.rep('a', 300):find(('.-'):rep(20) .. 'b')",
    ] {
        assert_broken(&filtered(body), 2, "still running after 2 million steps");
    }
}

#[test]
fn one_that_eats_memory() {
    for body in [
        "local text = 'x' while true do text = text .. text end",
        "local text = ('x'):rep(1e5) while true do text = text .. 'x' end",
        "local all = {} while true do all[#all + 1] = ('x'):rep(1e5) .. #all end",
        "local _ = ('x'):rep(1e12)",
        "local _ = (''):rep(1e12)",
        "local text = ('x'):rep(1e5) text:gsub('.', text)",
        "local text = ('x'):rep(1e5) text:gsub('.', {x = text})",
        "local all, text = {}, ('x'):rep(1e6) for at = 1, 1e4 do all[at] = text end table.concat(all)",
    ] {
        assert_broken(&filtered(body), 2, "more than 32 MiB");
    }
}

#[test]
fn deep_recursion_is_an_error_and_no_crash() {
    for body in [
        "local function deeper() return 1 + deeper() end deeper()",
        "local function deeper() return (('x'):gsub('x', deeper)) end deeper()",
        "local _ = setmetatable({}, {__index = function(own, key) return own[key] .. '' end}).x",
        "assert(load(('('):rep(5000) .. '1'))",
    ] {
        for lua in ["5.1", "5.4"] {
            let cluster =
                filtered_by(&format!("function slurm_job_submit()\n{body}\nend {MODIFY}"), json!({"lua": lua}));
            assert_eq!(judge(&cluster, "").findings.len(), 1, "{lua}: {body}");
        }
    }
}

#[test]
fn nothing_leads_to_the_system() {
    let body = "local real = getfenv and getfenv(0) or {}
        assert(next(real) == nil and not os.exit and not debug.sethook and not package.loadlib and not newproxy)
        assert(not load('\\27Lua'))
        setmetatable({}, {__gc = function() while true do end end})
        local _ = ('x'):rep(1e6)
        slurm.user_msg('contained')";
    for lua in ["5.1", "5.4"] {
        let cluster = filtered_by(&format!("function slurm_job_submit()\n{body}\nend {MODIFY}"), json!({"lua": lua}));
        assert_eq!([(); 2].map(|()| judge(&cluster, "").findings.remove(0).message), ["contained"; 2]);
    }
}
