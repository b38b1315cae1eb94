#include "anchor_error.h"

#include "base/codec.h"
#include "base/number.h"
#include "model/solana.h"

typedef struct FrameworkError {
    uint64_t code;
    const char *name;
    const char *constraint; /* as it is written in #[account(...)] */
} FrameworkError;

/* The numbers of Anchor's lang/src/error.rs. */
static const FrameworkError framework_errors[] = {
    {100, "InstructionMissing", NULL},
    {101, "InstructionFallbackNotFound", NULL},
    {102, "InstructionDidNotDeserialize", NULL},
    {103, "InstructionDidNotSerialize", NULL},
    {1000, "IdlInstructionStub", NULL},
    {1001, "IdlInstructionInvalidProgram", NULL},
    {1002, "IdlAccountNotEmpty", NULL},
    {1500, "EventInstructionStub", NULL},
    {2000, "ConstraintMut", "mut"},
    {2001, "ConstraintHasOne", "has_one"},
    {2002, "ConstraintSigner", "signer"},
    {2003, "ConstraintRaw", "constraint"},
    {2004, "ConstraintOwner", "owner"},
    {2005, "ConstraintRentExempt", "rent_exempt"},
    {2006, "ConstraintSeeds", "seeds"},
    {2007, "ConstraintExecutable", "executable"},
    {2008, "ConstraintState", "state"},
    {2009, "ConstraintAssociated", "associated_token"},
    {2010, "ConstraintAssociatedInit", "associated_token"},
    {2011, "ConstraintClose", "close"},
    {2012, "ConstraintAddress", "address"},
    {2013, "ConstraintZero", "zero"},
    {2014, "ConstraintTokenMint", "token::mint"},
    {2015, "ConstraintTokenOwner", "token::authority"},
    {2016, "ConstraintMintMintAuthority", "mint::authority"},
    {2017, "ConstraintMintFreezeAuthority", "mint::freeze_authority"},
    {2018, "ConstraintMintDecimals", "mint::decimals"},
    {2019, "ConstraintSpace", "space"},
    {2020, "ConstraintAccountIsNone", NULL},
    {2021, "ConstraintTokenTokenProgram", "token::token_program"},
    {2022, "ConstraintMintTokenProgram", "mint::token_program"},
    {2023, "ConstraintAssociatedTokenTokenProgram", "associated_token::token_program"},
    {2024, "ConstraintMintGroupPointerExtension", "extensions::group_pointer"},
    {2025, "ConstraintMintGroupPointerExtensionAuthority", "extensions::group_pointer::authority"},
    {2026, "ConstraintMintGroupPointerExtensionGroupAddress",
     "extensions::group_pointer::group_address"},
    {2027, "ConstraintMintGroupMemberPointerExtension", "extensions::group_member_pointer"},
    {2028, "ConstraintMintGroupMemberPointerExtensionAuthority",
     "extensions::group_member_pointer::authority"},
    {2029, "ConstraintMintGroupMemberPointerExtensionMemberAddress",
     "extensions::group_member_pointer::member_address"},
    {2030, "ConstraintMintMetadataPointerExtension", "extensions::metadata_pointer"},
    {2031, "ConstraintMintMetadataPointerExtensionAuthority",
     "extensions::metadata_pointer::authority"},
    {2032, "ConstraintMintMetadataPointerExtensionMetadataAddress",
     "extensions::metadata_pointer::metadata_address"},
    {2033, "ConstraintMintCloseAuthorityExtension", "extensions::close_authority"},
    {2034, "ConstraintMintCloseAuthorityExtensionAuthority",
     "extensions::close_authority::authority"},
    {2035, "ConstraintMintPermanentDelegateExtension", "extensions::permanent_delegate"},
    {2036, "ConstraintMintPermanentDelegateExtensionDelegate",
     "extensions::permanent_delegate::delegate"},
    {2037, "ConstraintMintTransferHookExtension", "extensions::transfer_hook"},
    {2038, "ConstraintMintTransferHookExtensionAuthority", "extensions::transfer_hook::authority"},
    {2039, "ConstraintMintTransferHookExtensionProgramId", "extensions::transfer_hook::program_id"},
    {2040, "ConstraintDuplicateMutableAccount", "dup"},
    {2041, "AccountAlreadyMigrated", NULL},
    {2042, "AccountNotMigrated", NULL},
    {2043, "ConstraintMintPausableExtension", "extensions::pausable"},
    {2044, "ConstraintMintPausableAuthority", "extensions::pausable::authority"},
    {2500, "RequireViolated", NULL},
    {2501, "RequireEqViolated", NULL},
    {2502, "RequireKeysEqViolated", NULL},
    {2503, "RequireNeqViolated", NULL},
    {2504, "RequireKeysNeqViolated", NULL},
    {2505, "RequireGtViolated", NULL},
    {2506, "RequireGteViolated", NULL},
    {3000, "AccountDiscriminatorAlreadySet", NULL},
    {3001, "AccountDiscriminatorNotFound", NULL},
    {3002, "AccountDiscriminatorMismatch", NULL},
    {3003, "AccountDidNotDeserialize", NULL},
    {3004, "AccountDidNotSerialize", NULL},
    {3005, "AccountNotEnoughKeys", NULL},
    {3006, "AccountNotMutable", NULL},
    {3007, "AccountOwnedByWrongProgram", NULL},
    {3008, "InvalidProgramId", NULL},
    {3009, "InvalidProgramExecutable", NULL},
    {3010, "AccountNotSigner", NULL},
    {3011, "AccountNotSystemOwned", NULL},
    {3012, "AccountNotInitialized", NULL},
    {3013, "AccountNotProgramData", NULL},
    {3014, "AccountNotAssociatedTokenAccount", NULL},
    {3015, "AccountSysvarMismatch", NULL},
    {3016, "AccountReallocExceedsLimit", NULL},
    {3017, "AccountDuplicateReallocs", NULL},
    {4100, "DeclaredProgramIdMismatch", NULL},
    {4101, "TryingToInitPayerAsProgramAccount", NULL},
    {4102, "InvalidNumericConversion", NULL},
    {5000, "Deprecated", NULL},
};

