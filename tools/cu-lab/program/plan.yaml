# One transaction for each primitive of lab.c.
programs:
  # The seeds in lab.c were picked for the bumps that they have at this address.
  lab: {id: Lab1111111111111111111111111111111111111111}

accounts:
  wallet: {lamports: 1000000000}
  state: {owner: lab, fields: [{u64: 42}, {key: wallet}]}

instruction:
  - scenario: check_signer
    data: "00"
    <<: &call
      program_id: lab
      account:
        - {pubkey: wallet, signer: true, writable: true}
        - {pubkey: state, writable: true}
        - {pubkey: system}
  - {<<: *call, data: "01", scenario: check_writable}
  - {<<: *call, data: "02", scenario: check_owner}
  - {<<: *call, data: "03", scenario: check_keys_eq}
  - {<<: *call, data: "04", scenario: load_account}
  - {<<: *call, data: "05", scenario: pda_create}
  - {<<: *call, data: "06", scenario: pda_find_1_try}
  - {<<: *call, data: "07", scenario: pda_find_2_tries}
  - {<<: *call, data: "08", scenario: sha256_32}
  - {<<: *call, data: "09", scenario: sha256_1024}
  - {<<: *call, data: "0a", scenario: keccak256_32}
  - {<<: *call, data: "0b", scenario: memcpy_1024}
  - {<<: *call, data: "0c", scenario: memset_1024}
  - {<<: *call, data: "0d", scenario: memcmp_32}
  - {<<: *call, data: "0e", scenario: log_message}
  - {<<: *call, data: "0f", scenario: log_u64}
  - {<<: *call, data: "10", scenario: log_pubkey}
  - {<<: *call, data: "11", scenario: emit_event_32}
  - {<<: *call, data: "12", scenario: return_data_32}
  - {<<: *call, data: "13", scenario: sysvar_clock}
  - {<<: *call, data: "14", scenario: sysvar_rent}
  - {<<: *call, data: "15", scenario: cpi_system_transfer}
  - {<<: *call, data: "16", scenario: entrypoint_only}
  - {<<: *call, data: "17", scenario: measurement_overhead}
