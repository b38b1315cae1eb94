//! The accounts that a transaction finds and leaves, from which it can be replayed.

use super::encode::{address, base64, list, Address};
use super::spool;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

pub const UPGRADEABLE_LOADER: Address = address("BPFLoaderUpgradeab1e11111111111111111111111");
/// The runtime builds this one for each transaction.
const INSTRUCTIONS: Address = address("Sysvar1nstructions1111111111111111111111111");
/// A syscall can read these though they are not among the keys.
const SYSVARS: [Address; 8] = [
    address("SysvarC1ock11111111111111111111111111111111"),
    address("SysvarEpochRewards1111111111111111111111111"),
    address("SysvarEpochSchedu1e111111111111111111111111"),
    address("SysvarLastRestartS1ot1111111111111111111111"),
    address("SysvarRecentB1ockHashes11111111111111111111"),
    address("SysvarRent111111111111111111111111111111111"),
    address("SysvarS1otHashes111111111111111111111111111"),
    address("SysvarStakeHistory1111111111111111111111111"),
];

/// Bytes that the spool has under a number. The empty ones are 0.
#[derive(Clone, Default)]
pub struct Content {
    number: u64,
    pub bytes: Arc<Vec<u8>>,
}

/// The latest contents of each length. A program's length is its own, so no small account
/// pushes it out.
struct Written {
    by_length: BTreeMap<usize, Vec<Content>>,
    bytes: usize,
    count: u64,
}

