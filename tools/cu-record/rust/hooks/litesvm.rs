//! LiteSVM.

use super::encode::{base58, list};
use std::cell::Cell;

thread_local!(static IN_AIRDROP: Cell<bool> = const { Cell::new(false) });

/// An airdrop is sent as a transaction, but is no sample.
pub fn airdrop<T>(send: impl FnOnce() -> T) -> T {
    IN_AIRDROP.set(true);
    let result = send();
    IN_AIRDROP.set(false);
    result
}

pub fn is_airdrop() -> bool {
    IN_AIRDROP.get()
}

pub fn inner_instruction(program: u8, accounts: &[u8], data: &[u8], depth: u8) -> String {
    let (accounts, data) = (list(accounts.iter().map(u8::to_string)), base58(data));
    format!(
        r#"{{"programIdIndex":{program},"accounts":{accounts},"data":"{data}","stackHeight":{depth}}}"#
    )
}

/// The CPIs of each instruction, which name the calls that log no name.
pub fn inner_instructions<T>(groups: &[Vec<T>], to_json: impl Fn(&T) -> String) -> String {
    let groups = groups.iter().enumerate().filter(|(_, calls)| !calls.is_empty());
    let groups = groups.map(|(index, calls)| {
        format!(r#"{{"index":{index},"instructions":{}}}"#, list(calls.iter().map(&to_json)))
    });
    list(groups)
}

/// Records the whole log, and gives the test what it would have had under its own limit.
macro_rules! finish {
    ($call:ident, $collector:expr, $limit:expr, $result:expr, $units:expr, $inner:expr) => {{
        use $crate::cu_record::{litesvm, trace};
        let whole = $collector.messages;
        $call.traces = trace::take();
        let inner = litesvm::inner_instructions(&$inner, |inner| {
            let (it, depth) = (&inner.instruction, inner.stack_height);
            litesvm::inner_instruction(it.program_id_index, &it.accounts, &it.data, depth)
        });
        $call.inner_instructions = Some(inner);
        if !litesvm::is_airdrop() {
            $call.finish($result.as_ref().err(), &whole, $units);
        }
        let mut limited = LogCollector { bytes_limit: $limit, ..Default::default() };
        whole.iter().for_each(|line| limited.log(line));
        limited.messages
    }};
}
pub(crate) use finish;

macro_rules! take_state {
    ($call:ident, $svm:expr, $transaction:expr) => {{
        use $crate::cu_record::{litesvm, state};
        let read = |key: [u8; 32]| Some(state::account!($svm.accounts.get_account(&key.into())?));
        if !litesvm::is_airdrop() {
            $call.state = Some(state::before!($transaction.message, $svm.compute_budget, read));
        }
    }};
}
pub(crate) use take_state;

/// `$written` are the accounts that LiteSVM is about to store, or that a simulation would have.
macro_rules! finish_state {
    ($call:ident, $svm:expr, $result:expr, $written:expr, $returned:expr) => {
        if let Some(state) = &mut $call.state {
            state.set_return_data(&$returned.data);
            if $result.is_ok() {
                state.set_after(|key| {
                    let written = $written.iter().find(|it| it.0.to_bytes() == key);
                    let written = written.map(|it| it.1.clone());
                    let account = written.or_else(|| $svm.accounts.get_account(&key.into()))?;
                    Some($crate::cu_record::state::account!(account))
                });
            }
        }
    };
}
pub(crate) use finish_state;
