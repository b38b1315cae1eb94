//! Mollusk, which has messages but no transactions, and keeps a log only when the test asks.

use super::encode::{address, put_length, Address};
use super::state::{Account, Content, Key, State, UPGRADEABLE_LOADER};
use std::{cell::RefCell, collections::BTreeMap};

thread_local!(static CASE: RefCell<String> = const { RefCell::new(String::new()) });

/// While this lives, calls belong to a case of Mollusk's bencher, which is a test of its own.
pub struct Case;

impl Case {
    pub fn enter(names: &[&str]) -> Self {
        CASE.set(format!(" > {}", names.join(" > ")));
        Self
    }
}

impl Drop for Case {
    fn drop(&mut self) {
        CASE.take();
    }
}

pub fn test_name() -> String {
    CASE.with_borrow(|case| super::call::test_name() + case)
}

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

/// Mollusk runs programs from its cache, and their accounts are stubs. This puts the ELF where a
/// loader would look for it. An account that names its programdata stays, as a program may read it.
fn deploy(accounts: &mut BTreeMap<Address, Account>, program: Address, elf: &[u8]) {
    const FIRST_LOADER: Address = address("BPFLoader1111111111111111111111111111111111");
    const LOADER: Address = address("BPFLoader2111111111111111111111111111111111");
    const PROGRAMDATA_HEADER_BYTES: usize = 45;
    let Some(stub) = accounts.get(&program).cloned() else { return };
    let lamports = stub.lamports.max(1);
    let Some(programdata) = stub.programdata() else {
        let owner = if stub.owner == FIRST_LOADER { FIRST_LOADER } else { LOADER };
        let data = Content::of(elf);
        accounts.insert(program, Account { owner, lamports, executable: true, data });
        return;
    };
    let given = accounts.get(&programdata);
    let mut header = given.map_or(vec![3], |given| given.data.bytes.to_vec());
    header.resize(PROGRAMDATA_HEADER_BYTES, 0);
    let data = Content::of(&[&header, elf].concat());
    let lamports = given.map_or(lamports, |given| given.lamports.max(1));
    let owner = UPGRADEABLE_LOADER;
    accounts.insert(programdata, Account { owner, lamports, executable: false, data });
}

pub fn state_before(
    keys: Vec<Key>,
    given: impl Fn(Address) -> Option<Account>,
    elf: impl Fn(Address) -> Option<Vec<u8>>,
    sysvar: impl Fn(Address) -> Option<Content>,
) -> State {
    const SYSVAR: Address = address("Sysvar1111111111111111111111111111111111111");
    let mut accounts = keys.iter().filter_map(|&(key, _)| Some((key, given(key)?))).collect();
    for &(key, _) in &keys {
        elf(key).inspect(|elf| deploy(&mut accounts, key, elf));
    }
    // `Account::default()` is how a test says that there is none.
    accounts.retain(|_, it| it.lamports > 0 || it.owner != [0; 32] || !it.data.bytes.is_empty());
    let mut state = State::before(keys, std::iter::empty(), |key| {
        let as_account = |data| Account { owner: SYSVAR, lamports: 1, executable: false, data };
        accounts.get(&key).cloned().or_else(|| sysvar(key).map(as_account))
    });
    state.members += r#","noFee":true"#;
    state
}

/// Reads the accounts of a `TransactionContext`.
macro_rules! reader {
    ($context:expr) => {
        |key: [u8; 32]| {
            let index = $context.find_index_of_account(&key.into())?;
            Some($crate::cu_record::state::account!($context.accounts().try_borrow(index).ok()?))
        }
    };
}
pub(crate) use reader;

macro_rules! take_state {
    ($call:ident, $mollusk:expr, $message:expr, $context:expr, $sysvars:expr) => {{
        use $crate::cu_record::{mollusk, state};
        let state = $call.state.insert(mollusk::state_before(
            state::keys!($message),
            mollusk::reader!($context),
            |key| $mollusk.program_cache.get_program_elf_bytes(&key.into()),
            |key| $sysvars.sysvar_id_to_buffer(&key.into()).as_deref().map(state::Content::of),
        ));
        let budget = &$mollusk.compute_budget;
        state.set_budget(budget.compute_unit_limit, budget.heap_size);
    }};
}
pub(crate) use take_state;

macro_rules! finish_state {
    ($call:ident, $context:expr, $result:expr) => {
        if let Some(state) = &mut $call.state {
            state.set_return_data($context.get_return_data().1);
            if $result.is_ok() {
                state.set_after($crate::cu_record::mollusk::reader!($context));
            }
        }
    };
}
pub(crate) use finish_state;

/// Starts a `Call` from a `SanitizedMessage`.
macro_rules! begin {
    ($message:expr) => {{
        use $crate::cu_record::{call, mollusk};
        let header = $message.header();
        let header = [
            header.num_required_signatures,
            header.num_readonly_signed_accounts,
            header.num_readonly_unsigned_accounts,
        ];
        let keys = $message.static_account_keys().iter().map(|key| key.as_ref());
        let calls = $message.instructions().iter();
        let calls = calls.map(|it| (it.program_id_index, &it.accounts[..], &it.data[..]));
        call::Call::new(call::Kind::Sent, mollusk::test_name(), mollusk::wire(header, keys, calls))
    }};
}
pub(crate) use begin;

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
    ($call:ident, $log:expr, $result:expr, $units:expr) => {{
        let (shared, before) = $log;
        let whole = shared.replace(before).messages;
        whole.iter().for_each(|line| shared.borrow_mut().log(line));
        $call.traces = $crate::cu_record::trace::take();
        $call.finish($result.as_ref().err(), &whole, $units);
    }};
}
pub(crate) use finish;
