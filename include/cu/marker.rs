//! Scope markers for Solana programs in Rust. It uses nothing but `core`, so it suits
//! solana-program, Anchor and Pinocchio alike. Copy it to `src/marker.rs`, add `cu-markers = []`
//! under `[features]` in Cargo.toml, and put `#[macro_use] mod marker;` above your other modules.
//!
//! ```ignore
//! cu_scope!("deposit"); // ends with the enclosing block, on `return` and `?` too
//! let price = cu_scope!("oracle", read_price(oracle)?); // covers one expression
//! cu_point!("priced");
//! ```
//!
//! Without the feature, and on any target but BPF, they compile to nothing. A name is a string
//! literal without white space. Each mark is one log line and one `sol_log_compute_units`, about
//! 206 CU in all. Turning them on needs Rust 1.82 or later.
#![allow(unknown_lints, unexpected_cfgs, unused_macros)]

/// Measures the rest of the enclosing block, or else the expression that it is given.
macro_rules! cu_scope {
    ($name:literal) => {
        cu_marker_scope!($name);
    };
    ($name:literal, $work:expr $(,)?) => {{
        cu_marker_scope!($name);
        $work
    }};
}

/// Logs the units that remain here.
macro_rules! cu_point {
    ($name:literal) => {{
        cu_marker_point!($name);
    }};
}

// Two sets of definitions, so that no `cfg` is left in what they expand to.

#[cfg(not(all(feature = "cu-markers", any(target_os = "solana", target_arch = "bpf"))))]
#[macro_use]
mod off {
    macro_rules! cu_marker_scope {
        ($name:literal) => {};
    }

    macro_rules! cu_marker_point {
        ($name:literal) => {};
    }
}

#[cfg(all(feature = "cu-markers", any(target_os = "solana", target_arch = "bpf")))]
#[macro_use]
mod on {
    #[cfg(not(target_feature = "static-syscalls"))]
    macro_rules! cu_marker_syscall {
        ($name:ident = $hash:literal, $($argument:ident: $type:ty),*) => {{
            unsafe extern "C" {
                fn $name($($argument: $type),*);
            }
            // SAFETY: these syscalls only read the text that they are given.
            unsafe { $name($($argument),*) }
        }};
    }

    // sBPF v3 calls a syscall by the murmur3 hash of its name.
    #[cfg(target_feature = "static-syscalls")]
    macro_rules! cu_marker_syscall {
        ($name:ident = $hash:literal, $($argument:ident: $type:ty),*) => {{
            // SAFETY: the number stands for that syscall, which only reads the text that it is given.
            unsafe { ::core::mem::transmute::<usize, extern "C" fn($($type),*)>($hash)($($argument),*) }
        }};
    }

    macro_rules! cu_marker_read {
        () => {
            cu_marker_syscall!(sol_log_compute_units_ = 0x52ba5096,)
        };
    }

    macro_rules! cu_marker_log {
        ($kind:literal, $name:literal) => {{
            let line = ::core::concat!("CU_PROFILER_", $kind, " name=", $name);
            let (text, length) = (line.as_ptr(), line.len() as u64);
            cu_marker_syscall!(sol_log_ = 0x207559bd, text: *const u8, length: u64)
        }};
    }

    // The readings are innermost, so that a scope's own lines are not part of what it measures.
    macro_rules! cu_marker_scope {
        ($name:literal) => {
            let _guard = {
                struct Guard;
                impl ::core::ops::Drop for Guard {
                    #[inline(always)]
                    fn drop(&mut self) {
                        cu_marker_read!();
                        cu_marker_log!("END", $name);
                    }
                }
                cu_marker_log!("BEGIN", $name);
                cu_marker_read!();
                Guard
            };
        };
    }

    macro_rules! cu_marker_point {
        ($name:literal) => {
            cu_marker_log!("POINT", $name);
            cu_marker_read!();
        };
    }
}
