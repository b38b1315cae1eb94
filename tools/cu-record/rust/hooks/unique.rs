//! `new_unique`, which is not random: it counts, with one counter for the whole process.
extern crate std;

use super::{origin, seed};
use std::sync::{atomic::Ordering, OnceLock};
use std::{env, vec::Vec};

fn runs_one_test() -> Option<bool> {
    if !origin::test_program()?.has_libtest || env::var_os("NEXTEST").is_some() {
        return Some(true);
    }
    let mut arguments: Vec<_> = env::args_os().skip(1).collect();
    let mut count = origin::list_tests(&arguments)?.len();
    // The list has ignored tests in it, whether or not they run.
    if !arguments.iter().any(|word| word == "--ignored" || word == "--include-ignored") {
        arguments.insert(0, "--ignored".into());
        count = count.checked_sub(origin::list_tests(&arguments)?.len())?;
    }
    Some(count == 1)
}

/// None leaves it to the crate, whose values repeat when one test has the counter to itself.
///
/// Tests that share a process get a count each, so that addresses still rise, and then bytes that
/// differ between tests, since they may also share a key or a ledger.
pub fn address() -> Option<[u8; 32]> {
    static IS_ALONE: OnceLock<bool> = OnceLock::new();
    let (_, origin) = seed::current()?;
    if *IS_ALONE.get_or_init(|| runs_one_test() == Some(true)) {
        return None;
    }
    let mut address = [0; 32];
    seed::fill("address", &mut address)?;
    let count = origin.test.unique_addresses.fetch_add(1, Ordering::Relaxed) + 1;
    address[..4].copy_from_slice(&count.to_be_bytes());
    Some(address)
}
