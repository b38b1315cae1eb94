/* Keeping keys out of messages. RPC providers put them in the path, the query or the password. */
#ifndef CU_SECRETS_H
#define CU_SECRETS_H

#include "base/arena.h"
#include "base/buffer.h"

/* Adds each part of `url` that may be a key, as it is written and with its %XX decoded. */
void cu_find_url_secrets(CuArena *arena, CuText url, CuTexts *secrets);

/* Writes about `limit` bytes of `text` on one line, with *** for each secret. */
void cu_put_redacted(CuBuffer *out, CuText text, const CuTexts *secrets, size_t limit);

#endif