impl Content {
    pub fn of(bytes: &[u8]) -> Self {
        const MAX_OF_ONE_LENGTH: usize = 16;
        const MAX_BYTES: usize = 128 << 20;
        static WRITTEN: Mutex<Written> =
            Mutex::new(Written { by_length: BTreeMap::new(), bytes: 0, count: 0 });
        if bytes.is_empty() {
            return Self::default();
        }
        // Held while the line is written, so that no other thread uses its number before it.
        let written = &mut *WRITTEN.lock().unwrap_or_else(PoisonError::into_inner);
        if written.bytes > MAX_BYTES {
            (written.by_length, written.bytes) = Default::default();
        }
        let alike = written.by_length.entry(bytes.len()).or_default();
        let content = match alike.iter().rposition(|known| known.bytes[..] == *bytes) {
            Some(index) => alike.remove(index),
            None => {
                if alike.len() == MAX_OF_ONE_LENGTH {
                    written.bytes -= alike.remove(0).bytes.len();
                }
                written.bytes += bytes.len();
                written.count += 1;
                let number = written.count;
                spool::write(format!(r#"{{"content":{number},"data":"{}"}}"#, base64(bytes)));
                Self { number, bytes: Arc::new(bytes.to_vec()) }
            }
        };
        alike.push(content.clone());
        content
    }
}

#[derive(Clone)]
pub struct Account {
    pub owner: Address,
    pub lamports: u64,
    pub executable: bool,
    pub data: Content,
}

impl Account {
    /// Where an upgradeable program keeps its ELF.
    pub fn programdata(&self) -> Option<Address> {
        let address = self.data.bytes.strip_prefix(&2u32.to_le_bytes())?.first_chunk()?;
        (self.owner == UPGRADEABLE_LOADER).then_some(*address)
    }
}

/// Makes an `Account` from a `ReadableAccount`.
macro_rules! account {
    ($account:expr) => {{
        use solana_account::ReadableAccount;
        let it = $account;
        $crate::cu_record::state::Account {
            owner: it.owner().to_bytes(),
            lamports: it.lamports(),
            executable: it.executable(),
            data: $crate::cu_record::state::Content::of(it.data()),
        }
    }};
}
pub(crate) use account;

fn entry(address: &Address, account: Option<&Account>) -> String {
    let address = base64(address);
    let Some(Account { owner, lamports, executable, data }) = account else {
        return format!(r#"["{address}"]"#);
    };
    format!(r#"["{address}","{}","{lamports}",{executable},{}]"#, base64(owner), data.number)
}

/// An address, and whether the transaction may write to it.
pub type Key = (Address, bool);

/// A lookup table, and the indexes of the writable and of the read-only addresses taken from it.
pub type Lookup<'a> = (Address, &'a [u8], &'a [u8]);

/// The static keys of a message of any type.
macro_rules! keys {
    ($message:expr) => {{
        let (header, keys) = ($message.header(), $message.static_account_keys());
        let signers = usize::from(header.num_required_signatures);
        let keys = keys.iter().enumerate().map(|(index, key)| {
            let (end, read_only) = match index < signers {
                true => (signers, header.num_readonly_signed_accounts),
                false => (keys.len(), header.num_readonly_unsigned_accounts),
            };
            (key.to_bytes(), index + usize::from(read_only) < end)
        });
        keys.collect::<Vec<_>>()
    }};
}
pub(crate) use keys;

/// The state before a `VersionedMessage`, under the runtime's own `ComputeBudget` if it has one.
macro_rules! before {
    ($message:expr, $budget:expr, $read:expr) => {{
        use $crate::cu_record::state;
        let lookups = $message.address_table_lookups().unwrap_or_default().iter().map(|it| {
            (it.account_key.to_bytes(), &it.writable_indexes[..], &it.readonly_indexes[..])
        });
        let mut state = state::State::before(state::keys!($message), lookups, $read);
        if let Some(budget) = &$budget {
            state.set_budget(budget.compute_unit_limit, budget.heap_size);
        }
        state
    }};
}
pub(crate) use before;

pub struct State {
    /// Of a JSON object.
    pub members: String,
    writable: Vec<Address>,
}

impl State {
    pub fn before<'a>(
        mut keys: Vec<Key>,
        lookups: impl Iterator<Item = Lookup<'a>>,
        read: impl Fn(Address) -> Option<Account>,
    ) -> Self {
        const TABLE_HEADER_BYTES: usize = 56;
        for (table, writable, read_only) in lookups {
            let bytes = read(table).map(|table| table.data.bytes).unwrap_or_default();
            let at = |&index: &u8| {
                bytes.get(TABLE_HEADER_BYTES + 32 * usize::from(index)..)?.first_chunk().copied()
            };
            keys.extend(writable.iter().filter_map(at).map(|address| (address, true)));
            keys.extend(read_only.iter().filter_map(at).map(|address| (address, false)));
            keys.push((table, false));
        }
        keys.extend(SYSVARS.map(|address| (address, false)));

        let (mut accounts, mut writable) = (BTreeMap::new(), Vec::new());
        while let Some((address, is_writable)) = keys.pop() {
            if address == INSTRUCTIONS {
                continue;
            }
            let account = accounts.entry(address).or_insert_with(|| {
                let account = read(address)?;
                keys.extend(account.programdata().map(|address| (address, false)));
                Some(account)
            });
            if is_writable && !account.as_ref().is_some_and(|account| account.executable) {
                writable.push(address);
            }
        }
        let before = list(accounts.iter().map(|(address, it)| entry(address, it.as_ref())));
        Self { members: format!(r#""before":{before}"#), writable }
    }

    pub fn set_budget(&mut self, units: u64, heap_bytes: u32) {
        self.members += &format!(r#","computeLimit":{units},"heapBytes":{heap_bytes}"#);
    }

    pub fn set_return_data(&mut self, bytes: &[u8]) {
        if !bytes.is_empty() {
            self.members += &format!(r#","returnData":"{}""#, base64(bytes));
        }
    }

    /// For a transaction that succeeded. An account that it left with no lamports is gone.
    pub fn set_after(&mut self, read: impl Fn(Address) -> Option<Account>) {
        let left = |address: &Address| read(*address).filter(|account| account.lamports > 0);
        let after = list(self.writable.iter().map(|it| entry(it, left(it).as_ref())));
        self.members += &format!(r#","after":{after}"#);
    }
}
