//! The encodings of Solana's JSON-RPC. A patch cannot add a dependency, so no crate supplies them.

use super::spool::quoted;

pub fn list(items: impl Iterator<Item = String>) -> String {
    format!("[{}]", items.collect::<Vec<_>>().join(","))
}

/// Whole programs pass through here and tests are not optimised, so the loop calls no function.
pub fn base64(bytes: &[u8]) -> String {
    const DIGITS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let mut text = vec![b'='; bytes.len().div_ceil(3) * 4];
    let (mut from, mut to) = (bytes, &mut text[..]);
    while let ([a, b, c, unread @ ..], [w, x, y, z, unwritten @ ..]) = (from, to) {
        let bits = (*a as usize) << 16 | (*b as usize) << 8 | *c as usize;
        (*w, *x) = (DIGITS[bits >> 18], DIGITS[bits >> 12 & 63]);
        (*y, *z) = (DIGITS[bits >> 6 & 63], DIGITS[bits & 63]);
        (from, to) = (unread, unwritten);
    }
    if !from.is_empty() {
        let last = base64(&[from, &[0; 2]].concat()[..3]);
        text[bytes.len() / 3 * 4..][..=from.len()].copy_from_slice(&last.as_bytes()[..=from.len()]);
    }
    String::from_utf8(text).unwrap_or_default()
}

const BASE58: &[u8] = b"123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz";

pub type Address = [u8; 32];

/// For constants.
pub const fn address(base58: &str) -> Address {
    let (mut address, mut text) = ([0; 32], base58.as_bytes());
    while let [digit, rest @ ..] = text {
        let (mut carry, mut place) = (0, address.len());
        while BASE58[carry] != *digit {
            carry += 1;
        }
        while place > 0 {
            place -= 1;
            carry += 58 * address[place] as usize;
            (address[place], carry) = (carry as u8, carry >> 8);
        }
        text = rest;
    }
    address
}

pub fn base58(bytes: &[u8]) -> String {
    // The work is quadratic and tests are not optimised, so take four bytes and five digits a step.
    const LIMB: u64 = 58u64.pow(5);
    let mut limbs: Vec<u64> = Vec::new();
    for chunk in bytes.chunks(4) {
        let mut carry = chunk.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
        for limb in &mut limbs {
            carry += *limb << (8 * chunk.len());
            (*limb, carry) = (carry % LIMB, carry / LIMB);
        }
        while carry > 0 {
            limbs.push(carry % LIMB);
            carry /= LIMB;
        }
    }
    let digits_of = |limb: u64| (0..5).rev().map(move |place| limb / 58u64.pow(place) % 58);
    let digits = limbs.into_iter().rev().flat_map(digits_of).skip_while(|&digit| digit == 0);
    let zeros = bytes.iter().take_while(|&&byte| byte == 0).map(|_| 0);
    zeros.chain(digits).map(|digit| char::from(BASE58[digit as usize])).collect()
}

/// Appends Solana's compact-u16.
pub fn put_length(wire: &mut Vec<u8>, mut length: usize) {
    while length >= 0x80 {
        wire.push(length as u8 | 0x80);
        length >>= 7;
    }
    wire.push(length as u8);
}

pub fn transaction(signatures: &[impl AsRef<[u8]>], message: &[u8]) -> Vec<u8> {
    const VERSION_1: u8 = 0x81;
    // Without signature checks, transactions may all bear zeros, and would be taken for one.
    let is_signed = signatures.first().is_some_and(|first| first.as_ref() != [0; 64]);
    let kept: Vec<&[u8]> = signatures.iter().filter(|_| is_signed).map(AsRef::as_ref).collect();
    if message.first() == Some(&VERSION_1) {
        return [message, &kept.concat()].concat();
    }
    let mut count = Vec::new();
    put_length(&mut count, kept.len());
    [&count, &kept.concat(), message].concat()
}

/// Turns the `Debug` form of a `TransactionError`, the one form that every version has, into JSON.
pub fn error(debug: &str) -> String {
    if debug.parse::<u64>().is_ok() {
        return debug.into();
    }
    if let Some(text) = debug.strip_prefix('"') {
        return quoted(text.strip_suffix('"').unwrap_or(text));
    }
    if let Some((name, fields)) = debug.strip_suffix(')').and_then(|rest| rest.split_once('(')) {
        let value = match fields.split_once(", ") {
            Some((index, cause)) if name == "InstructionError" => {
                format!("[{},{}]", error(index), error(cause))
            }
            _ => error(fields),
        };
        return format!("{{{}:{value}}}", quoted(name));
    }
    let fields = debug.strip_suffix(" }").and_then(|rest| rest.split_once(" { "));
    match fields.and_then(|(name, field)| Some((name, field.split_once(": ")?))) {
        Some((name, (key, value))) => {
            format!("{{{}:{{{}:{}}}}}", quoted(name), quoted(key), error(value))
        }
        None => quoted(debug),
    }
}
