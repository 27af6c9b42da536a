//! Takes the icons and Mermaid out of the crates that carry them, which are then no part of the binary.

mod icons;

use std::path::PathBuf;
use std::{env, fs, io};

/// The SHA-256 digest of `dist/mermaid.min.js` in npm's mermaid 11.16.1.
const MERMAID_DIGEST: &str = "18327bef70d96fb505fe7287d9f6a7362ebf07ff6576ddfaffb1a06f3e1a2954";

/// Finding an icon unpacks its whole block, so blocks are small, at some cost in size.
const BLOCK_BYTES: usize = 8000;

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));

    let mermaid = htmlspec_assets::VENDORED.iter().find(|asset| asset.name() == "mermaid.min.js");
    let mermaid = mermaid.filter(|asset| asset.sha256() == MERMAID_DIGEST).expect("the file that npm has");
    fs::write(out.join("mermaid.min.js"), mermaid.bytes)?;
    println!("cargo::rustc-env=MERMAID_DIGEST={MERMAID_DIGEST}");

    let (mut packed, mut index, mut block) = (Vec::new(), String::new(), String::new());
    let mut icons = icons::all().into_iter().peekable();
    while let Some((name, svg)) = icons.next() {
        block.extend([&name, " ", &svg.replace('\n', " "), "\n"]);
        if block.len() >= BLOCK_BYTES || icons.peek().is_none() {
            let start = packed.len();
            packed.extend(miniz_oxide::deflate::compress_to_vec(std::mem::take(&mut block).as_bytes(), 9));
            index += &format!("({name:?}, {start}..{}),\n", packed.len());
        }
    }
    fs::write(out.join("icons.deflate"), packed)?;
    fs::write(out.join("blocks.rs"), format!("&[\n{index}]"))
}
