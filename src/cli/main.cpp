#include "cli/commands.hpp"

int main(int argc, char** argv) {
  return nowline::cli::run(argc, argv, nowline::SystemClock());
}
