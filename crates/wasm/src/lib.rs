//! `crates/slurm` and `crates/shell` for the browser. `scripts/wasm` builds it, and `themes/default/forms/engine.js` calls it.
//!
//! Messages are JSON in one buffer: the caller sizes it with [`reserve`], fills it, and calls a function, which puts its
//! reply in the buffer and gives the reply's length. [`load`] comes first.

mod builder;
mod checker;

use std::cell::RefCell;

use serde::{Serialize, de::DeserializeOwned};

type Facts = slurm::published::Facts<shell::modules::Listing>;

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = RefCell::default();
    static FACTS: RefCell<Facts> = RefCell::default();
}

/// Makes the buffer this long, and gives its address.
#[unsafe(no_mangle)]
pub extern "C" fn reserve(length: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| {
        buffer.resize(length, 0);
        buffer.as_mut_ptr()
    })
}

/// Takes a cluster's facts.
#[unsafe(no_mangle)]
pub extern "C" fn load() -> usize {
    exchange(|facts| FACTS.set(facts))
}

/// Answers the job builder's form.
#[unsafe(no_mangle)]
pub extern "C" fn build() -> usize {
    FACTS.with_borrow_mut(|facts| exchange(move |form| builder::answer(facts, &form)))
}

/// Gives the nearest requests to that form's that can be met. It can take far longer than [`build`].
#[unsafe(no_mangle)]
pub extern "C" fn offer() -> usize {
    FACTS.with_borrow_mut(|facts| exchange(|form| builder::offers(facts, &form)))
}

/// Judges a script.
#[unsafe(no_mangle)]
pub extern "C" fn check() -> usize {
    FACTS.with_borrow_mut(|facts| exchange(|form| checker::answer(facts, &form)))
}

/// Gives the nearest script that runs. It can take far longer than [`check`].
#[unsafe(no_mangle)]
pub extern "C" fn mend() -> usize {
    FACTS.with_borrow_mut(|facts| exchange(|form| checker::mended(facts, &form)))
}

/// The reply is `{"Ok": …}`, or `{"Err": …}` for a message that could not be read.
fn exchange<Question: DeserializeOwned, Answer: Serialize>(answer: impl FnOnce(Question) -> Answer) -> usize {
    let reply = serde_json::from_slice(&BUFFER.take()).map(answer).map_err(|error| error.to_string());
    BUFFER.set(serde_json::to_vec(&reply).unwrap_or_default());
    BUFFER.with_borrow(Vec::len)
}
