//! The encodings of Solana's JSON-RPC. A patch cannot add a dependency, so no crate supplies them.

use super::spool::quoted;

pub fn list(items: impl Iterator<Item = String>) -> String {
    format!("[{}]", items.collect::<Vec<_>>().join(","))
}

pub fn base64(bytes: &[u8]) -> String {
    const DIGITS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let mut text = String::with_capacity(bytes.len() * 4 / 3 + 3);
    for chunk in bytes.chunks(3) {
        let mut word = [0; 4];
        word[1..=chunk.len()].copy_from_slice(chunk);
        let bits = u32::from_be_bytes(word) as usize;
        for place in 0..4 {
            let digit = DIGITS[(bits >> (18 - 6 * place)) & 63];
            text.push(if place <= chunk.len() { digit.into() } else { '=' });
        }
    }
    text
}

pub fn base58(bytes: &[u8]) -> String {
    const DIGITS: &[u8] = b"123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz";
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
    zeros.chain(digits).map(|digit| char::from(DIGITS[digit as usize])).collect()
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
