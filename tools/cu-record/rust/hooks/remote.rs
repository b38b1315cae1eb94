//! Keeps keys that can be guessed away from any cluster but a local one.

use std::{io, net::IpAddr};

pub fn is_loopback(host: &str) -> bool {
    let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
    host == "localhost" || address.is_ok_and(|address| address.to_canonical().is_loopback())
}

/// Fails a request that would spend from a seeded key, or fund one, on a remote node.
pub fn check(method: &str, host: &str) -> io::Result<()> {
    let is_seeded =
        super::origin::test_program().is_some() && std::env::var_os("CU_RECORD_SEED").is_some();
    if !is_seeded || !matches!(method, "sendTransaction" | "requestAirdrop") || is_loopback(host) {
        return Ok(());
    }
    let refusal = format!(
        "A transaction to {host} was refused: that node is not on loopback, and seeded keys can be \
         guessed. To test against it, pass --no-seed."
    );
    super::spool::problem(&refusal);
    Err(io::Error::other(format!("cu-record: {refusal}")))
}
