#pragma once

// Lambent's public interface. It has no global state and prints nothing, and any of it may run on several threads at
// once. Input that cannot be used throws `lambent::Error`; a wrong argument throws `std::invalid_argument`.

#include "export.h"
#include "measure.h"
#include "passes.h"
#include "pictures.h"
#include "scene.h"
#include "solution.h"
