#include <cstdlib>

#include <gtest/gtest.h>

int main(int argc, char** argv) {
  // Properties are seeded, so a failure repeats. RC_PARAMS="seed=7" tries other cases.
  setenv("RC_PARAMS", "seed=20260323 max_success=500", 0);
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
