//! From solana-sbpf 0.26, tracing is a cargo feature. This decides it at run time, so that one
//! build serves runs with and without `--profile`.

use std::{env, sync::OnceLock};

pub fn is_on() -> bool {
    static IS_ON: OnceLock<bool> = OnceLock::new();
    cfg!(feature = "tracer") || *IS_ON.get_or_init(|| env::var_os("CU_TRACE_QUEUE").is_some())
}
