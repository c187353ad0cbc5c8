#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* The ways in which a shader can do something undefined. Serialised traces store these numbers. */
typedef enum
{
  SST_RULE_UNWRITTEN,
  SST_RULE_INDEX,
  SST_RULE_DERIVATIVE,
  SST_RULE_LEVEL,
  SST_RULE_FIRST_DOMAIN,
} SstRuleNumber;

typedef struct
{
  const char *kind;
  const char *sentence; /* Not translated yet. It takes the expression. */

  /* For a domain: the operators or functions, how many operands they have, and the GLSL that is true outside
   * it. There $a, $b and $c are the operands, and $0 and $1 those numbers, all as vectors of one type. */
  const char *names;
  guint n_operands;
  const char *condition;
} SstRule;

/* NULL past the last. */
const SstRule *sst_rule_get (guint number);

G_END_DECLS
