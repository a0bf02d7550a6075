#pragma once

#include <span>

#include "freesig/core/matrix.hpp"
#include "freesig/core/parallel.hpp"
#include "freesig/numerics/fock/path_tree.hpp"

// Matrix products in which one side's rows are features of any levels.
namespace freesig::fock {

using Embeddings = std::span<const Embedding>;

Matrix<double> dot_products(Embeddings rows, Embeddings columns);

/// Adds shares(i, j) times the feature of paths[j] to mixtures[i], which rises to their level.
void add_mixtures(const Matrix<double>& shares, Embeddings paths, std::span<Feature> mixtures,
                  const Control& control);

}  // namespace freesig::fock
