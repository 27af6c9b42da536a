//! `#PBS` and `#BSUB` lines, as `sbatch` translates them.

use super::*;

fn read(lines: &str) -> (String, Request) {
    let text = format!("#!/bin/bash\n{lines}\nhostname\n");
    let request = Request::from_script(&text, &cluster(), Mode::default());
    (text, request)
}

fn admitted(lines: &str) -> Admission {
    admit(&cluster(), None, &read(lines).1)
}

#[test]
fn each_line_gives_slurms_own_options() {
    for (lines, expected) in [
        ("#PBS -N a -q gpu -A physics -j oe -V -J 1-4", "job-name=a partition=gpu account=physics array=1-4"),
        ("#PBS -l nodes=2:ppn=4:gpus=2,mem=4gb", "gpus-per-node=2 nodes=2 ntasks=8 mem=4g"),
        ("#PBS -l nodes=1:ppn=2+2:ppn=4:ib", "nodes=3 ntasks=18 nodelist=ib"),
        ("#PBS -lselect=2:ncpus=8:mpiprocs=2", "nodes=2 mincpus=8 ntasks-per-node=2 cpus-per-task=4"),
        ("#PBS -l ncpus=8:mpiprocs=2", "mincpus=8 ntasks-per-node=2"),
        ("#PBS -l proc=ib,walltime=9:00:00,file=1GB", "constraint=ib tmp=1G"),
        ("#SBATCH --gres=nic\n#PBS -l naccelerators=2", "gres=nic gres=nic,gpu:2"),
        (
            "#PBS -m abe -Vh --dest cpu -W depend=afterok:7",
            "mail-type=BEGIN,END,FAIL hold= partition=cpu dependency=afterok:7",
        ),
        (
            "#BSUB -n 4,16 -M 4000 -m \"c01 c02\" -cwd /a -x",
            "ntasks=16 mem-per-cpu=4000K nodelist=c01,c02 chdir=/a exclusive=",
        ),
        ("#PBS -q gpu\n#SBATCH -p cpu", "partition=cpu partition=gpu"),
        ("#PBS -q gpu\n#BSUB -J a", "job-name=a"),
        ("#PBS -q gpu\n#SBATCH --ignore-pbs", "ignore-pbs="),
        ("cat <<END\n#PBS -q gpu\nEND\n #PBS -N a\n##PBS -N b", "partition=gpu"),
        (&format!("{}#PBS -q gpu\n\n#PBS -N a", "\n".repeat(100)), "partition=gpu"),
    ] {
        assert_eq!(listed(&read(lines).1.components[0]), expected, "{lines}");
    }
}

#[test]
fn every_component_gets_them_and_a_fault_is_told_once() {
    let request = read("#PBS -q gpu -l mem=lots\n#SBATCH -n 2\n#SBATCH hetjob\n#SBATCH -p cpu").1;
    let partitions = request.components.iter().map(|part| part.get(OptionName::Partition).unwrap().value.as_deref());
    assert_eq!((Vec::from_iter(partitions), request.findings.len()), (vec![Some("gpu"); 2], 1));
}

#[test]
fn admission_judges_them() {
    for (lines, expected) in [
        ("#PBS -q batch", "rejected partition"),
        ("#BSUB -q batch", "rejected partition"),
        ("#PBS -l walltime=36:00:00", "rejected time-limit"),
        ("#PBS -l select=1:ncpus=8:mem=4gb", "accepted"),
        // Memory runs to a comma, and a chunk's part to a colon.
        ("#PBS -l select=1:mem=4gb:ncpus=8", "rejected invalid-value"),
        ("#PBS -l select=1:ncpus=8,walltime=1:00:00", "rejected invalid-value"),
        ("#PBS -l nodes=1:ib", "rejected node-list"),
        ("#SBATCH --mem-per-cpu=1G\n#PBS -l mem=4gb", "rejected conflicting-options"),
        ("#PBS -m x", "rejected invalid-value"),
        ("#PBS -W umask=01000", "rejected invalid-value"),
        ("#PBS -l naccelerators=0", "rejected invalid-value"),
        ("#PBS -N", "rejected invalid-value"),
        ("#PBS -X", "rejected unknown-option"),
        ("#BSUB -R \"span[hosts=1]\"", "rejected unknown-option"),
        ("#BSUB -x -cwd /a", "rejected directive"),
        ("#PBS_O_WORKDIR is where it starts", "rejected directive"),
        ("#PBS -l select=1:ngpus=1", "accepted ignored-directive"),
        ("#PBS -q batch\n#BSUB -n 1", "accepted ignored-directive"),
        ("#BSUB -W 1:30", "accepted adjusted-request"),
        ("#SBATCH -t 30\n#PBS -l walltime=1:00:00", "accepted adjusted-request"),
        ("#SBATCH -t 60\n#PBS -l walltime=1:00:00", "accepted"),
    ] {
        let admission = admitted(lines);
        assert_eq!(summary(&admission), expected, "{lines}: {:#?}", admission.findings);
    }
    assert_eq!(admitted("#PBS -q gpu -l nodes=1:ppn=4:gpus=1").gaps, []);
}

#[test]
fn a_finding_stands_at_its_resource_and_gives_the_equivalent() {
    let (text, request) = read("#PBS -l nodes=1,walltime=36:00:00");
    let finding = &admit(&cluster(), None, &request).findings[0];
    assert_eq!(&text[finding.spans[0].clone()], "walltime=36:00:00");
    assert!(
        finding.help.as_ref().unwrap().starts_with("sbatch reads this as `#SBATCH --time=36:00:00`"),
        "{finding:?}"
    );
}

#[test]
fn the_working_directory_follows_the_release() {
    let verdict =
        |release: &str| judge(&Cluster { version: release.parse().ok(), ..cluster() }, "\n#PBS -d /a").verdict;
    assert_eq!([verdict("22.05"), verdict("23.02")], [Verdict::Rejected, Verdict::Accepted]);
}
