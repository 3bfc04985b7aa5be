/* The version of the toolchain, which tools/make/install.mk reads too. It relies on nothing. */
#ifndef COMMON_BASE_VERSION_H
#define COMMON_BASE_VERSION_H

#define GPSS_VERSION "0.2.0"

#endif
