//! Mollusk, which has messages but no transactions, and keeps a log only when the test asks.

use super::encode::put_length;

/// An unsigned legacy transaction. Mollusk's build of solana-message may have no serialiser.
pub fn wire<'a>(
    header: [u8; 3],
    keys: impl ExactSizeIterator<Item = &'a [u8]>,
    instructions: impl ExactSizeIterator<Item = (u8, &'a [u8], &'a [u8])>,
) -> Vec<u8> {
    let mut wire = [&[0], &header[..]].concat();
    put_length(&mut wire, keys.len());
    keys.for_each(|key| wire.extend(key));
    wire.extend([0; 32]); // the blockhash
    put_length(&mut wire, instructions.len());
    for (program, accounts, data) in instructions {
        wire.push(program);
        for bytes in [accounts, data] {
            put_length(&mut wire, bytes.len());
            wire.extend(bytes);
        }
    }
    wire
}

/// Gives the runtime an empty log with no limit, and holds what the test's own log had before.
macro_rules! borrow_log {
    ($logger:expr) => {{
        let shared = $logger.clone().unwrap_or_default();
        let before = shared.replace(LogCollector { bytes_limit: None, ..Default::default() });
        (shared, before)
    }};
}
pub(crate) use borrow_log;

/// Records the call, and leaves the test's log as the runtime would have.
macro_rules! finish {
    ($log:expr, $message:expr, $result:expr, $units:expr) => {{
        use $crate::cu_record::{call, mollusk, trace};
        let (shared, before) = $log;
        let whole = shared.replace(before).messages;
        whole.iter().for_each(|line| shared.borrow_mut().log(line));

        let header = $message.header();
        let header = [
            header.num_required_signatures,
            header.num_readonly_signed_accounts,
            header.num_readonly_unsigned_accounts,
        ];
        let keys = $message.static_account_keys().iter().map(|key| key.as_ref());
        let calls = $message.instructions().iter();
        let calls = calls.map(|it| (it.program_id_index, &it.accounts[..], &it.data[..]));
        let wire = mollusk::wire(header, keys, calls);
        let mut call = call::Call::new(call::Kind::Sent, call::test_name(), wire);
        call.traces = trace::take();
        call.finish($result.as_ref().err(), &whole, $units);
    }};
}
pub(crate) use finish;
