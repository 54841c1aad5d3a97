/* Everything that `marrow info` says about a model, as one tree from which both forms
 * are printed. */
#ifndef MARROW_CLI_DESCRIPTION_H
#define MARROW_CLI_DESCRIPTION_H

#include "cli.h"

cJSON *describe_model(const mrw_renderer *renderer, mrw_model_id model);

#endif
