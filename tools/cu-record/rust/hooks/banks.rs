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

macro_rules! simulate {
    ($test:expr, $bank:expr, $transaction:expr) => {{
        use $crate::cu_record::{banks, call};
        let call = call::begin!(Simulated, $test.clone(), $transaction);
        let reply = simulate_transaction($bank, $transaction);
        let details = reply.simulation_details.as_ref().map(|it| (&it.logs[..], it.units_consumed));
        banks::finish(&call, reply.result.as_ref().and_then(|it| it.as_ref().err()), details);
        reply
    }};
}
pub(crate) use simulate;

/// Records a `BanksTransactionResultWithMetadata`, and gives it back.
macro_rules! processed {
    ($call:expr, $reply:ident) => {{
        let details = $reply.metadata.as_ref();
        let details = details.map(|it| (&it.log_messages[..], it.compute_units_consumed));
        $crate::cu_record::banks::finish(&$call, $reply.result.as_ref().err(), details);
        $reply
    }};
}
pub(crate) use processed;
