//! solana-program-test, through the server that its `BanksClient` talks to.

use super::call::Call;
use std::fmt::Debug;

/// A native program is announced twice: by the runtime, and by `processor!`.
fn native_program(logs: &[String]) -> Option<&str> {
    let pair = logs.windows(2).find(|pair| pair[0] == pair[1] && pair[0].contains(" invoke ["))?;
    let (program, _) = pair[0].strip_prefix("Program ")?.split_once(" invoke [")?;
    program.bytes().all(|byte| byte.is_ascii_alphanumeric()).then_some(program)
}

/// `details` are the log and the units, which a transaction that never ran does not have.
pub fn finish(call: &Call, error: Option<&impl Debug>, details: Option<(&[String], u64)>) {
    let (logs, units) = details.unwrap_or_default();
    let Some(program) = native_program(logs) else { return call.finish(error, logs, units) };
    super::spool::problem(&format!(
        "Program {program} ran natively under processor!, where no compute units are counted. Run \
         `cargo test-sbf`, or set SBF_OUT_DIR to the folder that holds its .so file."
    ));
    call.lose("a program ran natively under processor!");
}

/// Reads the accounts of a `Bank`. Version 2.2 does not depend on the crate of `ReadableAccount`.
macro_rules! reader {
    ($bank:expr) => {
        |key: [u8; 32]| {
            use $crate::cu_record::state;
            let Account { owner, lamports, executable, data, .. } =
                $bank.get_account(&key.into())?.into();
            let (owner, data) = (owner.to_bytes(), state::Content::of(&data));
            Some(state::Account { owner, lamports, executable, data })
        }
    };
}
pub(crate) use reader;

macro_rules! begin {
    ($kind:ident, $test:expr, $bank:expr, $transaction:expr) => {{
        use $crate::cu_record::{banks, call, state};
        let mut call = call::begin!($kind, $test.clone(), $transaction);
        #[cfg(cu_state)]
        {
            let (budget, read) = ($bank.compute_budget(), banks::reader!($bank));
            call.state = Some(state::before!($transaction.message, budget, read));
        }
        call
    }};
}
pub(crate) use begin;

macro_rules! simulate {
    ($test:expr, $bank:expr, $transaction:expr) => {{
        use $crate::cu_record::banks;
        let (bank, transaction) = ($bank, $transaction);
        let mut call = banks::begin!(Simulated, $test, bank, transaction);
        let reply = simulate_transaction(bank, transaction);
        let details = reply.simulation_details.as_ref();
        #[cfg(cu_state)]
        if let (Some(state), Some(details)) = (&mut call.state, details) {
            details.return_data.iter().for_each(|it| state.set_return_data(&it.data));
        }
        let details = details.map(|it| (&it.logs[..], it.units_consumed));
        banks::finish(&call, reply.result.as_ref().and_then(|it| it.as_ref().err()), details);
        reply
    }};
}
pub(crate) use simulate;

/// Records a `BanksTransactionResultWithMetadata`, and gives it back.
macro_rules! processed {
    ($call:ident, $bank:expr, $reply:ident) => {{
        let details = $reply.metadata.as_ref();
        #[cfg(cu_state)]
        if let (Some(state), Some(details)) = (&mut $call.state, details) {
            details.return_data.iter().for_each(|it| state.set_return_data(&it.data));
            if $reply.result.is_ok() {
                state.set_after($crate::cu_record::banks::reader!($bank));
            }
        }
        let details = details.map(|it| (&it.log_messages[..], it.compute_units_consumed));
        $crate::cu_record::banks::finish(&$call, $reply.result.as_ref().err(), details);
        $reply
    }};
}
pub(crate) use processed;
