#pragma once
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#define tune(name, value) ([] { static const float v = std::getenv("T_" name) ? float(std::atof(std::getenv("T_" name))) : float(value); return v; }())
#define TRACE(...) do { if (std::getenv("T_trace")) { std::fprintf(stderr, "[cpu %6.2f] ", double(std::clock()) / CLOCKS_PER_SEC); std::fprintf(stderr, __VA_ARGS__); std::fputc('\n', stderr); } } while (0)
