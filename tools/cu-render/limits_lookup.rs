/// One of cu-tools' names, or a real instruction's program address and data.
#[allow(dead_code)]
#[derive(Clone, Copy, Debug)]
pub enum InstructionRef<'a> {
    Name(&'a str),
    Call(&'a [u8], &'a [u8]),
}

/// A legacy message counts as `V0`.
#[allow(dead_code)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MessageVersion {
    V0,
    V1,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TransactionLimits {
    pub units: u32,
    /// `None` when it is not known. Version 1 needs one, and then gets the runtime's ceiling.
    pub loaded_accounts_data_size: Option<u32>,
    /// `None` when the default heap is enough.
    pub heap_bytes: Option<u32>,
}

const MAX_UNITS: u32 = 1_400_000;
const MAX_DATA_BYTES: u32 = 64 * 1024 * 1024;
const BUDGET_INSTRUCTION_UNITS: u32 = 150;
const HEAP_PAGE_BYTES: u32 = 32 * 1024;
const HEAP_PAGE_UNITS: u32 = 8;

/// `budget_units` is the part of `units` for Compute Budget instructions. A size of 0 is absent.
#[derive(Default)]
struct Needs {
    units: u32,
    budget_units: u32,
    data_bytes: u32,
    heap_bytes: u32,
}

impl<'a> InstructionRef<'a> {
    fn is_of(self, address: &[u8]) -> bool {
        matches!(self, Self::Call(program, _) if program == address)
    }

    fn name(self) -> Option<&'a str> {
        let data = match self {
            Self::Name(name) => return Some(name),
            Self::Call(_, data) => data,
        };
        let mut found = DISCRIMINATORS.iter().filter(|(_, address, start)| {
            let padded = data.iter().chain(core::iter::repeat(&0));
            self.is_of(address) && padded.take(start.len()).eq(start.iter())
        });
        let first = found.next()?;
        found.next().is_none().then_some(first.0)
    }
}

fn measured<'a>(names: impl Iterator<Item = Option<&'a str>> + Clone) -> Option<Needs> {
    let mut rows = COMPUTE_UNIT_LIMITS.iter().zip(SIZES);
    let (&(_, units), &(budget_units, data_bytes, heap_bytes)) =
        rows.find(|(row, _)| names.clone().eq(row.0.iter().copied().map(Some)))?;
    Some(Needs {
        units,
        budget_units,
        data_bytes,
        heap_bytes,
    })
}

fn sum_of_own_limits<'a>(names: impl Iterator<Item = Option<&'a str>>) -> Option<Needs> {
    let mut names = names.peekable();
    names.peek()?;
    let mut sum = Needs::default();
    let mut all_calls = 0;
    let mut has_sizes = true;
    for name in names {
        let &(_, units, calls, data_bytes, heap_bytes) =
            OWN_LIMITS.iter().find(|row| Some(row.0) == name)?;
        sum.units = MAX_UNITS.min(sum.units + units);
        sum.data_bytes = MAX_DATA_BYTES.min(sum.data_bytes + data_bytes);
        sum.heap_bytes = sum.heap_bytes.max(heap_bytes);
        all_calls += calls;
        has_sizes &= data_bytes > 0;
    }
    sum.units += all_calls * HEAP_PAGE_UNITS * (sum.heap_bytes.saturating_sub(1) / HEAP_PAGE_BYTES);
    sum.data_bytes *= u32::from(has_sizes);
    Some(sum)
}

fn with_budget(needs: Needs, version: MessageVersion, listed: u32) -> TransactionLimits {
    let advised = 2 + u32::from(needs.data_bytes > 0) + u32::from(needs.heap_bytes > 0);
    let (least, unknown_size) = match version {
        MessageVersion::V0 => (
            needs.budget_units.max(advised * BUDGET_INSTRUCTION_UNITS),
            None,
        ),
        MessageVersion::V1 => (0, Some(MAX_DATA_BYTES)),
    };
    let budget_units = least.max(listed * BUDGET_INSTRUCTION_UNITS);
    let present = |bytes| (bytes > 0).then_some(bytes);
    TransactionLimits {
        units: MAX_UNITS.min(needs.units - needs.budget_units + budget_units),
        loaded_accounts_data_size: present(needs.data_bytes).or(unknown_size),
        heap_bytes: present(needs.heap_bytes),
    }
}

/// What to request for these instructions in this order, or `None` if one of them is not known.
/// Under `V0`, `units` covers an instruction for each figure, and SetComputeUnitPrice.
#[allow(dead_code)]
pub fn transaction_limits(
    instructions: &[InstructionRef<'_>],
    version: MessageVersion,
) -> Option<TransactionLimits> {
    let is_budget = |call: &&InstructionRef<'_>| call.is_of(COMPUTE_BUDGET_PROGRAM);
    let names = instructions
        .iter()
        .filter(|call| !is_budget(call) && !PRECOMPILES.iter().any(|address| call.is_of(address)))
        .map(|call| call.name());
    let needs = measured(names.clone()).or_else(|| sum_of_own_limits(names))?;
    let listed = instructions.iter().filter(is_budget).count();
    Some(with_budget(needs, version, listed as u32))
}

/// The compute limit alone, by names: for the version that the tests sent, or else for `V0`.
#[allow(dead_code)]
pub fn compute_unit_limit(instructions: &[&str]) -> Option<u32> {
    let names = instructions.iter().copied().map(Some);
    match measured(names.clone()) {
        Some(needs) => Some(needs.units),
        None => Some(with_budget(sum_of_own_limits(names)?, MessageVersion::V0, 0).units),
    }
}
