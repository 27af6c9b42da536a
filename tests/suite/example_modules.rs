//! `module` and `ml` in examples, marked as in `example_checks`.

use crate::example_checks::{OAK, OAK_FILE, assert_blocks, assert_marked};
use crate::harness::TestBook;

#[test]
fn modules_are_held_against_the_list() {
    assert_blocks(
        "bash",
        &[
            "module load cuda gcc/12 devel/R/4.3.1-foss cuda/<version> $MINE\nml -gcc cuda/default\nml av gcc/9\nmodule load gcc/X.Y",
            "ml ⟦module/unknown-version⟧gcc/9.1 ⟦?module/unknown-name⟧CUDA/12.4.1 ⟦module/unknown-version⟧devel/R/4.3.1-intel",
            "module swap gcc ⟦module/unknown-version⟧gcc/9\nmodule ⟦module/unknown-command⟧laod gcc",
            "module use ~/modules\nmodule load mine/1.0 gcc/15",
            "module load ⟦?module/prerequisite⟧openmpi",
            "module purge\nmodule load gcc ⟦module/prerequisite⟧openmpi/4.1.6",
            "module load gcc/11.4.0\n```\n\n```bash\nmodule load openmpi",
            "ml -t av gcc\nml -r spider '^gcc'\nml available\nml purge\nml gcc/11.4.0 openmpi -gcc",
        ],
    );
}

#[test]
fn sticky_modules_outlast_a_purge_that_is_not_forced() {
    assert_marked(
        &TestBook::new().file(OAK_FILE, format!("{OAK}  StdEnv: {{sticky: true}}\n")),
        &[
            "```sh\nmodule purge\nmodule load ⟦?module/prerequisite⟧openmpi\n```",
            "```sh\nmodule --force purge\nmodule load ⟦module/prerequisite⟧openmpi\n```",
        ],
    );
}

#[test]
fn every_way_to_spell_a_command_is_read() {
    assert_blocks(
        "bash",
        &[
            "module -w 80 load gcc/12.3.0.lua\nmodule load --tag sticky gcc@11 cuda @12.4 gcc/latest gcc@11:12",
            "module lo ⟦module/unknown-version⟧gcc/9\nmodule sw ⟦module/unknown-version⟧gcc/9\nml cat\nml spi gcc",
            "#!/bin/bash\nmodule ⟦module/unknown-command⟧install gcc\nmodule ⟦module/unknown-command⟧gcc\nmodule $DO gcc",
            "module solver\n  use grid\nend module",
        ],
    );
}

#[test]
fn lmod_lacks_the_version_forms_of_environment_modules() {
    assert_marked(
        &TestBook::new().file(OAK_FILE, format!("module_system: lmod\n{OAK}")),
        &["```sh\nml ⟦module/unknown-version⟧gcc@11.4.0 ⟦module/unknown-version⟧gcc/latest gcc/default gcc/11\n```"],
    );
}

#[test]
fn a_missing_prerequisite_is_an_error_only_if_nothing_can_have_loaded_it() {
    assert_blocks(
        "bash",
        &[
            "module purge\nmodule load ⟦module/prerequisite⟧openmpi",
            "module load gcc/12 ⟦module/prerequisite⟧openmpi",
            "module purge\nmodule load devel/R ⟦?module/prerequisite⟧openmpi",
            "module purge\nmodule try-load gcc/11.4.0\nmodule load openmpi",
            "module purge\nmodule load gcc/11\nmodule unload gcc/12\nmodule load openmpi",
            "module load gcc/12\nmodule restore mine\nmodule load openmpi",
        ],
    );
}
