#pragma once

#include <string>

/// How a workload was run.
enum class Column { generic, real, reinforce };

/// Keeps a measured cost for the table that follows the benchmarks.
void note_cost(const std::string& workload, Column column, double cost);

void print_cost_table();
