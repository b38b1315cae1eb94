# The one plan for every implementation of contract.h. Each seed gives another owner, and so
# another bump.
seeds: 8

programs:
  vault: {id: Vau1t11111111111111111111111111111111111111}

accounts:
  owner: {lamports: 10000000000}
  stranger: {lamports: 1000000000}
  savings:
    pda: {program: vault, seeds: [{text: vault}, {key: owner}]}

setup:
  - program_id: vault # Open
    data: "00"
    account: &with_system
      - {pubkey: owner, signer: true, writable: true}
      - {pubkey: savings, writable: true}
      - {pubkey: system}
  - program_id: vault # Deposit
    fields: [{u8: 3}, {u64: 1000000}]
    account: *with_system

instruction:
  - scenario: authorize
    program_id: vault
    data: "01"
    account: [{pubkey: owner, signer: true}, {pubkey: savings}]

  - scenario: counter
    program_id: vault
    data: "02"
    account: [{pubkey: owner, signer: true}, {pubkey: savings, writable: true}]

  - scenario: deposit
    program_id: vault
    fields: [{u8: 3}, {u64: 500000}]
    account: *with_system

  - scenario: withdraw
    program_id: vault
    fields: &withdrawal [{u8: 4}, {u64: 500000}]
    account: &signed [{pubkey: owner, signer: true, writable: true}, {pubkey: savings, writable: true}]

  - scenario: authorize_unsigned
    expected: failure
    program_id: vault
    data: "01"
    account: [{pubkey: owner}, {pubkey: savings}]

  - scenario: withdraw_unsigned
    expected: failure
    program_id: vault
    fields: *withdrawal
    account: [{pubkey: owner, writable: true}, {pubkey: savings, writable: true}]

  - scenario: withdraw_by_stranger
    expected: failure
    program_id: vault
    fields: *withdrawal
    account: [{pubkey: stranger, signer: true, writable: true}, {pubkey: savings, writable: true}]

  - scenario: withdraw_too_much
    expected: failure
    program_id: vault
    fields: [{u8: 4}, {u64: 1000001}]
    account: *signed
