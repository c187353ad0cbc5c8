#include "config.h"

#include "glsl/sst-hazard-private.h"

#include <glib/gi18n-lib.h>

/* The domains are those of GLSL 4.60, sections 5.9 and 8. */
/* clang-format off */
static const SstRule rules[] = {
  [SST_RULE_UNWRITTEN] = { "unwritten", N_("“%s” is read before anything has written it.") },
  [SST_RULE_INDEX] = { "index", N_("The index in “%s” is out of range.") },
  [SST_RULE_DERIVATIVE] = { "derivative",
    N_("“%s” takes a derivative, but a neighbouring pixel took another branch.") },
  [SST_RULE_LEVEL] = { "derivative",
    N_("“%s” picks its mipmap level by a derivative, but a neighbouring pixel took another branch.") },
  { "division", N_("“%s” divides by zero."), "/ % /= %= mod", 2, "any (equal ($b, $0))" },
  { "domain", N_("“%s” has a negative argument."), "sqrt", 1, "any (lessThan ($a, $0))" },
  { "domain", N_("“%s” has an argument that is zero or negative."), "log log2 inversesqrt", 1,
    "any (lessThanEqual ($a, $0))" },
  { "domain", N_("“%s” has a negative base, or a base of zero with an exponent that is not positive."), "pow", 2,
    "any (bvec2 (any (lessThan ($a, $0)), any (equal (max ($a, max ($b, $0)), $0))))" },
  { "domain", N_("“%s” has an argument outside −1 to 1."), "asin acos", 1, "any (greaterThan (abs ($a), $1))" },
  { "domain", N_("“%s” has an argument below 1."), "acosh", 1, "any (lessThan ($a, $1))" },
  { "domain", N_("“%s” has an argument that is not between −1 and 1."), "atanh", 1,
    "any (greaterThanEqual (abs ($a), $1))" },
  { "domain", N_("Both arguments of “%s” are zero."), "atan", 2, "any (equal (max (abs ($a), abs ($b)), $0))" },
  { "domain", N_("“%s” is given a vector of length zero."), "normalize", 1, "all (equal ($a, $0))" },
  { "domain", N_("The minimum of “%s” is above its maximum."), "clamp", 3, "any (greaterThan ($b, $c))" },
  { "domain", N_("The first edge of “%s” is not below the second."), "smoothstep", 3,
    "any (greaterThanEqual ($a, $b))" },
};
/* clang-format on */

const SstRule *
sst_rule_get (guint number)
{
  return number < G_N_ELEMENTS (rules) ? &rules[number] : NULL;
}
