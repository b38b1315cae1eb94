//! Random bytes that depend only on the seed and the test. They are not secret.
extern crate std;

use super::origin::{self, hash, mix, Origin};
use std::{mem::MaybeUninit, sync::OnceLock};

/// The seed and the test of this thread. None means that its bytes stay random.
pub fn current() -> Option<(u64, Origin)> {
    static SEED: OnceLock<Option<u64>> = OnceLock::new();
    let seed = *SEED.get_or_init(|| Some(hash(0, &std::env::var("CU_RECORD_SEED").ok()?)));
    Some((seed?, origin::current()?))
}

/// A crate that draws once in a process, such as ahash, does so in whichever test comes first.
/// Counting each length apart keeps it from moving that test's keys.
fn bytes(source: &str, length: usize) -> Option<impl Iterator<Item = u8>> {
    let (seed, origin) = current()?;
    let key = mix(seed, origin.stream.draw(hash(length as u64, source)));
    Some((0..).flat_map(move |index| mix(key, index).to_le_bytes()))
}

pub fn fill(source: &str, to: &mut [u8]) -> Option<()> {
    bytes(source, to.len())?.zip(to).for_each(|(byte, place)| *place = byte);
    Some(())
}

pub fn fill_uninit(source: &str, to: &mut [MaybeUninit<u8>]) -> Option<()> {
    bytes(source, to.len())?.zip(to).for_each(|(byte, place)| *place = MaybeUninit::new(byte));
    Some(())
}

pub fn secret_key() -> Option<[u8; 32]> {
    let mut key = [0; 32];
    fill("keypair", &mut key)?;
    Some(key)
}