CuNamedError cu_anchor_framework_error(uint64_t code) {
    CuNamedError error = {.code = cu_count(code)};
    for (size_t i = 0; i < CU_LENGTH(framework_errors); i++)
        if (framework_errors[i].code == code) {
            error.name = cu_text(framework_errors[i].name);
            error.constraint = cu_text(framework_errors[i].constraint);
        }
    return error;
}

CuCount cu_custom_error_code(CuText error) {
    enum { MOST_DIGITS = 8 };
    if (!cu_take(&error, "custom program error: 0x") || !error.length || error.length > MOST_DIGITS)
        return (CuCount){0};
    uint64_t code = 0;
    for (size_t i = 0; i < error.length; i++) {
        int digit = cu_hex_digit(error.data[i]);
        if (digit < 0)
            return (CuCount){0};
        code = code * 16 + (unsigned)digit;
    }
    return cu_count(code);
}

/* Removes all up to and including `label`, and gives what stood before it. */
static bool take_through(CuText *text, const char *label, CuText *before) {
    const char *found = cu_find(*text, cu_text(label));
    if (!found)
        return false;
    *before = cu_span(text->data, found);
    *text = cu_span(found + strlen(label), cu_end(*text));
    return true;
}

static bool parse_line(CuText line, CuNamedError *error) {
    CuText origin = {0};
    if (!cu_take(&line, CU_MESSAGE_PREFIX) ||
        !(cu_take(&line, "AnchorError ") || cu_take(&line, "ProgramError ")) ||
        !take_through(&line, ". Error Code: ", &origin) ||
        !take_through(&line, ". Error Number: ", &error->name) ||
        !cu_take_count(&line, &error->code.value) || !cu_take(&line, ". Error Message: "))
        return false;
    if (cu_take(&origin, "caused by account: "))
        error->account = origin;
    else if (!cu_is(origin, "occurred") && !cu_starts(origin, "thrown in "))
        return false;
    cu_take_suffix(&line, ".");
    error->message = line;
    /* A built-in ProgramError is numbered in the upper 32 bits, and is no custom code. */
    error->code = error->code.value <= UINT32_MAX ? cu_count(error->code.value) : (CuCount){0};
    CuNamedError framework = cu_anchor_framework_error(error->code.value);
    if (cu_equal(framework.name, error->name))
        error->constraint = framework.constraint;
    /* `Custom(6000)` says nothing that the code does not, and an IDL may know its name. */
    return error->name.length && !cu_starts(error->name, "Custom(");
}

void cu_read_anchor_error(CuArena *arena, CuFrame *frame) {
    for (size_t i = frame->logs.count; i-- > 0;) {
        CuNamedError error = {0};
        if (!parse_line(frame->logs.items[i], &error))
            continue;
        /* A program may log an error and go on, to fail of something else. */
        CuCount code = cu_custom_error_code(frame->error);
        if (frame->error.length &&
            (code.known != error.code.known || code.value != error.code.value))
            return;
        frame->named_error = CU_NEW(arena, CuNamedError);
        *frame->named_error = error;
        return;
    }
}
