#include <criterion/criterion.h>

#include "tests/support/expectation.h"
#include "tests/support/time_limit.h"

TestSuite(continuous, .timeout = TIME_LIMIT);

static void expect_error(const char *definitions)
{
    expect_as_stated(simulation_run("%s\n GENERATE 10\n TERMINATE 1\n START 1\n", definitions));
}

Test(continuous, error_stops_point_at_the_equation)
{
    expect_error("Y_ INTEGRATE 1 ; expect error Y_ has no initial value");
    expect_error("Y_ EQU 1\nY_ INTEGRATE Z_\nZ_ INTEGRATE 1 ; expect error Z_ has no initial");
    expect_error("Y_ EQU 1\nY_ INTEGRATE Rate ; expect error RATE has no value\n INITIAL X$Rate,1");
    expect_error("Y_ EQU 1\nY_ INTEGRATE (Y_ # Y_) ; expect error cannot meet its tolerance\n"
                 "; expect clock/end = 1 +- 0.0001");
    expect_error("Y_ EQU 1\nY_ INTEGRATE 1e308 ; expect error overflow in the integration of Y_");
    expect_error("Y_ EQU 1\nY_ INTEGRATE (Sqr(4 - AC1)) ; expect error out of range\n"
                 "; expect clock/end = 4");
    expect_error(
        "Y_ EQU 1\nY_ INTEGRATE 1,(Brim),2 ; expect error BRIM has no value\n INITIAL X$Brim,1");
    expect_error("Y_ EQU 1\nY_ INTEGRATE M1 ; expect error transaction");
    expect_error("Y_ EQU 1\nY_ INTEGRATE 1,2,(AC1+98.5) ; expect error there is no block 99");
    expect_error("Y_ EQU 1\nY_ INTEGRATE 1,2,(AC1+0.5) ; expect error (GENERATE)");
    expect_error("Y_ EQU 1\n GENERATE 1\n INTEGRATION Y_,OFF ; expect error Y_ is not integrated\n"
                 " TERMINATE");
}

Test(continuous, a_small_variable_that_chatters_gets_the_ordinary_tolerance)
{
    expect_as_stated(
        simulation_run("Offset EQU 0\nOffset INTEGRATE (1E-6#(1-2#(Offset>0)))\n"
                       " GENERATE 100\n SAVEVALUE Drift,Offset\n TERMINATE 1\n START 1\n"
                       "; expect note OFFSET is small\n"
                       "; expect savevalues/DRIFT = 0 +- 0.0001\n"));
}
