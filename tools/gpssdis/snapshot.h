#ifndef TOOLS_GPSSDIS_SNAPSHOT_H
#define TOOLS_GPSSDIS_SNAPSHOT_H

#include <stdio.h>

#include "common/base/codec.h"

/* Says what a snapshot holds, unless `out` is null, and returns its image. One that gpssvm would
 * not resume is refused. */
struct reader describe_snapshot(struct reader file, FILE *out);

#endif
