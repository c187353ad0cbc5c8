#pragma once

#include "frame/sst-look.h"
#include "glsl/sst-survey.h"

G_BEGIN_DECLS

/* A survey as a picture and as files. The channels of a picture are the four components from `first` on, as
 * far as there are any; a scalar is grey. */

/* From 0 to 1 if that holds the values, else fitted to them. */
SstLook sst_survey_choose_look (SstSurvey *self, guint first);
/* Two pixels for sst_look_fit (): each channel's least and greatest finite value. */
SstImage *sst_survey_dup_extremes (SstSurvey *self, guint first);

/* For fragments only. NaN is magenta, infinity yellow and its negative cyan; pixels without a value have a
 * dark chequerboard. */
SstImage *sst_survey_paint (SstSurvey *self, guint first, const SstLook *look);

#define SST_HISTOGRAM_BINS 64

/* How many finite values of each channel lie in each part of the look's range. Those outside count at its
 * ends. */
typedef struct
{
  guint n_channels;
  guint counts[3][SST_HISTOGRAM_BINS];
} SstHistogram;

SstHistogram sst_survey_count (SstSurvey *self, guint first, const SstLook *look);

/* Such as "1200 pixels, from 0 to 1.5, 3 with NaN". */
char *sst_survey_describe (SstSurvey *self);

/* What the numbers of a row's id are called in a file, and then NULL. */
const char *const *sst_survey_get_id_names (SstSurvey *self);

/* A line for each row, after one of headings. */
GBytes *sst_survey_to_csv (SstSurvey *self);
/* An array that is indexed by [y, x] or by row, and then by component unless the value is a scalar. */
GBytes *sst_survey_to_npy (SstSurvey *self);

G_END_DECLS
