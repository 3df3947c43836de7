#pragma once

#include "radiosity/form_factors.h"

namespace lambent {

/// Solves E = S + F E by Jacobi iteration on the unshot light: each step gathers one more bounce. The samples are kept
/// from step to step, so a bright room needs no more of them than a dim one.
class Jacobi {
 public:
  Jacobi(const FormFactors& matrix, CellValues source_terms);

  /// Takes one step. Once the light still unshot is within `tolerance` of the total, or is decaying at a steady rate,
  /// it adds the rest as a geometric series and returns false.
  bool step(float tolerance);
  void converge(float tolerance) {
    while (step(tolerance)) {
    }
  }

  /// The same steps and series for another right-hand side, which makes them a linear operator.
  CellValues solve(CellValues terms) const { return repeat(std::move(terms), &FormFactors::multiply); }
  /// For the transposed matrix, which carries importance from the observers to the cells.
  CellValues solve_transposed(CellValues terms) const {
    return repeat(std::move(terms), &FormFactors::multiply_transposed);
  }

  int steps() const { return steps_; }
  /// Throws `Error` if the light never dies away.
  void require_decay() const;

  CellValues irradiance;

 private:
  CellValues repeat(CellValues terms, CellValues (FormFactors::*multiply)(const CellValues&) const) const;

  const FormFactors& matrix_;
  CellValues unshot_;
  Rgb tail_{0};  // The sum of the series, for each unit of the last step.
  double decay_ = 0;
  int steps_ = 0;
};

}  // namespace lambent
