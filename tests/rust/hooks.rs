//! The hooks as one crate, for clippy and for tests of the parts that need no runtime.
//! Each patched crate uses only some of them.
#![allow(dead_code, unused_imports, unused_macros)]

#[path = "../../tools/cu-record/rust/hooks"]
mod cu_record {
    const RUNTIME: &str = "none";
    const PROBLEM: &str = "none";

    pub mod banks;
    pub mod call;
    pub mod encode;
    pub mod litesvm;
    pub mod mollusk;
    pub mod origin;
    pub mod remote;
    pub mod seed;
    pub mod spool;
    pub mod start;
    pub mod state;
    pub mod trace;
    pub mod tracer;
    pub mod unique;
    pub mod unpatched;
}

use cu_record::{encode, remote, spool};

#[test]
fn base64_gives_the_vectors_of_rfc_4648() {
    let encoded = ["", "Zg==", "Zm8=", "Zm9v", "Zm9vYg==", "Zm9vYmE=", "Zm9vYmFy"];
    for (length, text) in encoded.into_iter().enumerate() {
        assert_eq!(encode::base64(&b"foobar"[..length]), text);
    }
}

#[test]
fn base58_agrees_with_long_division() {
    const DIGITS: &[u8] = b"123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz";
    assert_eq!(encode::base58(b"Hello World!"), "2NEpo7TZRRrLZSi2U");
    assert_eq!(encode::base58(&[0; 3]), "111");
    for shift in 0..128 {
        let mut number = u128::MAX >> shift;
        let ours = encode::base58(&number.to_be_bytes());
        let mut expected = String::new();
        while number > 0 {
            expected.insert(0, DIGITS[(number % 58) as usize].into());
            number /= 58;
        }
        assert_eq!(ours, "1".repeat(shift / 8) + &expected);
    }
}

#[test]
fn lengths_are_compact_u16() {
    for (length, bytes) in [(0x7f, &[0x7f][..]), (0x80, &[0x80, 1]), (0x4000, &[0x80, 0x80, 1])] {
        let mut wire = Vec::new();
        encode::put_length(&mut wire, length);
        assert_eq!(wire, bytes);
    }
}

#[test]
fn signatures_come_first_except_in_version_1_and_zeros_are_left_out() {
    assert_eq!(encode::transaction(&[[7; 64]], &[1, 2]), [&[1][..], &[7; 64], &[1, 2]].concat());
    assert_eq!(encode::transaction(&[[7; 64]], &[0x81, 2]), [&[0x81, 2][..], &[7; 64]].concat());
    assert_eq!(encode::transaction(&[[0; 64]], &[1, 2]), [0, 1, 2]);
}

#[test]
fn errors_take_the_form_of_json_rpc() {
    for (debug, json) in [
        ("BlockhashNotFound", r#""BlockhashNotFound""#),
        ("DuplicateInstruction(2)", r#"{"DuplicateInstruction":2}"#),
        ("InstructionError(2, Custom(7))", r#"{"InstructionError":[2,{"Custom":7}]}"#),
        ("InstructionError(0, InvalidSeeds)", r#"{"InstructionError":[0,"InvalidSeeds"]}"#),
        (
            r#"InstructionError(0, BorshIoError("a, b"))"#,
            r#"{"InstructionError":[0,{"BorshIoError":"a, b"}]}"#,
        ),
        (
            "InsufficientFundsForRent { account_index: 1 }",
            r#"{"InsufficientFundsForRent":{"account_index":1}}"#,
        ),
    ] {
        assert_eq!(encode::error(debug), json);
    }
}

#[test]
fn log_text_stays_one_json_string() {
    assert_eq!(spool::quoted("\"é\"\n\\"), r#""\u0022é\u0022\u000a\u005c""#);
}

#[test]
fn an_address_is_read_from_base58() {
    assert_eq!(encode::address("11111111111111111111111111111111"), [0; 32]);
    let budget = "ComputeBudget111111111111111111111111111111";
    assert_eq!(encode::base58(&encode::address(budget)), budget);
}

#[test]
fn only_loopback_is_local() {
    for host in ["localhost", "127.0.0.1", "127.8.9.1", "[::1]", "[::ffff:7f00:1]"] {
        assert!(remote::is_loopback(host), "{host}");
    }
    for host in ["", "127.0.0.1.invalid", "localhost.invalid", "192.0.2.1", "[2001:db8::1]"] {
        assert!(!remote::is_loopback(host), "{host}");
    }
}
